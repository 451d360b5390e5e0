/** Manual input's small spreadsheet. */
import { tsvParseRows } from "d3-dsv";
import { Plus, X } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, useRef } from "react";
import { flushSync } from "react-dom";
import type { FieldSpec } from "../generated/types";
import { IconButton } from "../ui/IconButton";
import { TypeControl } from "./controls";

type Cell = string | number | boolean | null;

export interface SheetValue {
  columns: Array<{ name: string; type?: unknown }>;
  rows: Cell[][];
}

function newColumn(columns: SheetValue["columns"]): SheetValue["columns"][number] {
  let number = columns.length + 1;
  while (columns.some((column) => column.name === `Column ${number}`)) number++;
  return { name: `Column ${number}` };
}

interface Props extends SheetValue {
  typeField: FieldSpec;
  onChange(value: SheetValue): void;
}

export function Sheet({ columns, rows, typeField, onChange }: Props) {
  const table = useRef<HTMLTableElement>(null);
  const cellsOf = (row: Cell[] = []) => columns.map((_, index) => row[index] ?? "");
  const addRow = () => onChange({ columns, rows: [...rows, cellsOf()] });

  function moveFocus(event: KeyboardEvent, row: number, column: number) {
    const next = row + ({ Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key] ?? Number.NaN);
    if (Number.isNaN(next)) return;
    event.preventDefault();
    if (next === rows.length && event.key === "Enter") flushSync(addRow);
    table.current?.tBodies[0]?.rows[next]?.cells[column]?.querySelector("input")?.focus();
  }

  /** A block copied from a spreadsheet would otherwise land in one cell, as one line. */
  function pasteBlock(event: ClipboardEvent, top: number, left: number) {
    const text = event.clipboardData.getData("text/plain");
    if (!/[\t\n]/.test(text)) return;
    event.preventDefault();
    const block = tsvParseRows(text);
    const wider = [...columns];
    while (block.some((cells) => left + cells.length > wider.length)) wider.push(newColumn(wider));
    const cell = (row: number, column: number) => block[row - top]?.[column - left] ?? rows[row]?.[column] ?? "";
    const height = Math.max(rows.length, top + block.length);
    onChange({ columns: wider, rows: Array.from({ length: height }, (_, row) => wider.map((_, at) => cell(row, at))) });
  }

  return (
    <div className="field">
      <div className="sheet">
        <table ref={table}>
          <thead>
            <tr>
              {columns.map((column, index) => {
                const change = (part: object) =>
                  onChange({ rows, columns: columns.with(index, { ...column, ...part }) });
                const without = () =>
                  onChange({ columns: columns.toSpliced(index, 1), rows: rows.map((row) => row.toSpliced(index, 1)) });
                return (
                  // biome-ignore lint/suspicious/noArrayIndexKey: a column has no identity but its place
                  <th key={index}>
                    <div className="row">
                      <input
                        aria-label={`Name of column ${index + 1}`}
                        value={column.name}
                        onFocus={({ target }) => target.select()}
                        onChange={({ target }) => change({ name: target.value })}
                      />
                      <IconButton icon={X} label={`Remove column ${index + 1}`} onClick={without} />
                    </div>
                    <TypeControl
                      field={{ ...typeField, label: `Type of column ${index + 1}` }}
                      value={"type" in column ? column.type : typeField.initial}
                      onChange={(type) => change({ type })}
                    />
                  </th>
                );
              })}
            </tr>
          </thead>
          <tbody>
            {rows.map((cells, row) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: nor has a row
              <tr key={row}>
                {cellsOf(cells).map((cell, column) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: nor has a cell
                  <td key={column}>
                    <input
                      aria-label={`Row ${row + 1}, column ${column + 1}`}
                      value={String(cell)}
                      onKeyDown={(event) => moveFocus(event, row, column)}
                      onPaste={(event) => pasteBlock(event, row, column)}
                      onChange={({ target }) =>
                        onChange({ columns, rows: rows.with(row, cellsOf(cells).with(column, target.value)) })
                      }
                    />
                  </td>
                ))}
                <td className="row-end">
                  <IconButton
                    icon={X}
                    label={`Remove row ${row + 1}`}
                    onClick={() => onChange({ columns, rows: rows.toSpliced(row, 1) })}
                  />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div className="choices">
        <button type="button" onClick={addRow}>
          <Plus size={14} /> Add row
        </button>
        <button type="button" onClick={() => onChange({ rows, columns: [...columns, newColumn(columns)] })}>
          <Plus size={14} /> Add column
        </button>
      </div>
    </div>
  );
}
