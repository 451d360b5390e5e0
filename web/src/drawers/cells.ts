/** Edits to Manual input's cells. Each returns a new sheet, and leaves the text of the other cells unchanged. */

export type Cell = string | number | boolean | null;

export type SheetColumn = {
  name: string;
  /** Null means that the type is inferred. If absent, the column is text. */
  type?: unknown;
  [format: string]: unknown;
};

export type SheetValue = { columns: SheetColumn[]; rows: Cell[][] };

/** A pasted block of cells, and the position of its top left corner. */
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
  for (const [, raw = "", quoted, end] of lines.matchAll(/("([^"]*(?:""[^"]*)*)"|[^\t\n]*)([\t\n])/gy)) {
    rows.at(-1)?.push(quoted && /["\t\n]/.test(quoted) ? quoted.replaceAll('""', '"') : raw);
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

const widthOf = (cells: string[][]): number => Math.max(0, ...new Set(cells.map((row) => row.length)));

/** Pastes a block. A column that contains only pasted cells gets an inferred type, unless the user chose one. */
export function withBlock({ columns, rows }: SheetValue, { cells, top, left }: Block): SheetValue {
  const end = left + widthOf(cells);
  const wider = [...columns];
  while (wider.length < end) wider.push(newColumn(wider));
  const pasted = (row: number, column: number) => cells[row - top]?.[column - left];
  const keepsCells = (index: number) =>
    rows.some((old, row) => !isEmpty(old[index]) && pasted(row, index) === undefined);
  return {
    columns: wider.map((column, index) =>
      index >= left && index < end && !keepsCells(index) ? { type: null, ...column } : column,
    ),
    rows: Array.from({ length: Math.max(rows.length, top + cells.length) }, (_, row) =>
      wider.map((_, index) => pasted(row, index) ?? rows[row]?.[index] ?? ""),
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
  const columns = wider.map((column, index) => ({ ...column, name: names[index - left] || column.name }));
  return withBlock({ columns, rows: sheet.rows }, { cells, top: 0, left });
}
