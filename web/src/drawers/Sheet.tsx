/** Manual input's small spreadsheet. */

import { useVirtualizer } from "@tanstack/react-virtual";
import { Braces, ClipboardPaste, Plus, X } from "lucide-react";
import { type ClipboardEvent, useRef, useState } from "react";
import { useAnswer } from "../engine/useAnswer";
import type { FieldSpec } from "../generated/types";
import { IconButton } from "../ui/IconButton";
import { Message } from "../ui/Message";
import { typeLabel } from "../ui/typeNames";
import { pluralize } from "../ui/words";
import { type Cell, copiedCells, mayHaveNames, newColumn, type SheetValue, withBlock, withNamedBlock } from "./cells";
import { useDrawerContext } from "./context";
import { SheetHeading } from "./SheetHeading";
import { showSheetPanel } from "./SheetPanels";
import { REMOVE_ROW_KEYS, useCellKeys } from "./useCellKeys";

const ROW_PX = 29;
// An input cannot hold a line break, and would drop it at the first edit.
const LINE_BREAK = "↵";

interface Props extends SheetValue {
  /** The fields that describe a column. */
  fields: FieldSpec[];
  /** Changes with the same `gesture` are undone together. */
  onChange(value: SheetValue, gesture?: string): void;
}

export function Sheet({ columns, rows, fields, onChange }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const down = useVirtualizer({
    count: rows.length,
    estimateSize: () => ROW_PX,
    getScrollElement: () => scroller.current,
    overscan: 20,
  });
  const shown = down.getVirtualItems();
  const formats = columns.map(({ name, ...format }) => ({ type: "String", ...format }));
  const request = { formats, rows, null_values: useDrawerContext().settings.null_values as string[] | undefined };
  const answer = useAnswer("invalid_cells", request, columns.length > 0 ? () => request : null);
  const invalidCells = answer.value?.places ?? [];
  const bad = new Set(invalidCells.map(String));
  const cellsOf = (row: Cell[] = []) => columns.map((_, index) => row[index] ?? "");
  const addRow = () => onChange({ columns, rows: [...rows, cellsOf()] });
  const removeRow = (row: number) => onChange({ columns, rows: rows.toSpliced(row, 1) });
  const onCellKey = useCellKeys(scroller, { columns, rows }, { add: addRow, remove: removeRow });
  // The offer to use the first pasted row as names is valid until the sheet is edited again.
  const [offer, setOffer] = useState<{ pasted: SheetValue; named: SheetValue }>();
  const named = offer?.pasted.rows === rows && offer.pasted.columns === columns ? offer.named : undefined;

  /** A block copied from a spreadsheet would otherwise land in one cell, as one line. Row -1 has the names. */
  function pasteBlock(event: ClipboardEvent, top: number, left: number) {
    const text = event.clipboardData.getData("text/plain");
    if (!/[\t\n\r]/.test(text)) return;
    event.preventDefault();
    const [sheet, block] = [
      { columns, rows },
      { cells: copiedCells(text), top, left },
    ];
    const pasted = top < 0 ? withNamedBlock(sheet, block) : withBlock(sheet, block);
    setOffer(mayHaveNames(block) ? { pasted, named: withNamedBlock(sheet, block) } : undefined);
    onChange(pasted);
  }

  function type(row: number, column: number, typed: string) {
    const text = String(rows[row]?.[column]).includes("\n") ? typed.replaceAll(LINE_BREAK, "\n") : typed;
    onChange({ columns, rows: rows.with(row, cellsOf(rows[row]).with(column, text)) }, `cell ${row} ${column}`);
  }

  const panel = (format: "csv" | "json") => showSheetPanel({ format, sheet: { columns, rows }, onChange });
  return (
    <div className="field">
      <div className="sheet" ref={scroller}>
        <table style={{ marginBottom: down.getTotalSize() - (shown.at(-1)?.end ?? 0) }}>
          <thead>
            <tr>
              {columns.map((column, index) => (
                <SheetHeading
                  // biome-ignore lint/suspicious/noArrayIndexKey: a column is identified only by its position
                  key={index}
                  column={column}
                  number={index + 1}
                  fields={fields}
                  onChange={(changed, gesture) => onChange({ rows, columns: columns.with(index, changed) }, gesture)}
                  onRemove={() =>
                    onChange({ columns: columns.toSpliced(index, 1), rows: rows.map((row) => row.toSpliced(index, 1)) })
                  }
                  onPaste={(event) => pasteBlock(event, -1, index)}
                />
              ))}
            </tr>
          </thead>
          <tbody>
            <tr style={{ height: shown[0]?.start ?? 0 }} />
            {shown.map(({ index: row }) => (
              <tr key={row} style={{ height: ROW_PX }}>
                {cellsOf(rows[row]).map((cell, column) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: a cell is identified only by its position
                  <td key={column}>
                    <input
                      aria-label={`Row ${row + 1}, column ${column + 1}`}
                      aria-invalid={bad.has(`${row},${column}`)}
                      title={
                        bad.has(`${row},${column}`)
                          ? `This does not fit ${typeLabel(String(formats[column]?.type ?? "the format"))}`
                          : undefined
                      }
                      data-cell={`${row},${column}`}
                      value={String(cell).replaceAll("\n", LINE_BREAK)}
                      onKeyDown={(event) => onCellKey(event, row, column)}
                      onPaste={(event) => pasteBlock(event, row, column)}
                      onChange={({ target }) => type(row, column, target.value)}
                    />
                  </td>
                ))}
                <td className="row-end">
                  <IconButton
                    icon={X}
                    label={`Remove row ${row + 1}`}
                    title={`Remove row ${row + 1} (${REMOVE_ROW_KEYS})`}
                    aria-keyshortcuts={REMOVE_ROW_KEYS}
                    tabIndex={-1}
                    onClick={() => removeRow(row)}
                  />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {named && (
        <Message level="info" text="The first pasted row may hold the names of the columns.">
          <div className="choices">
            <button type="button" onClick={() => onChange(named)}>
              Use it as the names
            </button>
          </div>
        </Message>
      )}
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
          text={`${pluralize(bad.size, "marked cell")} will not fit. Change the cell, or its column's type.`}
        />
      )}
    </div>
  );
}
