/** The cells and the columns that are selected in the grid. */
import type { KeyboardEvent } from "react";
import type { Cell, Result } from "./usePreview";

/** The range starts at `anchor`, and the keys move the opposite `corner`. */
export interface CellRange {
  anchor: Cell;
  corner: Cell;
}

export function areaOf({ anchor, corner }: CellRange) {
  return {
    offset: Math.min(anchor.row, corner.row),
    limit: Math.abs(anchor.row - corner.row) + 1,
    first_column: Math.min(anchor.column, corner.column),
    width: Math.abs(anchor.column - corner.column) + 1,
  };
}

export function containsCell(selection: CellRange, { row, column }: Cell): boolean {
  const { offset, limit, first_column, width } = areaOf(selection);
  return row >= offset && row < offset + limit && column >= first_column && column < first_column + width;
}

export function selectAllCells({ height, columns }: Result): CellRange {
  return { anchor: { row: height - 1, column: columns.length - 1 }, corner: { row: 0, column: 0 } };
}

/**
 * The selection after a key press, or undefined for other keys. As in a spreadsheet, Shift extends it and Ctrl jumps to
 * the edge.
 */
export function selectionAfterKey(
  event: KeyboardEvent,
  selection: CellRange | null,
  result: Result,
  page: number,
): CellRange | undefined {
  const far = event.ctrlKey || event.metaKey ? Number.MAX_SAFE_INTEGER : 1;
  if (far > 1 && event.key.toLowerCase() === "a") return selectAllCells(result);
  const steps: Record<string, [number, number]> = {
    ArrowDown: [far, 0],
    ArrowUp: [-far, 0],
    ArrowRight: [0, far],
    ArrowLeft: [0, -far],
    PageDown: [page, 0],
    PageUp: [-page, 0],
    Home: [1 - far, -Infinity],
    End: [far - 1, Infinity],
  };
  const step = steps[event.key];
  if (!step || result.height === 0) return;
  const from = selection?.corner ?? { row: -1, column: 0 };
  const within = (place: number, count: number) => Math.max(0, Math.min(place, count - 1));
  const corner = {
    row: within(from.row + step[0], result.height),
    column: within(from.column + step[1], result.columns.length),
  };
  return { anchor: event.shiftKey && selection ? selection.anchor : corner, corner };
}

type Modifiers = Pick<KeyboardEvent, "shiftKey" | "ctrlKey" | "metaKey">;

/** The selected columns after a click on one. They stay in the order of the clicks, which Merge columns uses. */
export function columnsAfterClick(selected: string[], name: string, names: string[], keys: Modifiers): string[] {
  const adds = keys.ctrlKey || keys.metaKey;
  const anchor = adds ? selected.at(-1) : selected[0];
  if (keys.shiftKey && anchor !== undefined) {
    const [from, to] = [names.indexOf(anchor), names.indexOf(name)];
    const range = from <= to ? names.slice(from, to + 1) : names.slice(to, from + 1).reverse();
    return [...new Set([...(adds ? selected : []), ...range])];
  }
  if (!adds) return [name];
  return selected.includes(name) ? selected.filter((each) => each !== name) : [...selected, name];
}

export const isMenuKey = ({ key, shiftKey }: KeyboardEvent) => key === "ContextMenu" || (shiftKey && key === "F10");

export function pointBelow(element: Element) {
  const { left, top, height } = element.getBoundingClientRect();
  return { x: left + 8, y: top + Math.min(height, 46) };
}
