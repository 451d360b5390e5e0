/** Moving through the sheet with the keyboard, as in a spreadsheet. */
import { type KeyboardEvent, type RefObject, useRef } from "react";
import { flushSync } from "react-dom";
import { isEmpty, type SheetValue } from "./cells";

export const REMOVE_ROW_KEYS = "Control+Alt+-";

interface Rows {
  add(): void;
  remove(row: number): void;
}

export function useCellKeys(sheet: RefObject<HTMLElement | null>, { columns, rows }: SheetValue, act: Rows) {
  // After a series of Tabs, Enter returns to the column where the series began.
  const run = useRef<{ from: number; lastCell: string }>(null);

  function focus(row: number, column: number) {
    const cell = sheet.current?.querySelector<HTMLInputElement>(`[data-cell="${row},${column}"]`);
    cell?.focus();
    cell?.select();
  }

  return (event: KeyboardEvent<HTMLInputElement>, row: number, column: number) => {
    const { key, shiftKey, altKey, currentTarget } = event;
    if (event.nativeEvent.isComposing) return;
    if (event.ctrlKey || event.metaKey) {
      if (!altKey || key !== "-") return;
      event.preventDefault();
      flushSync(() => act.remove(row));
      return focus(Math.min(row, rows.length - 2), column);
    }
    const from = run.current?.lastCell === `${row},${column}` ? run.current.from : column;
    const next = row * columns.length + column + (shiftKey ? -1 : 1);
    const targets: Record<string, [number, number] | false> = {
      // Tab leaves the sheet from its first cell, and from the end of a last row that is empty.
      Tab: next >= 0 &&
        (next < rows.length * columns.length || !rows[row]?.every(isEmpty)) && [
          Math.floor(next / columns.length),
          next % columns.length,
        ],
      Enter: shiftKey ? [row - 1, column] : [row + 1, from],
      ArrowDown: [row + 1, column],
      ArrowUp: [row - 1, column],
      ArrowLeft: !shiftKey && currentTarget.selectionStart === 0 && [row, column - 1],
      ArrowRight: !shiftKey && currentTarget.selectionEnd === currentTarget.value.length && [row, column + 1],
    };
    const target = targets[key];
    if (!target) return;
    // With no cell to go to, an arrow still moves the caret.
    if (target[1] < 0 || target[1] >= columns.length) return;
    event.preventDefault();
    run.current = key === "Tab" && target[0] === row ? { from, lastCell: String(target) } : null;
    if (target[0] === rows.length && key !== "ArrowDown") flushSync(act.add);
    focus(...target);
  };
}
