/** The list of columns, functions and examples under an editor. Clicking one inserts it. */

import { useState } from "react";
import type { ColumnInfo } from "../../generated/types";
import vocabulary from "../../generated/vocabulary.json";
import { withExactType } from "../../ui/typeNames";
import { columnInFormula } from "./columns";

interface Entry {
  shown: string;
  help: string;
  text?: string;
}

const ENTRIES: Record<string, (columns: ColumnInfo[]) => Entry[]> = {
  formula: (columns) => [
    ...columns.map(({ name, type }) => ({ shown: columnInFormula(name), help: withExactType(type) })),
    { shown: 'if [a] > 0 then "yes" else "no" endif', help: "Chooses between values. Use elseif for more." },
    ...vocabulary.functions.map(({ name, usage, help }) => ({ shown: name + usage, help, text: `${name}()` })),
  ],
  sql: (columns) => [
    ...columns.map(({ name, type }) => ({ shown: `"${name.replaceAll('"', '""')}"`, help: withExactType(type) })),
    { shown: "select a, sum(b) from input_1 group by all", help: "Totals for each group." },
    { shown: "join input_2 using (id)", help: "Adds the columns of a second table." },
    {
      shown: "qualify row_number() over (partition by id order by day desc) = 1",
      help: "Keeps the newest row of each key.",
    },
  ],
  python: (columns) => [
    ...columns.map(({ name, type }) => ({ shown: `pl.col(${JSON.stringify(name)})`, help: withExactType(type) })),
    { shown: 'input_df.with_columns(share=pl.col("n") / pl.col("n").sum())', help: "Adds a column." },
    { shown: 'input_df.group_by("key").agg(pl.col("n").sum())', help: "Totals for each group." },
    { shown: "print(input_df.head())", help: "What you print is shown above the code." },
  ],
};

interface Props {
  language: string;
  columns: ColumnInfo[];
  onInsert(text: string): void;
}

export function FunctionHelp({ language, columns, onInsert }: Props) {
  const [search, setSearch] = useState<string | null>(null);
  const found = ENTRIES[language]?.(columns).filter(({ shown, help }) =>
    `${shown} ${help}`.toLowerCase().includes(search ?? ""),
  );
  return (
    <details className="function-help" onToggle={({ currentTarget }) => setSearch(currentTarget.open ? "" : null)}>
      <summary>{language === "formula" ? "Columns and functions" : "Columns and examples"}</summary>
      {search !== null && (
        <>
          <input
            type="search"
            aria-label="Search the help"
            placeholder="Search"
            onChange={({ target }) => setSearch(target.value.toLowerCase())}
          />
          <div className="scrolling">
            {found?.map(({ shown, help, text }) => (
              <button type="button" key={shown} className="side-item" onClick={() => onInsert(text ?? shown)}>
                <code>{shown}</code>
                <small>{help}</small>
              </button>
            ))}
          </div>
        </>
      )}
    </details>
  );
}
