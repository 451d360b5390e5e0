/** Statistics of each column over all rows. A column's profile is requested when it scrolls into view. */

import { useEffect, useRef, useState } from "react";
import { useAnswer } from "../engine/useAnswer";
import { useFormats, useInspection } from "../flow/inspection";
import { useMayAdd } from "../flow/limits";
import { requestFor, type Source, useProposeStep } from "../flow/pendingStep";
import type { BarCondition, ColumnInfo, DisplayFormat, Profile } from "../generated/types";
import { FailureMessage } from "../notices/Notices";
import { ColumnType } from "../ui/ColumnType";
import { pluralize } from "../ui/words";
import { formatterFor, keepingApart } from "../values/format";
import { filterStep, labelOf, stored, type Value } from "../values/steps";

const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });

/** Proposes a Filter step with these conditions. Undefined where none can be added. */
type OnFilter = ((...conditions: object[]) => void) | undefined;

interface Props {
  profile: Profile;
  type: string;
  format: DisplayFormat | undefined;
  onFilter: OnFilter;
}

function Bars({ profile: { bars, is_histogram }, type, format, onFilter }: Props) {
  const shown = keepingApart(formatterFor(type, format), is_histogram ? [] : bars.map(({ label }) => label));
  const maxRows = Math.max(...bars.map((bar) => bar.rows));
  const asStored = ({ operator, value, values }: BarCondition) =>
    values.length > 0 ? { operator, values: values.map(stored) } : { operator, value };
  return (
    <ul
      className={is_histogram ? "histogram" : "most-common"}
      aria-label={is_histogram ? "Histogram" : "Most common values"}
    >
      {bars.map(({ label, rows, conditions }) => (
        <li
          key={label}
          title={`${label}: ${pluralize(rows, "row")}`}
          style={{ "--share": `${(rows / maxRows) * 100}%` } as object}
          data-none={rows === 0}
        >
          <span>{(is_histogram ? label : shown(label)) || <i>empty</i>}</span>
          {onFilter && conditions.length > 0 && (
            <button
              type="button"
              className="filter-by"
              aria-label={`Keep the ${pluralize(rows, "row")} with ${is_histogram ? label : labelOf(label)}`}
              onClick={() => onFilter(...conditions.map(asStored))}
            />
          )}
          <span>{rows.toLocaleString("en")}</span>
        </li>
      ))}
    </ul>
  );
}

function Statistics({ profile, type, format, onFilter }: Props) {
  const formatted = (text: string | null, of = type) =>
    text && <span title={text}>{formatterFor(of, format)(text)}</span>;
  const share = (count: number, value: Value) => (
    <>
      {count.toLocaleString("en") + (count > 0 ? ` (${PERCENT.format(count / profile.rows)})` : "")}
      {onFilter && count > 0 && (
        <button
          type="button"
          className="filter-by"
          aria-label={`Keep the ${pluralize(count, "row")} with ${labelOf(value)}`}
          onClick={() => onFilter({ operator: "one_of", values: [value] })}
        />
      )}
    </>
  );
  const statistics = {
    Nulls: share(profile.nulls, null),
    Empty: profile.empty > 0 ? share(profile.empty, "") : null,
    Distinct: profile.distinct.toLocaleString("en"),
    Min: formatted(profile.least),
    Max: formatted(profile.most),
    Mean: formatted(profile.mean, "Float64"),
    Sum: formatted(profile.sum),
  };
  return (
    <dl>
      {Object.entries(statistics).map(
        ([name, text]) =>
          text !== null && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{text}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Column({ source, column }: { source: Source; column: ColumnInfo }) {
  const card = useRef<HTMLElement>(null);
  const [isInView, setInView] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setInView(entries.at(-1)?.isIntersecting ?? false));
    observer.observe(card.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  const generation = useInspection((state) => state.generation);
  const request = () => ({ ...requestFor(source), column: column.name });
  const { value, failure, isCurrent } = useAnswer("profile", [generation, source], isInView ? request : null);
  const format = useFormats(source).get(column.name);
  const [propose, mayFilter] = [useProposeStep(), useMayAdd("filter")];
  const onFilter: OnFilter =
    propose && mayFilter && isCurrent ? (...conditions) => propose(filterStep(column.name, ...conditions)) : undefined;
  return (
    <article ref={card} className="profile" aria-label={column.name} aria-busy={isInView && !isCurrent}>
      <span className="two-lines">
        <strong>{column.name}</strong>
        <small>
          <ColumnType type={column.type} isExact />
        </small>
      </span>
      {failure && <FailureMessage failure={failure} />}
      {value && <Bars profile={value} type={column.type} format={format} onFilter={onFilter} />}
      {value && <Statistics profile={value} type={column.type} format={format} onFilter={onFilter} />}
    </article>
  );
}

export function Profiles({ source, columns }: { source: Source; columns: ColumnInfo[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="profiles" tabIndex={0}>
      {columns.map((column) => (
        <Column key={column.name} source={source} column={column} />
      ))}
    </div>
  );
}
