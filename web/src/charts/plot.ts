/** Lays a chart out in the room that it has, and draws it with Observable Plot. */
import * as Plot from "@observablehq/plot";
import type { Axis, Drawing } from "../generated/types";
import { labelsOf, listingOf } from "./labels";
import { legendOf, MIN_OPACITY } from "./legend";
import type { Lettering } from "./lettering";
import { svgElement } from "./saveImage";
import { fitAcross, labelScale, numberScale, type Room, type Scale, timeScale } from "./scales";
import { amountOf, hasLabels, type Point, placer, seriesOf } from "./series";
import { shapesOf } from "./shapes";
import { extentOf } from "./ticks";

const SPOKEN_ROWS = 12;
const GAP_PX = 12;
// A box plot without groups has one box, which needs no label.
const ONE_BAND: Scale = { options: { type: "band", domain: [0], axis: null, padding: 0.2 }, depth: 0 };

function positionScale({ kind, marks }: Drawing, axis: Axis, part: "x" | "y", room: Room): Scale {
  if (hasLabels(axis)) {
    const scale = labelScale(axis, room);
    const padding = kind === "heat_map" || kind === "histogram" || room.length < 4 * axis.values.length ? 0 : 0.2;
    const spacing =
      kind === "line" || kind === "area" ? { type: "point" as const } : { type: "band" as const, padding };
    return { ...scale, options: { ...scale.options, ...spacing, round: false } };
  }
  const placeOf = placer(axis);
  const places = marks.flatMap((mark) => [mark[part], mark[`${part}_end`] ?? mark[part]]).map(placeOf);
  const scale = axis.kind === "time" ? timeScale(axis, places, room) : numberScale(axis, places, room, false);
  return { ...scale, options: { ...scale.options, inset: kind === "scatter" ? 10 : 0, grid: kind === "scatter" } };
}

function valueScale({ kind, value, boxes }: Drawing, series: Point[][], room: Room): Scale {
  const ofBoxes = boxes.flatMap(({ least, median, most }) => [least, median, most]).map(Number);
  const places = kind === "box" ? ofBoxes : [0, ...series.flat().map(({ top }) => top)];
  const scale = numberScale(value, places, room, true);
  return { ...scale, options: { ...scale.options, grid: true, tickSize: 0 } };
}

/** A scale is named after its column. Labels and amounts explain themselves, unless the user has given a title. */
const titleOf = (axis: Axis | null): string => axis?.title || (axis && !hasLabels(axis) ? axis.label : "");

function spoken(drawing: Drawing): string {
  const { columns, rows } = listingOf(drawing, SPOKEN_ROWS);
  const told = rows.map((row) => row.map((text, index) => `${columns[index]?.name}: ${text}`).join(", "));
  return `${drawing.title}. ${told.join("; ")}`;
}

/** The picture is taller than `available` if each of many bars needs a line for its label. */
export function plotOf(drawing: Drawing, width: number, available: number, text: Lettering): Element {
  const { kind, marks, x, y, value } = drawing;
  const series = y || kind === "box" ? [] : seriesOf(drawing);
  const { legend, height: legendPx } = legendOf(drawing, width, text);
  const isSideways = kind === "bar" && x?.kind === "category" && !fitAcross(labelsOf(x), width - 5 * text.size, text);
  const titles = [titleOf(x), y ? titleOf(y) : value.title].map((title) => text.fit(title, width - 2 * GAP_PX));
  const [bottomTitle, sideTitle] = isSideways ? titles.reverse() : titles;
  const [titlePx, axisPx] = [text.line + 4, text.line + GAP_PX];

  const above = legendPx + GAP_PX + (sideTitle ? titlePx : 0);
  const around = above + axisPx + (bottomTitle ? titlePx : 0);
  const neededPx = isSideways ? (x?.values.length ?? 0) * (text.line + 1) : 4 * text.line;
  const height = Math.max(available, around + neededPx);
  const scrolls = isSideways && height > available;

  const upright = { isUpright: true, length: height - around, maxDepth: width * 0.4, text };
  const [sideAxis, part] = isSideways ? [x, "x" as const] : [y, "y" as const];
  const side = sideAxis ? positionScale(drawing, sideAxis, part, upright) : valueScale(drawing, series, upright);
  const across = { isUpright: false, length: width - side.depth - 2 * GAP_PX, maxDepth: height * 0.3, text };
  const bottom = isSideways
    ? valueScale(drawing, series, across)
    : x
      ? positionScale(drawing, x, "x", across)
      : ONE_BAND;
  const overhang = bottom.overhang ?? 0;

  const [lowest, highest] = extentOf(marks.map(amountOf));
  const picture = Plot.plot({
    width,
    height,
    marginTop: above + (scrolls ? text.line : 0),
    marginRight: bottom.options.tickRotate ? GAP_PX : Math.max(GAP_PX, overhang),
    marginBottom: bottom.depth + GAP_PX + (bottomTitle ? titlePx : 0),
    marginLeft: Math.max(side.depth + GAP_PX, overhang),
    style: { fontFamily: "inherit", fontSize: `${text.size}px`, background: "none" },
    x: { label: null, ...bottom.options, ...(scrolls && { axis: "both" }) },
    y: { label: null, ...side.options },
    r: { domain: [0, Math.max(highest, 8)], range: [1, 7] },
    opacity: { domain: lowest < highest ? [lowest, highest] : [highest - 1, highest], range: [MIN_OPACITY, 1] },
    color: { type: "identity" },
    marks: shapesOf(drawing, series, { isSideways, bandPx: across.length / ((x?.values.length || 1) + 0.2) }),
  });
  const placed = [
    svgElement("text", { x: 8, y: legendPx + text.line, "text-anchor": "start" }, sideTitle),
    svgElement("text", { x: width / 2, y: height - 4, "text-anchor": "middle" }, bottomTitle),
  ];
  // They come first, so that a tip covers them.
  picture.prepend(legend, ...placed);
  picture.setAttribute("role", "img");
  picture.setAttribute("aria-label", spoken(drawing));
  for (const group of picture.querySelectorAll("g[aria-label]")) group.removeAttribute("aria-label");
  return picture;
}
