/** Edits to Manual input's cells. Each gives a new sheet, and leaves the text of the other cells as it is. */

export type Cell = string | number | boolean | null;

export type SheetColumn = {
  name: string;
  /** Null is detected. With none, the column is text. */
  type?: unknown;
  [format: string]: unknown;
};

export type SheetValue = { columns: SheetColumn[]; rows: Cell[][] };

/** Where a pasted block lies. */
export interface Block {
  cells: string[][];
  top: number;
  left: number;
}

export const isEmpty = (cell?: Cell): boolean => (cell ?? "") === "";

export function newColumn(columns: SheetColumn[]): SheetColumn {
  let number = columns.length + 1;
  while (columns.some((column) => column.name === `Column ${number}`)) number++;
  return { name: `Column ${number}` };
}

/** Spreadsheets quote a cell only if it holds a tab, a line break or a quote. Any other quotes are part of the text. */
export function copiedCells(text: string): string[][] {
  const rows: string[][] = [[]];
  const lines = text.replaceAll(/\r\n?/g, "\n").replace(/\n?$/, "\n");
  for (const [, whole = "", quoted, end] of lines.matchAll(/("([^"]*(?:""[^"]*)*)"|[^\t\n]*)([\t\n])/gy)) {
    rows.at(-1)?.push(quoted && /["\t\n]/.test(quoted) ? quoted.replaceAll('""', '"') : whole);
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

const widthOf = (cells: string[][]): number => Math.max(0, ...new Set(cells.map((row) => row.length)));

/** The type of a column that holds only pasted cells is detected, unless one was chosen. */
export function withBlock({ columns, rows }: SheetValue, { cells, top, left }: Block): SheetValue {
  const end = left + widthOf(cells);
  const wider = [...columns];
  while (wider.length < end) wider.push(newColumn(wider));
  const pasted = (row: number, column: number) => cells[row - top]?.[column - left];
  const keepsCells = (at: number) => rows.some((old, row) => !isEmpty(old[at]) && pasted(row, at) === undefined);
  return {
    columns: wider.map((column, at) =>
      at >= left && at < end && !keepsCells(at) ? { type: null, ...column } : column,
    ),
    rows: Array.from({ length: Math.max(rows.length, top + cells.length) }, (_, row) =>
      wider.map((_, at) => pasted(row, at) ?? rows[row]?.[at] ?? ""),
    ),
  };
}

export function mayHaveNames({ cells, top }: Block): boolean {
  const [first = []] = cells;
  const areNames = first.every((text) => text.trim() !== "") && first.some((text) => /\p{L}/u.test(text));
  return top === 0 && cells.length > 1 && areNames && new Set(first).size === first.length;
}

/** Pastes a block whose first row names its columns. */
export function withNamedBlock(sheet: SheetValue, { cells: [names = [], ...cells], left }: Block): SheetValue {
  const wider = [...sheet.columns];
  while (wider.length < left + names.length) wider.push(newColumn(wider));
  const columns = wider.map((column, at) => ({ ...column, name: names[at - left] || column.name }));
  return withBlock({ columns, rows: sheet.rows }, { cells, top: 0, left });
}
