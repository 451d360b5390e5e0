/** The file's rows with what each is taken for, and the table's edges. Cells are picked by dragging or by keys. */
import { type KeyboardEvent, type PointerEvent, useId, useState } from "react";
import type { Box, RawRow, RawSheet } from "../generated/types";
import { roundFloat } from "../values/format";
import { Edge, type Stop } from "./Edge";
import { boxOf, changed, columnLetters, dataTop, type Marks, type Role, withCuts, withDataTop, withTop } from "./marks";

// In pixels. Sizes are fixed, so that the edges can be placed without measuring anything.
const ROW_HEIGHT = 24;
const GUTTER = 120;
const CHARACTER = 8;
const MAX_LINE = 1000;

const ROLES: Record<Role, string> = {
  title: "Title",
  header: "Header",
  data: "Data",
  left_out: "Left out",
  footer: "Footer",
  empty: "",
  other: "Not read",
};
const MOVES: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-15, 0],
  PageDown: [15, 0],
};

interface Props {
  sheet: RawSheet;
  /** A null stands for the rows between the first and the last that are not loaded. */
  rows: Array<RawRow | null>;
  width: number;
  marks: Marks;
  picked: Box | null;
  onPick(box: Box): void;
  onChange: ((marks: Marks) => void) | null;
  onMore(): void;
}

function columnWidths({ sheet, rows, width }: Props): number[] {
  if (sheet.kind === "lines") {
    const longest = Math.max(40, ...rows.map((row) => row?.text?.length ?? 0));
    return [(Math.min(longest, MAX_LINE) + 2) * CHARACTER];
  }
  // A title or a note runs on into the empty cells beside it, so it does not widen its column.
  const full = rows.filter((row) => row && row.cells.filter(Boolean).length > 1);
  return Array.from({ length: width }, (_, column) => {
    const longest = Math.max(0, ...full.map((row) => row?.cells[column]?.length ?? 0));
    return Math.max(64, Math.min(220, longest * 7 + 20));
  });
}

export function RawGrid(props: Props) {
  const { sheet, rows, marks, picked, onPick, onChange, onMore } = props;
  const id = useId();
  const [ends, setEnds] = useState<{ from: [number, number]; to: [number, number] }>();
  const isLines = sheet.kind === "lines";
  const hasSides = !isLines && !marks.stack;
  const widths = columnWidths(props);
  const loaded = rows.filter((row) => row !== null);
  const lastColumn = widths.length - 1;

  function pick(from: [number, number], to: [number, number]) {
    setEnds({ from, to });
    // The row's number stands for the whole row, and the column's letter for the whole column.
    const box = boxOf(from, to);
    onPick({
      ...box,
      ...(box.left < 0 && { left: 0, right: widths.length }),
      ...(box.top < 0 && { top: 0, bottom: sheet.height }),
    });
  }
  function point(event: PointerEvent, isStart: boolean) {
    const cell = (event.target as HTMLElement).closest<HTMLElement>("[data-column]");
    const row = cell?.parentElement?.dataset.row;
    if (!cell || row === undefined || event.buttons !== 1) return;
    const place: [number, number] = [Number(row), Number(cell.dataset.column)];
    const from = ends && (!isStart || event.shiftKey) ? ends.from : place;
    if (isStart || String(place) !== String(ends?.to)) pick(from, place);
  }
  function press(event: KeyboardEvent) {
    const move = MOVES[event.key];
    if (!move || event.target !== event.currentTarget) return;
    event.preventDefault();
    const at = ends ? loaded.findIndex(({ index }) => index === ends.to[0]) + move[0] : 0;
    const row = loaded[Math.max(0, Math.min(loaded.length - 1, at))]?.index ?? 0;
    const to: [number, number] = [row, ends ? Math.max(0, Math.min(lastColumn, ends.to[1] + move[1])) : 0];
    pick(event.shiftKey && ends ? ends.from : to, to);
    document.getElementById(`${id}-${to.join("-")}`)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function cellsOf(row: RawRow) {
    const merged = sheet.merged.filter(({ top, bottom }) => top <= row.index && row.index < bottom);
    const isRowPicked = picked !== null && picked.top <= row.index && row.index < picked.bottom;
    return widths.map((_, column) => {
      const text = isLines ? (row.text ?? "").slice(0, MAX_LINE) : (row.cells[column] ?? "");
      const range = merged.find(({ left, right }) => left <= column && column < right);
      const isAlone = !row.cells.slice(column + 1).some(Boolean) && !row.cells.slice(0, column).some(Boolean);
      return (
        // biome-ignore lint/a11y/useAriaPropsSupportedByRole: within a grid, a td is a gridcell
        <td
          // biome-ignore lint/suspicious/noArrayIndexKey: a column is its position
          key={column}
          id={`${id}-${row.index}-${column}`}
          data-column={column}
          data-outside={(hasSides && (column < marks.left || column >= (marks.right ?? Infinity))) || undefined}
          data-joins-right={(range && column + 1 < range.right) || undefined}
          data-joins-below={(range && row.index + 1 < range.bottom) || undefined}
          data-runs-on={(text && (isAlone || (range && column + 1 < range.right))) || undefined}
          aria-selected={isRowPicked && picked.left <= column && column < picked.right}
          title={text.length > 12 && !isLines ? text : undefined}
        >
          {sheet.sheet === null ? text : roundFloat(text)}
        </td>
      );
    });
  }

  return (
    <div className="raw-scroller">
      <div className="raw-canvas" style={{ width: widths.reduce((sum, each) => sum + each, GUTTER) }}>
        <table
          // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: its cells can be picked
          role="grid"
          tabIndex={0}
          aria-label="The file as it lies"
          aria-multiselectable="true"
          aria-activedescendant={ends && Math.min(...ends.to) >= 0 ? `${id}-${ends.to.join("-")}` : undefined}
          data-lines={isLines}
          onPointerDown={(event) => point(event, true)}
          onPointerOver={(event) => point(event, false)}
          onKeyDown={press}
        >
          <thead>
            <tr data-row={isLines ? undefined : -1}>
              <th style={{ width: GUTTER }}>Row</th>
              {widths.map((width, column) => (
                <th key={columnLetters(column)} style={{ width }} data-column={column}>
                  {isLines ? <Ruler marks={marks} onChange={onChange} /> : columnLetters(column)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) =>
              row ? (
                <tr key={row.index} data-row={row.index} data-role={row.role}>
                  <th scope="row" data-column={-1}>
                    <span>{row.index + 1}</span> {ROLES[row.role]}
                  </th>
                  {cellsOf(row)}
                </tr>
              ) : (
                <tr key="more">
                  <td colSpan={widths.length + 1}>
                    <button type="button" className="quiet" onClick={onMore}>
                      Show more rows
                    </button>
                  </td>
                </tr>
              ),
            )}
          </tbody>
        </table>
        {onChange && !marks.stack && <Edges {...props} widths={widths} onChange={onChange} />}
      </div>
    </div>
  );
}

function Ruler({ marks, onChange }: Pick<Props, "marks" | "onChange">) {
  function cut({ clientX, currentTarget }: PointerEvent<HTMLElement>) {
    const position = Math.round((clientX - currentTarget.getBoundingClientRect().left) / CHARACTER);
    onChange?.(withCuts(marks, [...(marks.cuts ?? []), position]));
  }
  return (
    <div className="raw-ruler" onPointerUp={cut}>
      Click here to cut
    </div>
  );
}

function Edges({ sheet, rows, widths, marks, onChange }: Props & { widths: number[]; onChange(marks: Marks): void }) {
  const above = rows.flatMap((row, at) => (row ? [{ value: row.index, offset: (at + 1) * ROW_HEIGHT }] : []));
  const rowStops = [...above, { value: sheet.height, offset: (rows.length + 1) * ROW_HEIGHT }];
  let offset = GUTTER;
  const columnStops: Stop[] = [0, ...widths].map((width, value) => {
    offset += width;
    return { value, offset };
  });
  const [cuts, right] = [marks.cuts ?? [], marks.right ?? sheet.width];
  const characters = Array.from({ length: (widths[0] ?? 0) / CHARACTER }, (_, value) => ({
    value,
    offset: GUTTER + value * CHARACTER,
  }));
  const fromRow = (value: number) => `row ${value + 1}`;
  return (
    <>
      {marks.header_rows > 0 && (
        <Edge
          label="Start of the header"
          name="top"
          axis="y"
          value={marks.top}
          describe={fromRow}
          stops={above}
          onChange={(top) => onChange(withTop(marks, top))}
        />
      )}
      <Edge
        label="Start of the data"
        name="data"
        axis="y"
        value={dataTop(marks)}
        describe={fromRow}
        stops={above}
        onChange={(row) => onChange(withDataTop(marks, row))}
      />
      <Edge
        label="End of the data"
        name="bottom"
        axis="y"
        value={marks.bottom ?? sheet.height}
        describe={(value) => (value >= sheet.height ? "the last row" : `row ${value}`)}
        stops={rowStops.filter(({ value }) => value > dataTop(marks))}
        onChange={(bottom) => onChange(changed(marks, { bottom: bottom < sheet.height ? bottom : null }))}
      />
      {sheet.kind === "cells" ? (
        <>
          <Edge
            label="First column"
            name="side"
            axis="x"
            value={marks.left}
            describe={columnLetters}
            stops={columnStops.filter(({ value }) => value < right)}
            onChange={(left) => onChange(changed(marks, { left }))}
          />
          <Edge
            label="Last column"
            name="side"
            axis="x"
            value={right}
            describe={(value) => columnLetters(value - 1)}
            stops={columnStops.filter(({ value }) => value > marks.left)}
            onChange={(end) => onChange(changed(marks, { right: end < sheet.width ? end : null }))}
          />
        </>
      ) : (
        cuts.map((cut, at) => (
          <Edge
            // biome-ignore lint/suspicious/noArrayIndexKey: a cut must keep the focus as it moves
            key={at}
            label={`Cut ${at + 1}`}
            name="cut"
            axis="x"
            value={cut}
            describe={(value) => `after character ${value}`}
            stops={characters.slice((cuts[at - 1] ?? 0) + 1, cuts[at + 1])}
            onChange={(moved) => onChange(withCuts(marks, cuts.with(at, moved)))}
            onRemove={() => onChange(withCuts(marks, cuts.toSpliced(at, 1)))}
          />
        ))
      )}
    </>
  );
}
