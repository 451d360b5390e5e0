/** Draws only the cells in view. */
import { useVirtualizer } from "@tanstack/react-virtual";
import { type CSSProperties, useEffect, useMemo, useRef, useState } from "react";
import { PAGE_ROWS, type Result } from "./usePreview";

const ROW_PX = 28;
const HEADER_PX = 44;
const CHARACTER_PX = 7.6;
// Browsers cap an element's height, so beyond this a pixel of the scroll bar stands for more than a pixel of rows.
const TALLEST_PX = 8_000_000;

function columnWidths({ columns, pages }: Result): number[] {
  const sample = pages.get(0)?.slice(0, 50) ?? [];
  return columns.map(({ name, type }, index) => {
    const longest = Math.max(name.length, type.length, ...sample.map((row) => row[index]?.length ?? 0));
    return Math.min(360, Math.max(80, Math.ceil(longest * CHARACTER_PX) + 28));
  });
}

export function Grid({ result, showRows }: { result: Result; showRows(first: number, last: number): void }) {
  const scroller = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const widths = useMemo(() => columnWidths(result), [result]);
  const gutter = String(result.height).length * CHARACTER_PX + 28;
  const across = useVirtualizer({
    horizontal: true,
    count: widths.length,
    estimateSize: (index) => widths[index] ?? 0,
    getScrollElement: () => scroller.current,
    paddingStart: gutter,
    overscan: 3,
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: new widths are what calls for measuring again
  useEffect(() => across.measure(), [across, widths]);

  const viewPx = (across.scrollRect?.height ?? 0) - HEADER_PX;
  const [rowsPx, bodyPx] = [result.height * ROW_PX, Math.min(result.height * ROW_PX, TALLEST_PX)];
  const range = Math.max(1, bodyPx + HEADER_PX - (scroller.current?.clientHeight ?? 0));
  const rowsTop = scrollTop + (rowsPx - bodyPx) * Math.min(1, scrollTop / range);
  const first = Math.max(0, Math.min(Math.floor(rowsTop / ROW_PX) - 4, result.height - 1));
  const last = Math.min(result.height - 1, Math.ceil((rowsTop + viewPx) / ROW_PX) + 4);
  useEffect(() => showRows(first, Math.max(first, last)), [showRows, first, last]);

  const columns = across.getVirtualItems();
  const place = (column: (typeof columns)[number]): CSSProperties => ({ left: column.start, width: column.size });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="grid" ref={scroller} tabIndex={0} onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}>
      <table aria-rowcount={result.height + 1} style={{ width: across.getTotalSize() }}>
        <thead>
          <tr style={{ height: HEADER_PX }}>
            <td className="gutter" style={{ width: gutter }} />
            {columns.map((column) => {
              const info = result.columns[column.index];
              return (
                <th
                  key={column.index}
                  scope="col"
                  style={place(column)}
                  data-numeric={info?.numeric}
                  title={info?.name}
                >
                  <strong>{info?.name}</strong>
                  <small>{info?.type}</small>
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody style={{ height: bodyPx }}>
          {Array.from({ length: Math.max(0, last - first + 1) }, (_, offset) => first + offset).map((index) => {
            const row = result.pages.get(Math.floor(index / PAGE_ROWS))?.[index % PAGE_ROWS];
            const top = index * ROW_PX - rowsTop + scrollTop;
            return (
              <tr key={index} aria-rowindex={index + 2} style={{ top, height: ROW_PX }}>
                <th scope="row" className="gutter" style={{ width: gutter }}>
                  {index + 1}
                </th>
                {columns.map((column) => {
                  const text = row?.[column.index];
                  return (
                    <td
                      key={column.index}
                      style={place(column)}
                      data-numeric={result.columns[column.index]?.numeric}
                      title={text && text.length * CHARACTER_PX > column.size - 28 ? text : undefined}
                    >
                      {text === null ? <i>null</i> : text}
                    </td>
                  );
                })}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
