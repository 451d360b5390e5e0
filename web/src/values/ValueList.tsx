/** The values of a column with their counts, over all rows. The engine searches and sorts them. */
import "./values.css";
import { type KeyboardEvent, type ReactNode, type UIEvent, useRef, useState } from "react";
import { useAnswer } from "../engine/useAnswer";
import { useFormats, useInspection } from "../flow/inspection";
import { requestFor, type Source } from "../flow/pendingStep";
import type { ValueCount, ValuesRequest } from "../generated/types";
import { Message } from "../ui/Message";
import { pluralize } from "../ui/words";
import { type Formatter, formatterFor, keepingApart } from "./format";
import type { Value } from "./steps";

const PAGE = 50;
const MAX_LISTED = 3000;
const ORDERS = { common: "Most common", rare: "Rarest", value: "By value" };

export function useValues(source: Source, column: string) {
  const [query, setQuery] = useState<Required<Pick<ValuesRequest, "search" | "order" | "limit">>>({
    search: "",
    order: "common",
    limit: PAGE,
  });
  const generation = useInspection((state) => state.generation);
  const request = () => ({ ...requestFor(source), column, ...query });
  const answer = useAnswer("values", [generation, source, column, query], request);
  const change = (part: Partial<typeof query>) => setQuery({ ...query, limit: PAGE, ...part });
  const formatter = formatterFor(answer.value?.type ?? "", useFormats(source).get(column));
  const shown = keepingApart(formatter, answer.value?.values.map(({ text }) => text) ?? []);
  return { ...answer, column, query, change, request, shown };
}

export type Values = ReturnType<typeof useValues>;

/** Spaces that would not show are marked, since they are often all that tells two values apart. */
export function ValueText({ value, shown = String }: { value: Value; shown?: Formatter }) {
  const marked = (value && shown(value))?.replaceAll(/^ +| +$| {2,}|[^\S ]/g, (run) =>
    /[\n\r]/.test(run) ? "↵" : "·".repeat(run.length),
  );
  return (
    <span className="value-text" title={value ?? undefined}>
      {value === null ? <i>null</i> : marked || <i>empty text</i>}
    </span>
  );
}

/** The list is one tab stop. The arrow keys, and Enter in a text, go to the next value. */
function moveFocus(event: KeyboardEvent): void {
  const inputs = [...event.currentTarget.querySelectorAll<HTMLInputElement>("input:enabled")];
  const at = inputs.indexOf(event.target as HTMLInputElement);
  const step = { ArrowDown: 1, ArrowUp: -1, Enter: inputs[at]?.type === "text" ? 1 : 0 }[event.key];
  if (!step || at < 0) return;
  inputs[at + step]?.focus();
  event.preventDefault();
}

interface Props {
  values: Values;
  /** Stands before the search. */
  tools?: ReactNode;
  /** Draws a row around its value and count. */
  row?(value: ValueCount, content: ReactNode, tabIndex: number): ReactNode;
  /** Rows to show above the values. */
  children?: ReactNode;
}

export function ValueList({ values, tools, row = (_, content) => content, children }: Props) {
  const { value: counts, failure, isCurrent, query, change, column } = values;
  const hasMore = counts !== undefined && counts.values.length < counts.matching;
  const scroller = useRef<HTMLUListElement>(null);
  function startOver(part: Partial<typeof query>) {
    scroller.current?.scrollTo(0, 0);
    change(part);
  }
  function onScroll({ currentTarget: list }: UIEvent) {
    const isNearEnd = list.scrollTop + 3 * list.clientHeight > list.scrollHeight;
    if (isNearEnd && hasMore && isCurrent) change({ limit: Math.min(MAX_LISTED, query.limit * 2) });
  }
  return (
    <div className="value-list" aria-busy={!isCurrent}>
      <div className="row">
        {tools}
        <input
          type="search"
          aria-label={`Search the values of ${column}`}
          placeholder={counts ? `Search ${pluralize(counts.distinct, "value")}` : "Counting…"}
          value={query.search}
          onChange={({ target }) => startOver({ search: target.value })}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
        <select
          aria-label="Order of the values"
          value={query.order}
          onChange={({ target }) => startOver({ order: target.value as keyof typeof ORDERS })}
        >
          {Object.entries(ORDERS).map(([order, label]) => (
            <option key={order} value={order}>
              {label}
            </option>
          ))}
        </select>
      </div>
      {failure && <Message level="error" text={failure.message} />}
      <ul
        ref={scroller}
        aria-label={`Values of ${column}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        onScroll={onScroll}
        onKeyDown={moveFocus}
      >
        {children}
        {counts?.values.map((each, index) => (
          <li
            key={JSON.stringify([each.text, each.is_cut && index])}
            style={{ "--share": `${(each.rows / counts.most_rows) * 100}%` } as object}
          >
            {row(
              each,
              <span className="value-count">
                <ValueText value={each.is_cut ? `${each.text}…` : each.text} shown={values.shown} />
                <small>{each.rows.toLocaleString("en")}</small>
              </span>,
              index === 0 ? 0 : -1,
            )}
          </li>
        ))}
        {hasMore && query.limit === MAX_LISTED && (
          <li className="help">Search to find the other {pluralize(counts.matching - MAX_LISTED, "value")}.</li>
        )}
      </ul>
      <p className="help" role="status">
        {counts &&
          `${query.search ? `${counts.matching.toLocaleString("en")} of ` : ""}${pluralize(counts.distinct, "value")} in ${pluralize(counts.matching_rows, "row")}${counts.is_sample ? " of a sample" : ""}`}
      </p>
    </div>
  );
}
