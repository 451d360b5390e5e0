/** The shapes of each kind of chart. Each is positioned by a float, but its tip tells the engine's own number. */
import * as Plot from "@observablehq/plot";
import type { Axis, BoxMark, Drawing, Mark } from "../generated/types";
import { boxFields, describer, markFields } from "./labels";
import { amountOf, hasLabels, isStacked, lonePoints, type Point, placer } from "./series";

export const COLORS = [
  "#6366f1",
  "#f59e0b",
  "#10b981",
  "#ec4899",
  "#0ea5e9",
  "#a855f7",
  "#ef6c4d",
  "#84cc16",
  "#14b8a6",
  "#94a3b8",
];
export const ACCENT = "#6366f1";
const MAX_DOTTED_POINTS = 60;
const MAX_BOX_PX = 64;
// In ems, so that it fits a phone.
const TIP = { lineWidth: 22, lineHeight: 1.25, stroke: "#8888" };
const HIDDEN = { ariaHidden: "true" };

export interface Layout {
  isSideways: boolean;
  /** The width of one label's share of the x axis. */
  bandPx: number;
}

const colorOf = ({ color }: Point) => COLORS[color];
const baseline = () => Plot.ruleY([0], { strokeOpacity: 0.3, ...HIDDEN });

/** The channel for a position, or the channels for its start and end if the axis is binned. */
function positionChannels<Item>(axis: Axis, part: "x" | "y", markOf: (item: Item) => Mark) {
  const placeOf = placer(axis);
  const start = (item: Item) => placeOf(markOf(item)[part]);
  if (hasLabels(axis)) return { [part]: start };
  return { [`${part}1`]: start, [`${part}2`]: (item: Item) => placeOf(markOf(item)[`${part}_end`]) };
}

/** Draws the colours side by side, each in an equal share of the bar's width. */
function sideBySide(points: Point[], colors: number, isSideways: boolean): Plot.RenderFunction {
  const [start, size] = isSideways ? (["y", "height"] as const) : (["x", "width"] as const);
  return (index, scales, values, dimensions, context, next) => {
    const group = next?.(index, scales, values, dimensions, context) ?? null;
    for (const [position, bar] of [...(group?.children ?? [])].entries()) {
      const [share, place] = [Number(bar.getAttribute(size)) / colors, points[index[position] as number]?.color ?? 0];
      bar.setAttribute(start, `${Number(bar.getAttribute(start)) + place * share}`);
      bar.setAttribute(size, `${share}`);
    }
    return group;
  };
}

function bars(drawing: Drawing, x: Axis, series: Point[][], { isSideways, bandPx }: Layout): Plot.Markish[] {
  const points = series.flat().filter(({ mark, top }) => mark && Number.isFinite(top));
  const describe = describer(markFields(drawing));
  const isGrouped = series.length > 1 && !isStacked(drawing);
  // Bars that stand side by side share their place, so one tip tells them all.
  const title = (point: Point) =>
    (isGrouped ? points.filter(({ place }) => place === point.place) : [point])
      .map(({ mark }) => describe(mark as Mark))
      .flatMap((text, index) => text.split("\n").slice(index > 0 ? 1 : 0))
      .join("\n");
  const render = isGrouped ? sideBySide(points, series.length, isSideways) : undefined;
  const shared = { fill: colorOf, rx: 1.5, title, tip: TIP, render, ...HIDDEN };
  if (isSideways) return [Plot.barX(points, { ...shared, y: "place", x1: "bottom", x2: "top" })];
  const inset = bandPx > 3 ? 0.5 : 0;
  const across = {
    ...positionChannels<Point>(x, "x", ({ mark }) => mark as Mark),
    insetLeft: inset,
    insetRight: inset,
  };
  return [
    baseline(),
    (hasLabels(x) ? Plot.barY : Plot.rect)(points, { ...shared, ...across, y1: "bottom", y2: "top" }),
  ];
}

function lines(drawing: Drawing, series: Point[][]): Plot.Markish[] {
  const [stacks, describe] = [isStacked(drawing), describer(markFields(drawing))];
  const at = { x: "place", y: "top", ...HIDDEN };
  const shapes = series.flatMap((points, index) => {
    const color = COLORS[index];
    const area = { x: "place", y1: "bottom", y2: "top", fill: color, fillOpacity: stacks ? 0.85 : 0.2, ...HIDDEN };
    const dotted = points.length < MAX_DOTTED_POINTS && !stacks ? points : lonePoints(points);
    return [
      drawing.kind === "area" ? Plot.areaY(points, area) : null,
      stacks ? null : Plot.line(points, { ...at, stroke: color, strokeWidth: 2 }),
      Plot.dot(dotted, { ...at, fill: color, r: 3 }),
    ];
  });
  const told = series.flat().filter(({ mark }) => mark);
  const tip = { ...at, ...TIP, title: ({ mark }: Point) => describe(mark as Mark) };
  return [baseline(), ...shapes, Plot.tip(told, (series.length > 1 ? Plot.pointer : Plot.pointerX)(tip))];
}

function cells(drawing: Drawing, x: Axis, y: Axis): Plot.Markish[] {
  const [ofRow, ofRange] = hasLabels(x) ? [Plot.cell, Plot.barY] : [Plot.barX, Plot.rect];
  const places = {
    ...positionChannels<Mark>(x, "x", (mark) => mark),
    ...positionChannels<Mark>(y, "y", (mark) => mark),
  };
  const heat = { fill: ACCENT, fillOpacity: amountOf, inset: 0.5, rx: 2 };
  const title = describer(markFields(drawing));
  return [(hasLabels(y) ? ofRow : ofRange)(drawing.marks, { ...places, ...heat, title, tip: TIP, ...HIDDEN })];
}

function dots(drawing: Drawing, x: Axis, y: Axis): Plot.Markish[] {
  function middle(axis: Axis, part: "x" | "y") {
    const placeOf = placer(axis);
    return (mark: Mark) => placeOf(mark[part]) / 2 + placeOf(mark[`${part}_end`] ?? mark[part]) / 2;
  }
  const { marks } = drawing;
  const positionOf = placer(drawing.color);
  const r = marks.some((mark) => mark.value !== "1") ? amountOf : 3;
  const look = { r, fill: (mark: Mark) => COLORS[positionOf(mark.color)], fillOpacity: 0.65 };
  const title = describer(markFields(drawing));
  return [Plot.dot(marks, { x: middle(x, "x"), y: middle(y, "y"), ...look, title, tip: TIP, ...HIDDEN })];
}

function boxes(drawing: Drawing, { bandPx }: Layout): Plot.Markish[] {
  const placeOf = placer(drawing.x);
  const part = (name: keyof BoxMark) => (box: BoxMark) => Number(box[name]);
  const inset = Math.max(0, (bandPx * 0.8 - MAX_BOX_PX) / 2);
  const shared = { x: (box: BoxMark) => placeOf(box.x), stroke: ACCENT, ...HIDDEN };
  const wide = { ...shared, insetLeft: inset, insetRight: inset };
  const outliers = drawing.boxes.flatMap((box) => box.outliers.map((value) => [placeOf(box.x), Number(value)]));
  const tip = { x: shared.x, y: part("median"), title: describer(boxFields(drawing)), maxRadius: bandPx, ...TIP };
  return [
    Plot.ruleX(drawing.boxes, { ...shared, y1: part("low"), y2: part("lower_quartile") }),
    Plot.ruleX(drawing.boxes, { ...shared, y1: part("upper_quartile"), y2: part("high") }),
    Plot.barY(drawing.boxes, {
      ...wide,
      y1: part("lower_quartile"),
      y2: part("upper_quartile"),
      fill: ACCENT,
      fillOpacity: 0.25,
    }),
    Plot.tickY(drawing.boxes, { ...wide, y: part("median"), strokeWidth: 2.5 }),
    Plot.dot(outliers, { r: 2.5, stroke: ACCENT, strokeWidth: 1, ...HIDDEN }),
    Plot.tip(drawing.boxes, Plot.pointerX(tip)),
  ];
}

export function shapesOf(drawing: Drawing, series: Point[][], layout: Layout): Plot.Markish[] {
  const { kind, x, y } = drawing;
  if (!x || kind === "box") return boxes(drawing, layout);
  if (y) return kind === "scatter" ? dots(drawing, x, y) : cells(drawing, x, y);
  return kind === "line" || kind === "area" ? lines(drawing, series) : bars(drawing, x, series, layout);
}
