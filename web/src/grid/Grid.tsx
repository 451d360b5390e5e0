/** Draws only the cells in view. */

import { useVirtualizer } from "@tanstack/react-virtual";
import {
  type CSSProperties,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  type RefObject,
  useEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import type { ColumnInfo, DisplayFormat } from "../generated/types";
import type { Point } from "../ui/Menu";
import { TEXT_SCALE, useIsNarrow } from "../ui/media";
import { plainType } from "../ui/typeNames";
import { useSize } from "../ui/useSize";
import { type Formatter, formatterFor } from "../values/format";
import { type CellRange, containsCell, isMenuKey, pointBelow, selectionAfterKey } from "./selection";
import { type Cell, type Result, textAt } from "./usePreview";

const ROW_PX = Math.round(28 * TEXT_SCALE);
const HEADER_PX = Math.round(46 * TEXT_SCALE);
const CHARACTER_PX = 8.4 * TEXT_SCALE;
// Browsers limit an element's height, so beyond this one pixel of scrolling moves the rows by more than one pixel.
const MAX_HEIGHT_PX = 8_000_000;

function columnWidths(result: Result, formatters: Formatter[], widest: number): number[] {
  return result.columns.map(({ name, type }, column) => {
    const sample = Array.from(
      { length: 50 },
      (_, row) => formatters[column]?.(textAt(result, { row, column }) ?? "").length ?? 0,
    );
    return Math.min(
      widest,
      Math.ceil(Math.max(name.length + 6, plainType(type).length * 0.75 + 7, 8, ...sample) * CHARACTER_PX) + 26,
    );
  });
}

export type ColumnMark = "selected" | "new" | "changed";

interface Props {
  result: Result;
  /** By the names of the columns. */
  formats: Map<string, DisplayFormat>;
  selection: CellRange | null;
  /** The column to bring into view. */
  leading: number;
  /** The column to keep in view while a panel narrows the grid, or -1. */
  watched: number;
  ref: RefObject<HTMLDivElement | null>;
  heading(column: ColumnInfo, index: number): ReactNode;
  markOf(column: ColumnInfo): ColumnMark | undefined;
  /** Whether a pending step gives the cell another value. */
  differs(cell: Cell): boolean;
  /** The cell is null if the keyboard asked for the menu of the selection. */
  onMenu(at: Point, cell: Cell | null): void;
  onSelect(selection: CellRange): void;
  showCells(rows: number[], columns: number[]): void;
}

export function Grid(props: Props) {
  const {
    result,
    formats,
    selection,
    leading,
    watched,
    ref: scroller,
    heading,
    markOf,
    differs,
    onSelect,
    onMenu,
    showCells,
  } = props;
  const [scrollTop, setScrollTop] = useState(0);
  const formatters = useMemo(
    () => result.columns.map(({ name, type }) => formatterFor(type, formats.get(name))),
    [result.columns, formats],
  );
  // On a phone, a column's name and its menu must be in view together.
  const widest = useIsNarrow() ? 240 : 360 * TEXT_SCALE;
  const widths = useMemo(() => columnWidths(result, formatters, widest), [result, formatters, widest]);
  const gutter = String(result.height).length * CHARACTER_PX + 28;
  const across = useVirtualizer({
    horizontal: true,
    count: widths.length,
    estimateSize: (index) => widths[index] ?? 0,
    getScrollElement: () => scroller.current,
    paddingStart: gutter,
    scrollPaddingStart: gutter,
    overscan: 3,
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: the columns must be measured again when their widths change
  useEffect(() => across.measure(), [across, widths.join()]);
  useEffect(() => {
    if (leading > 0) across.scrollToIndex(leading);
  }, [across, leading]);
  const viewWidth = across.scrollRect?.width;
  useEffect(() => {
    if (watched >= 0 && viewWidth) across.scrollToIndex(watched);
  }, [across, watched, viewWidth]);

  const viewPx = Math.max(ROW_PX, useSize(scroller).height - HEADER_PX);
  const [rowsPx, bodyPx] = [result.height * ROW_PX, Math.min(result.height * ROW_PX, MAX_HEIGHT_PX)];
  const stretch = 1 + (rowsPx - bodyPx) / Math.max(1, bodyPx - viewPx);
  const rowsTop = Math.max(0, Math.min(scrollTop * stretch, rowsPx - viewPx));
  const first = Math.max(0, Math.min(Math.floor(rowsTop / ROW_PX) - 4, result.height - 1));
  const last = Math.min(result.height - 1, Math.ceil((rowsTop + viewPx) / ROW_PX) + 4);
  const columns = across.getVirtualItems();
  const [left, right] = [columns[0]?.index ?? 0, columns.at(-1)?.index ?? 0];
  useEffect(() => showCells([first, Math.max(first, last)], [left, right]), [showCells, first, last, left, right]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== scroller.current) return;
    const next = selectionAfterKey(event, selection, result, Math.floor(viewPx / ROW_PX));
    if (next || isMenuKey(event)) event.preventDefault();
    if (isMenuKey(event)) onMenu(pointBelow(scroller.current.querySelector("[data-marked]") ?? scroller.current), null);
    if (!next) return;
    onSelect(next);
    across.scrollToIndex(next.corner.column);
    const top = next.corner.row * ROW_PX;
    if (top < rowsTop) scroller.current?.scrollTo({ top: Math.floor(top / stretch) });
    else if (top + ROW_PX > rowsTop + viewPx)
      scroller.current?.scrollTo({ top: Math.ceil((top + ROW_PX - viewPx) / stretch) });
  }

  const isSelecting = useRef(false);
  function onPointer(event: MouseEvent, corner: Cell) {
    const starts = event.type === "mousedown";
    // A tap is announced as a press of the main button, but Safari does not count that button as held.
    isSelecting.current = starts ? event.button === 0 : event.buttons === 1 && isSelecting.current;
    // On a Mac, a click with Control is a right-click.
    if (isSelecting.current && !event.ctrlKey)
      onSelect({ anchor: selection && (event.shiftKey || !starts) ? selection.anchor : corner, corner });
  }

  function onContextMenu(event: MouseEvent, cell: Cell) {
    event.preventDefault();
    onMenu({ x: event.clientX, y: event.clientY }, cell);
  }

  const marks = new Map(columns.map(({ index }) => [index, result.columns[index] && markOf(result.columns[index])]));
  const place = (column: (typeof columns)[number]): CSSProperties => ({ left: column.start, width: column.size });
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys move through the table within it
    <div
      className="grid"
      ref={scroller}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
    >
      <table aria-rowcount={result.height + 1} style={{ width: across.getTotalSize() }}>
        <thead>
          <tr style={{ height: HEADER_PX }}>
            <td className="gutter" style={{ width: gutter }} />
            {columns.map((column) => {
              const info = result.columns[column.index];
              return (
                <th key={column.index} scope="col" style={place(column)} data-mark={marks.get(column.index)}>
                  {info && heading(info, column.index)}
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody style={{ height: bodyPx }}>
          {Array.from({ length: Math.max(0, last - first + 1) }, (_, offset) => first + offset).map((row) => (
            <tr key={row} aria-rowindex={row + 2} style={{ top: row * ROW_PX - rowsTop + scrollTop, height: ROW_PX }}>
              <th scope="row" className="gutter" style={{ width: gutter }}>
                {row + 1}
              </th>
              {columns.map((column) => {
                const cell = { row, column: column.index };
                const text = textAt(result, cell);
                const shown = text && formatters[column.index]?.(text);
                return (
                  <td
                    key={column.index}
                    style={place(column)}
                    title={text && shown !== text ? text : undefined}
                    data-numeric={result.columns[column.index]?.numeric}
                    data-empty={text === "" || undefined}
                    data-marked={(selection && containsCell(selection, cell)) || undefined}
                    data-mark={marks.get(column.index)}
                    data-differs={(marks.get(column.index) === "changed" && differs(cell)) || undefined}
                    onContextMenu={(event) => onContextMenu(event, cell)}
                    onMouseDown={(event) => onPointer(event, cell)}
                    onMouseEnter={(event) => onPointer(event, cell)}
                  >
                    {text === null ? <i>null</i> : shown}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
