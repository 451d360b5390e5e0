/** The buttons that say what the picked cells are. */
import type { Box, RawRow, RawSheet } from "../generated/types";
import { changed, dataTop, type Marks, withCuts, withLeftOut } from "./marks";

interface Props {
  sheet: RawSheet;
  rows: RawRow[];
  marks: Marks;
  picked: Box | null;
  onChange(marks: Marks): void;
}

/** A new cut halves the widest column, from where the arrow keys move it. */
function middleOfWidest(cuts: number[], rows: RawRow[]): number {
  const ends = [0, ...cuts, Math.max(...rows.map((row) => row.text?.length ?? 0))];
  const spans = ends.slice(1).map((end, at) => ({ end, width: end - (ends[at] ?? 0) }));
  const widest = spans.reduce((best, span) => (span.width > best.width ? span : best));
  return widest.end - Math.floor(widest.width / 2);
}

export function Tools({ sheet, rows, marks, picked, onChange }: Props) {
  const { top = 0, bottom = 0, left = 0, right = 0 } = picked ?? {};
  const chosen = rows.filter(({ index }) => top <= index && index < bottom);
  const inData = chosen.filter(({ role }) => role === "data" || role === "left_out").map(({ index }) => index);
  const isLeftOut = inData.length > 0 && inData.every((row) => marks.left_out.includes(row));
  const isColumns = top === 0 && bottom === sheet.height;
  const columns = sheet.kind === "cells" ? { left, right: right < sheet.width ? right : null } : {};
  const end = bottom < sheet.height ? bottom : null;
  const range = { ...columns, top, bottom: end, header_rows: Math.min(marks.header_rows, chosen.length - 1) };

  const tool = (label: string, help: string, isPossible: boolean, result: () => Marks) => (
    <button type="button" title={help} disabled={!isPossible} onClick={() => onChange(result())}>
      {label}
    </button>
  );
  const isRows = picked !== null && !isColumns;
  return (
    <fieldset className="choices" aria-label="What the picked cells are">
      {tool("Header", "The picked rows name the columns. Several rows are joined.", isRows, () =>
        changed(marks, { top, header_rows: bottom - top }),
      )}
      {tool("First row, no header", "The data starts at the picked row, and its columns have no names.", isRows, () =>
        changed(marks, { top, header_rows: 0 }),
      )}
      {tool("Last row", "What lies below the picked rows is a footer.", isRows && bottom > dataTop(marks), () =>
        changed(marks, { bottom: end }),
      )}
      {tool(isLeftOut ? "Keep" : "Leave out", "Applies to the picked rows.", isRows && inData.length > 0, () =>
        withLeftOut(marks, inData, !isLeftOut),
      )}
      {tool("Only this range", "Read only the picked cells or columns.", chosen.length > 1, () =>
        changed(marks, isColumns ? columns : range),
      )}
      {sheet.kind === "lines" &&
        tool("Add a cut", "Drag a cut to move it, and double-click it to remove it.", true, () =>
          withCuts(marks, [...(marks.cuts ?? []), middleOfWidest(marks.cuts ?? [], rows)]),
        )}
      <span className="help">
        {picked
          ? `Picked ${isColumns ? "whole columns" : bottom - top > 1 ? `rows ${top + 1} to ${bottom}` : `row ${bottom}`}.`
          : "Drag over rows and say what they are, or drag the lines."}
      </span>
    </fieldset>
  );
}
