/** Pure functions that choose what part of the flow is in view, and how much each card then says. */
import type { Viewport } from "@xyflow/react";
import type { Box, Size } from "../flow/boxes";

/** The least zoom for each level of detail. canvas.css sizes the text of each level so that it is readable there. */
const DETAIL = { full: 0.85, close: 0.65, brief: 0.48, names: 0.32, icons: 0 };
export type Detail = keyof typeof DETAIL;

export const detailAt = (zoom: number): Detail =>
  (Object.keys(DETAIL) as Detail[]).find((level) => zoom >= DETAIL[level]) ?? "icons";

export const MIN_ZOOM = 0.03;
/** Every card shows its name. */
export const NAMES_ZOOM = DETAIL.names + 0.01;
/** Every card shows its name and what it does. */
export const READABLE_ZOOM = DETAIL.brief + 0.02;

/** The part of the canvas that is clear of the tools. */
function clearArea({ width, height }: Size): Box {
  const [side, top, bottom] = [Math.min(28, width / 16), Math.min(24, height / 12), Math.min(56, height / 4)];
  return { x: side, y: top, width: width - 2 * side, height: height - top - bottom };
}

function zoomToFit(bounds: Box, size: Size): number {
  const { width, height } = clearArea(size);
  return Math.min(1, width / bounds.width, height / bounds.height);
}

/** Centres the bounds. If they are too large at `minZoom`, their start is shown. */
export function fitted(bounds: Box, size: Size, minZoom: number): Viewport {
  const [area, zoom] = [clearArea(size), Math.max(minZoom, zoomToFit(bounds, size))];
  return {
    x: area.x + Math.max(0, area.width - bounds.width * zoom) / 2 - bounds.x * zoom,
    y: area.y + Math.max(0, area.height - bounds.height * zoom) / 2 - bounds.y * zoom,
    zoom,
  };
}

export const onScreen = (box: Box, { x, y, zoom }: Viewport): Box => ({
  x: box.x * zoom + x,
  y: box.y * zoom + y,
  width: box.width * zoom,
  height: box.height * zoom,
});

/** The margin at the right must stay free, for the + that adds the next step. */
function isInView(box: Box, view: Viewport, size: Size): boolean {
  const [{ x, y, width, height }, area] = [onScreen(box, view), clearArea(size)];
  return x >= 0 && y >= 0 && x + width <= area.x + area.width + 1 && y + height <= area.y + area.height + 8;
}

/** The least move that brings a stretch within a range, with up to `margin` to spare. */
function moveInto(start: number, length: number, from: number, room: number, margin: number): number {
  const spare = Math.max(0, Math.min(margin, (room - length) / 2));
  return Math.max(from + spare - start, Math.min(0, from + room - spare - start - length));
}

/** The view that shows `wanted` at `minZoom` or more. It is the current one if that does so already. */
export function revealing(wanted: Box, all: Box, view: Viewport, size: Size, minZoom: number): Viewport {
  if (view.zoom >= minZoom && isInView(wanted, view, size)) return view;
  if (zoomToFit(all, size) >= Math.max(minZoom, READABLE_ZOOM)) return fitted(all, size, minZoom);
  // It grows or shrinks around its middle, so that a card stays under the pointer that chose it.
  const zoom = Math.max(minZoom, Math.min(view.zoom, zoomToFit(wanted, size)));
  const [middleX, middleY] = [wanted.x + wanted.width / 2, wanted.y + wanted.height / 2];
  const zoomed = { x: view.x + middleX * (view.zoom - zoom), y: view.y + middleY * (view.zoom - zoom), zoom };
  if (isInView(wanted, zoomed, size)) return zoomed;
  // The margin shows its neighbours too.
  const [box, area] = [onScreen(wanted, zoomed), clearArea(size)];
  return {
    x: zoomed.x + moveInto(box.x, box.width, area.x, area.width, 260 * zoom),
    y: zoomed.y + moveInto(box.y, box.height, area.y, area.height, 100 * zoom),
    zoom,
  };
}
