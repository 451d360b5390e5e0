/** What every list of columns has: a search, and buttons that tick all that it finds, or all of one type. */

import { useState } from "react";
import type { ColumnInfo } from "../generated/types";
import { plainType } from "../ui/typeNames";
import { pluralize } from "../ui/words";

const PAGE = 100;
/** A shorter list is taken in at a glance. */
const SEARCH_FROM = 7;

export interface ColumnSearch<Item> {
  text: string;
  isOffered: boolean;
  matches: Item[];
  /** The first matches. Drawing thousands at once would make each tick slow. */
  shown: Item[];
  setText(text: string): void;
  showMore(): void;
}

export function useColumnSearch<Item>(items: Item[], textOf: (item: Item) => string): ColumnSearch<Item> {
  const [{ text, limit }, setState] = useState({ text: "", limit: PAGE });
  const words = text.toLowerCase().split(/\s+/);
  const matches = items.filter((item) => words.every((word) => textOf(item).toLowerCase().includes(word)));
  return {
    text,
    isOffered: text !== "" || items.length >= SEARCH_FROM,
    matches,
    shown: matches.slice(0, limit),
    setText: (typed) => setState({ text: typed, limit: PAGE }),
    showMore: () => setState({ text, limit: limit + PAGE }),
  };
}

export function ShowMore({ search: { text, matches, shown, showMore } }: { search: ColumnSearch<unknown> }) {
  if (matches.length === 0 && text !== "") return <p className="help">No column has “{text}” in its name.</p>;
  return (
    matches.length > shown.length && (
      <button type="button" className="quiet" onClick={showMore}>
        Show more of {pluralize(matches.length, "column")}
      </button>
    )
  );
}

function familyOf({ type, numeric }: ColumnInfo): string {
  if (numeric) return "Numbers";
  if (type.startsWith("Date")) return "Dates";
  return plainType(type);
}

interface Props {
  label: string;
  verb: string;
  search: ColumnSearch<unknown>;
  /** All that the search finds. `columns` has those of them that are in the input. */
  names: string[];
  columns: ColumnInfo[];
  ticked: Set<string>;
  onTick(names: string[], isTicked: boolean): void;
}

export function ColumnTools({ label, verb, search, names, columns, ticked, onTick }: Props) {
  const families = [...Map.groupBy(columns, familyOf)];
  const namesOf = (some: ColumnInfo[]) => some.map(({ name }) => name);
  return (
    <>
      {search.isOffered && (
        <input
          type="search"
          aria-label={`Search the columns of ${label}`}
          placeholder="Search columns"
          value={search.text}
          onChange={({ target }) => search.setText(target.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      )}
      <div className="column-tools">
        <button type="button" onClick={() => onTick(namesOf(columns), true)}>
          {verb} {search.text ? "these" : "all"}
        </button>
        <button type="button" onClick={() => onTick(names, false)}>
          {verb} none{search.text && " of these"}
        </button>
        {families.length > 1 &&
          families.map(([family, members]) => {
            const isTicked = members.every(({ name }) => ticked.has(name));
            return (
              <button
                type="button"
                key={family}
                aria-pressed={isTicked}
                title={`${verb} ${isTicked ? "none" : "all"} of this type`}
                onClick={() => onTick(namesOf(members), !isTicked)}
              >
                {family}
              </button>
            );
          })}
      </div>
    </>
  );
}
