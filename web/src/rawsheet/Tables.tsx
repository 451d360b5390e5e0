/** The tables that a sheet seems to hold, each shown by its first rows. */
import { Layers } from "lucide-react";
import type { RawTable } from "../generated/types";
import { columnLetters, type Marks } from "./marks";

const [MAX_COLUMNS, MAX_ROWS] = [4, 2];

export function Tables({
  tables,
  marks,
  onChange,
}: {
  tables: RawTable[];
  marks: Marks;
  onChange(marks: Marks): void;
}) {
  if (tables.length < 2) return null;
  const isStacked = tables.every((table) => table.is_read);
  return (
    <fieldset className="raw-tables" aria-label="Tables">
      {tables.map(({ box, title, names, first_rows, is_read }, table) => {
        const place = `${columnLetters(box.left)}${box.top + 1}:${columnLetters(box.right - 1)}${box.bottom}`;
        const name = title || `Table ${table + 1}`;
        const columns = names.slice(0, MAX_COLUMNS);
        const cells = [names, ...first_rows.slice(0, MAX_ROWS)].flatMap((row, top) =>
          columns.map((_, left) => ({ key: `${top} ${left}`, text: row[left], isName: top === 0 })),
        );
        return (
          <button
            type="button"
            key={place}
            aria-pressed={is_read && !isStacked}
            onClick={() => onChange({ ...marks, table, stack: false })}
          >
            <span className="raw-table-title">
              <b>{name}</b> <span className="help">{place}</span>
            </span>
            <span className="raw-sample" style={{ gridTemplateColumns: `repeat(${columns.length}, 1fr)` }}>
              {cells.map(({ key, text, isName }) => (
                <span key={key} data-name={isName}>
                  {text}
                </span>
              ))}
            </span>
          </button>
        );
      })}
      <button type="button" aria-pressed={isStacked} onClick={() => onChange({ ...marks, table: null, stack: true })}>
        <Layers size={18} /> Stack all {tables.length} tables
      </button>
    </fieldset>
  );
}
