/** The cells that are marked in the grid. */
import type { KeyboardEvent } from "react";
import type { Cell, Result } from "./usePreview";

/** It starts at the anchor, and the keys move its other corner. */
export interface Marked {
  anchor: Cell;
  corner: Cell;
}

export function areaOf({ anchor, corner }: Marked) {
  return {
    offset: Math.min(anchor.row, corner.row),
    limit: Math.abs(anchor.row - corner.row) + 1,
    first_column: Math.min(anchor.column, corner.column),
    width: Math.abs(anchor.column - corner.column) + 1,
  };
}

export function holds(marked: Marked, { row, column }: Cell): boolean {
  const { offset, limit, first_column, width } = areaOf(marked);
  return row >= offset && row < offset + limit && column >= first_column && column < first_column + width;
}

export function everything({ height, columns }: Result): Marked {
  return { anchor: { row: height - 1, column: columns.length - 1 }, corner: { row: 0, column: 0 } };
}

/** As in a spreadsheet: Shift extends, and Ctrl goes all the way. */
export function afterKey(
  event: KeyboardEvent,
  marked: Marked | null,
  result: Result,
  page: number,
): Marked | undefined {
  const far = event.ctrlKey || event.metaKey ? Number.MAX_SAFE_INTEGER : 1;
  if (far > 1 && event.key.toLowerCase() === "a") return everything(result);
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
  const from = marked?.corner ?? { row: -1, column: 0 };
  const within = (place: number, count: number) => Math.max(0, Math.min(place, count - 1));
  const corner = {
    row: within(from.row + step[0], result.height),
    column: within(from.column + step[1], result.columns.length),
  };
  return { anchor: event.shiftKey && marked ? marked.anchor : corner, corner };
}
