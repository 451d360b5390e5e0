/** Statistics of each column over all rows. A column's profile is requested when it scrolls into view. */
import { useEffect, useRef, useState } from "react";
import { useAnswer } from "../engine/useAnswer";
import { useInspection } from "../flow/inspection";
import type { ColumnInfo, Profile } from "../generated/types";
import { FailureMessage } from "../notices/Notices";
import { pluralize } from "../ui/words";
import { requestFor, type Source } from "./usePreview";

const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });

function Bars({ profile: { bars, is_histogram } }: { profile: Profile }) {
  const maxRows = Math.max(...bars.map((bar) => bar.rows));
  return (
    <ul
      className={is_histogram ? "histogram" : "most-common"}
      aria-label={is_histogram ? "Histogram" : "Most common values"}
    >
      {bars.map(({ label, rows }) => (
        <li
          key={label}
          title={`${label}: ${pluralize(rows, "row")}`}
          style={{ "--share": `${(rows / maxRows) * 100}%` } as object}
          data-none={rows === 0}
        >
          <span>{label || <i>empty</i>}</span>
          <span>{rows.toLocaleString("en")}</span>
        </li>
      ))}
    </ul>
  );
}

function Statistics({ profile }: { profile: Profile }) {
  const share = (count: number) =>
    count.toLocaleString("en") + (count > 0 ? ` (${PERCENT.format(count / profile.rows)})` : "");
  const statistics = {
    Nulls: share(profile.nulls),
    Empty: profile.empty > 0 ? share(profile.empty) : null,
    Distinct: profile.distinct.toLocaleString("en"),
    Min: profile.least,
    Max: profile.most,
    Mean: profile.mean,
    Sum: profile.sum,
  };
  return (
    <dl>
      {Object.entries(statistics).map(
        ([name, text]) =>
          text !== null && (
            <div key={name}>
              <dt>{name}</dt>
              <dd title={text}>{text}</dd>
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
  return (
    <article ref={card} className="profile" aria-label={column.name} aria-busy={isInView && !isCurrent}>
      <span className="two-lines">
        <strong>{column.name}</strong>
        <small>{column.type}</small>
      </span>
      {failure && <FailureMessage failure={failure} />}
      {value && <Bars profile={value} />}
      {value && <Statistics profile={value} />}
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
