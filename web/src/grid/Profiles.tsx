/** What each column holds, over all rows. A column is asked for when it comes into view. */
import { useEffect, useRef, useState } from "react";
import { useAnswer } from "../engine/useAnswer";
import { useInspection } from "../flow/inspection";
import type { ColumnInfo, Profile } from "../generated/types";
import { FailureMessage } from "../notices/Notices";
import { counted } from "../ui/words";
import { requestFor, type Source } from "./usePreview";

const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });

function Bars({ profile: { bars, is_histogram } }: { profile: Profile }) {
  const most = Math.max(...bars.map((bar) => bar.rows));
  return (
    <ul
      className={is_histogram ? "histogram" : "commonest"}
      aria-label={is_histogram ? "Histogram" : "Commonest values"}
    >
      {bars.map(({ label, rows }) => (
        <li
          key={label}
          title={`${label}: ${counted(rows, "row")}`}
          style={{ "--share": `${(rows / most) * 100}%` } as object}
          data-none={rows === 0}
        >
          <span>{label || <i>empty</i>}</span>
          <span>{rows.toLocaleString("en")}</span>
        </li>
      ))}
    </ul>
  );
}

function Facts({ profile }: { profile: Profile }) {
  const share = (count: number) =>
    count.toLocaleString("en") + (count > 0 ? ` (${PERCENT.format(count / profile.rows)})` : "");
  const facts = {
    Nulls: share(profile.nulls),
    Empty: profile.empty > 0 ? share(profile.empty) : null,
    Distinct: profile.distinct.toLocaleString("en"),
    Least: profile.least,
    Most: profile.most,
    Mean: profile.mean,
    Sum: profile.sum,
  };
  return (
    <dl>
      {Object.entries(facts).map(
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
      {value && <Facts profile={value} />}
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
