/** The geometry of things on the canvas. */
import type { Position } from "../generated/types";

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Position, Size {}

type Axis = "x" | "y";

/** The usual room between two cards. */
export const GAP = { x: 60, y: 44 };
/** The room between a group's steps and its frame, at the sides and below. */
export const PADDING = { x: 20, y: 14 };
/** How far below the top of a frame a card may start, and still be level with its first row. */
const FIRST_ROW = 100;
const ACROSS = { x: "y", y: "x" } as const;

export const endOf = (box: Box, axis: Axis): number => box[axis] + (axis === "x" ? box.width : box.height);
export const overlapsOn = (a: Box, b: Box, axis: Axis): boolean => a[axis] < endOf(b, axis) && b[axis] < endOf(a, axis);
export const overlaps = (a: Box, b: Box): boolean => overlapsOn(a, b, "x") && overlapsOn(a, b, "y");
export const contains = (box: Box, point: Position): boolean => overlaps(box, { ...point, width: 0, height: 0 });

export function boundsOf(boxes: Box[]): Box {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const end = (axis: Axis) => Math.max(...boxes.map((box) => endOf(box, axis)));
  return { x, y, width: end("x") - x, height: end("y") - y };
}

/** Whether `b` is further along the axis than `a`, and level with it. */
const isAhead = (a: Box, b: Box, axis: Axis) => b[axis] >= a[axis] && overlapsOn(a, b, ACROSS[axis]);

/** The boxes, and all that they would run into if they slid along the axis. */
function withAllAhead(first: Box[], all: Box[], axis: Axis): Set<Box> {
  const found = new Set(first);
  for (const each of found) for (const other of all) if (isAhead(each, other, axis)) found.add(other);
  return found;
}

/** Lets `slide` move copies of the boxes across, and then down. Returns how far each has moved. */
function offsetsAfter<Item extends Box>(items: Item[], slide: (boxes: Box[], axis: Axis) => void): Map<Item, Position> {
  const copies = items.map(({ x, y, width, height }) => ({ x, y, width, height }));
  slide(copies, "x");
  slide(copies, "y");
  const offsets = items.map((item, index) => {
    const { x, y } = copies[index] as Box;
    return [item, { x: x - item.x, y: y - item.y }] as const;
  });
  return new Map(offsets.filter(([, { x, y }]) => x !== 0 || y !== 0));
}

/** How far to move the others so that none lies in the frame. Each pushes on what it runs into, so they keep their order. */
export function makeWay<Item extends Box>(frame: Box, others: Item[]): Map<Item, Position> {
  const distance = (box: Box, axis: Axis) => endOf(frame, axis) - box[axis];
  // What followed a folded group in its row goes on following it.
  const isInFirstRow = (box: Box) => box.x > frame.x && box.y < frame.y + FIRST_ROW;
  const goesRight = (box: Box) => isInFirstRow(box) || distance(box, "x") < distance(box, "y");
  return offsetsAfter(others, (boxes, axis) => {
    const pushing: Box[] = [];
    for (const box of boxes.toSorted((a, b) => a[axis] - b[axis])) {
      const start = box[axis];
      for (const other of pushing)
        if (overlapsOn(box, other, ACROSS[axis])) box[axis] = Math.max(box[axis], endOf(other, axis) + GAP[axis]);
      if (overlaps(box, frame) && (box[axis] > start || axis === "y" || goesRight(box)))
        box[axis] = endOf(frame, axis) + GAP[axis] - PADDING[axis];
      if (box[axis] > start) pushing.push(box);
    }
  });
}

/** How far to move the others into the room that a frame leaves when it shrinks to a card. */
export function closeGap<Item extends Box>(frame: Box, card: Box, others: Item[]): Map<Item, Position> {
  return offsetsAfter(others, (boxes, axis) => {
    const behind = boxes.filter((box) => box[axis] >= endOf(frame, axis) && isAhead(frame, box, axis));
    const moving = withAllAhead(behind, boxes, axis);
    const staying = [card, ...boxes.filter((box) => !moving.has(box))];
    let room = endOf(frame, axis) - PADDING[axis] - endOf(card, axis);
    for (const box of moving)
      for (const other of staying)
        if (isAhead(other, box, axis)) room = Math.min(room, box[axis] - endOf(other, axis) - GAP[axis]);
    for (const box of moving) box[axis] -= Math.max(0, room);
  });
}
