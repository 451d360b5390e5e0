/** Manual input's small spreadsheet. */
import { useVirtualizer } from "@tanstack/react-virtual";
import { tsvParseRows } from "d3-dsv";
import { Braces, ClipboardPaste, Plus, X } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, useRef } from "react";
import { flushSync } from "react-dom";
import { useAnswer } from "../engine/useAnswer";
import type { FieldSpec } from "../generated/types";
import { IconButton } from "../ui/IconButton";
import { Message } from "../ui/Message";
import { counted } from "../ui/words";
import { TypeControl } from "./controls";
import { showSheetPanel } from "./SheetPanels";

type Cell = string | number | boolean | null;
const ROW_PX = 29;

export interface SheetValue {
  columns: Array<{ name: string; type?: unknown }>;
  rows: Cell[][];
}

function newColumn(columns: SheetValue["columns"]): SheetValue["columns"][number] {
  let number = columns.length + 1;
  while (columns.some((column) => column.name === `Column ${number}`)) number++;
  return { name: `Column ${number}` };
}

/** A column that is pasted into, and has no type chosen, gets the type of what it then holds. */
function withBlock({ columns, rows }: SheetValue, block: string[][], top: number, left: number): SheetValue {
  const end = left + Math.max(...new Set(block.map((cells) => cells.length)));
  const wider = [...columns];
  while (wider.length < end) wider.push(newColumn(wider));
  const cell = (row: number, column: number) => block[row - top]?.[column - left] ?? rows[row]?.[column] ?? "";
  return {
    columns: wider.map((column, at) => (at >= left && at < end ? { type: null, ...column } : column)),
    rows: Array.from({ length: Math.max(rows.length, top + block.length) }, (_, row) =>
      wider.map((_, at) => cell(row, at)),
    ),
  };
}

interface Props extends SheetValue {
  typeField: FieldSpec;
  onChange(value: SheetValue): void;
}

export function Sheet({ columns, rows, typeField, onChange }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const down = useVirtualizer({
    count: rows.length,
    estimateSize: () => ROW_PX,
    getScrollElement: () => scroller.current,
    overscan: 20,
  });
  const shown = down.getVirtualItems();
  const types = columns.map((column) => ("type" in column ? column.type : typeField.initial) as string | null);
  const misfits =
    useAnswer("misfits", [types, rows], columns.length > 0 ? () => ({ types, rows }) : null).value?.places ?? [];
  const bad = new Set(misfits.map(String));
  const cellsOf = (row: Cell[] = []) => columns.map((_, index) => row[index] ?? "");
  const addRow = () => onChange({ columns, rows: [...rows, cellsOf()] });

  function moveFocus(event: KeyboardEvent<HTMLInputElement>, row: number, column: number) {
    const { selectionStart, selectionEnd, value } = event.currentTarget;
    const steps: Record<string, number[] | false> = {
      Enter: !event.ctrlKey && !event.metaKey && [event.shiftKey ? -1 : 1, 0],
      ArrowDown: [1, 0],
      ArrowUp: [-1, 0],
      ArrowLeft: selectionStart === 0 && [0, -1],
      ArrowRight: selectionEnd === value.length && [0, 1],
    };
    const [rowsOn, columnsOn = 0] = steps[event.key] || [];
    if (rowsOn === undefined) return;
    event.preventDefault();
    if (row + rowsOn === rows.length && event.key === "Enter") flushSync(addRow);
    const next = scroller.current?.querySelector<HTMLInputElement>(
      `[data-cell="${row + rowsOn},${column + columnsOn}"]`,
    );
    next?.focus();
    next?.select();
  }

  /** A block copied from a spreadsheet would otherwise land in one cell, as one line. */
  function pasteBlock(event: ClipboardEvent, top: number, left: number) {
    const text = event.clipboardData.getData("text/plain");
    if (!/[\t\n]/.test(text)) return;
    event.preventDefault();
    onChange(withBlock({ columns, rows }, tsvParseRows(text), top, left));
  }

  const panel = (format: "csv" | "json") => showSheetPanel({ format, sheet: { columns, rows }, onChange });
  return (
    <div className="field">
      <div className="sheet" ref={scroller}>
        <table style={{ marginBottom: down.getTotalSize() - (shown.at(-1)?.end ?? 0) }}>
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
                      value={types[index]}
                      onChange={(type) => change({ type })}
                    />
                  </th>
                );
              })}
            </tr>
          </thead>
          <tbody>
            <tr style={{ height: shown[0]?.start ?? 0 }} />
            {shown.map(({ index: row }) => (
              <tr key={row} style={{ height: ROW_PX }}>
                {cellsOf(rows[row]).map((cell, column) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: nor has a cell
                  <td key={column}>
                    <input
                      aria-label={`Row ${row + 1}, column ${column + 1}`}
                      aria-invalid={bad.has(`${row},${column}`)}
                      title={bad.has(`${row},${column}`) ? `This does not fit ${types[column]}` : undefined}
                      data-cell={`${row},${column}`}
                      value={String(cell)}
                      onKeyDown={(event) => moveFocus(event, row, column)}
                      onPaste={(event) => pasteBlock(event, row, column)}
                      onChange={({ target }) =>
                        onChange({ columns, rows: rows.with(row, cellsOf(rows[row]).with(column, target.value)) })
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
        <button type="button" onClick={() => panel("csv")}>
          <ClipboardPaste size={14} /> Paste CSV/TSV
        </button>
        <button type="button" onClick={() => panel("json")}>
          <Braces size={14} /> Edit JSON
        </button>
      </div>
      {bad.size > 0 && (
        <Message
          level="warning"
          text={`${counted(bad.size, "marked cell")} will not fit. Change the cell, or its column's type.`}
        />
      )}
    </div>
  );
}
