/** The changes that the user can make to where a table lies. Indexes count from 0, and ends are exclusive. */
import type { Box, RawRow, RawSheet } from "../generated/types";

export type Marks = Required<RawSheet["selection"]>;
export type Role = RawRow["role"];

export const dataTop = (marks: Marks): number => marks.top + marks.header_rows;

/** The rectangle between two cells, given as row and column. */
export function boxOf([rowA, columnA]: [number, number], [rowB, columnB]: [number, number]): Box {
  return {
    top: Math.min(rowA, rowB),
    bottom: Math.max(rowA, rowB) + 1,
    left: Math.min(columnA, columnB),
    right: Math.max(columnA, columnB) + 1,
  };
}

/** Marks that describe one table by its own edges, and that contradict themselves nowhere. */
export function changed(marks: Marks, change: Partial<Marks>): Marks {
  const next = { ...marks, table: null, stack: false, ...change };
  const bottom = next.bottom !== null && next.bottom > dataTop(next) ? next.bottom : null;
  const left_out = next.left_out.filter((row) => row >= dataTop(next) && row < (bottom ?? Infinity));
  return { ...next, bottom, left_out, right: next.right !== null && next.right > next.left ? next.right : null };
}

/** Moved within or above the header, its top edge resizes it. Moved past its end, it takes the header along. */
export function withTop(marks: Marks, top: number): Marks {
  const rows = marks.header_rows === 0 ? 0 : top < dataTop(marks) ? dataTop(marks) - top : 1;
  return changed(marks, { top, header_rows: rows });
}

export function withDataTop(marks: Marks, row: number): Marks {
  return changed(marks, { top: Math.min(marks.top, row), header_rows: Math.max(0, row - marks.top) });
}

export function withLeftOut(marks: Marks, rows: number[], isLeftOut: boolean): Marks {
  const others = marks.left_out.filter((row) => !rows.includes(row));
  return changed(marks, { left_out: isLeftOut ? [...others, ...rows].toSorted((a, b) => a - b) : others });
}

export function withCuts(marks: Marks, cuts: number[]): Marks {
  return changed(marks, { cuts: [...new Set(cuts)].filter((cut) => cut > 0).toSorted((a, b) => a - b) });
}

/** What a row is under marks that the engine has not confirmed yet. */
export function roleOf(row: RawRow, marks: Marks): Role {
  if (row.index >= marks.top && row.index < dataTop(marks)) return "header";
  if (row.role === "empty") return "empty";
  if (row.index < marks.top) return "title";
  if (row.index >= (marks.bottom ?? Infinity)) return "footer";
  return marks.left_out.includes(row.index) ? "left_out" : "data";
}

export const columnLetters = (index: number): string =>
  (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));
