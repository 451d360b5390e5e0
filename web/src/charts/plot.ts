/** Draws the engine's marks with Observable Plot. A mark is positioned by a float, but labelled with its exact text. */
import * as Plot from "@observablehq/plot";
import type { Axis, Drawing, Mark } from "../generated/types";
import { labelOf, partsOf } from "./labels";
import { svgElement } from "./saveImage";

const COLORS = [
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
const ACCENT = "#6366f1";
// A heat map uses opacity, so that higher values stand out in both the light and the dark theme.
const MIN_OPACITY = 0.12;
const LINE_PX = 12;
const LETTER_PX = 6.4;
const LEGEND_ROW_PX = 18;
const MAX_LABEL_LENGTH = 22;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });
const PLAIN = new Intl.NumberFormat("en", { maximumSignificantDigits: 7 });

const truncate = (text: string, maxLength = MAX_LABEL_LENGTH) =>
  [...text].length > maxLength ? `${[...text].slice(0, maxLength - 1).join("")}…` : text;
const widthOf = (labels: string[]) => Math.max(0, ...labels.map((label) => truncate(label).length)) * LETTER_PX;
const labelsOf = (axis: Axis | null) => axis?.values.map(labelOf) ?? [];
const amountOf = ({ value }: Mark) => (value !== null && Number.isFinite(Number(value)) ? Number(value) : null);

/** Keeps every label if there is room, and otherwise every nth. */
function thinTicks(labels: string[], room: number): string[] {
  const every = Math.ceil((labels.length * LINE_PX) / Math.max(room, LINE_PX));
  return labels.filter((_, position) => position % every === 0);
}

function positionAccessor({ kind }: Axis, part: keyof Mark) {
  return (mark: Mark) => {
    const text = mark[part];
    if (kind === "category") return labelOf(text);
    return kind === "number" ? Number(text) : new Date(text?.includes(" ") ? `${text.replace(" ", "T")}Z` : `${text}`);
  };
}

/** The channel for a position, or the channels for its start and end if the axis is binned. */
function positionChannels(axis: Axis, part: "x" | "y", marks: Mark[]) {
  if (marks[0]?.[`${part}_end`] == null) return { [part]: positionAccessor(axis, part) };
  return { [`${part}1`]: positionAccessor(axis, part), [`${part}2`]: positionAccessor(axis, `${part}_end`) };
}

const describeMark = (drawing: Drawing, mark: Mark) => partsOf(drawing, mark).map((part) => part.join(": "));

/** Draws the colours side by side, each in an equal share of the bar's width. */
function groupedBars(
  { x, color }: Drawing,
  isSideways: boolean,
  bars: Plot.BarYOptions,
  marks: Mark[],
): Plot.Markish[] {
  const colors = color?.values ?? [];
  const [start, size] = isSideways ? (["y", "height"] as const) : (["x", "width"] as const);
  const Shape = isSideways ? Plot.barX : x.kind === "category" ? Plot.barY : Plot.rectY;
  const render: Plot.RenderFunction = (index, scales, values, dimensions, context, next) => {
    const group = next?.(index, scales, values, dimensions, context) ?? null;
    for (const [position, bar] of [...(group?.children ?? [])].entries()) {
      const share = Number(bar.getAttribute(size)) / colors.length;
      const place = colors.indexOf(marks[index[position] as number]?.color ?? null);
      bar.setAttribute(start, `${Number(bar.getAttribute(start)) + place * share}`);
      bar.setAttribute(size, `${share}`);
    }
    return group;
  };
  return [Shape(marks, { ...bars, ...(isSideways ? { x1: 0, x2: amountOf } : { y1: 0, y2: amountOf }), render })];
}

function shapes(drawing: Drawing, isSideways: boolean): Plot.Markish[] {
  const { kind, marks, x, y } = drawing;
  const color = drawing.color ? (mark: Mark) => labelOf(mark.color) : ACCENT;
  const title = (mark: Mark) => describeMark(drawing, mark).join("\n");
  const tooltip = { title, tip: { lineWidth: 40, stroke: "#8888" }, ariaHidden: "true" };
  const order = drawing.color ? labelsOf(drawing.color) : null;
  if (y && kind === "heat_map") {
    const heat = { fill: ACCENT, fillOpacity: amountOf, inset: 0.5, rx: 2 };
    const [ofRow, ofRange] = x.kind === "category" ? [Plot.cell, Plot.barY] : [Plot.barX, Plot.rect];
    const Shape = y.kind === "category" ? ofRow : ofRange;
    return [
      Shape(marks, { ...positionChannels(x, "x", marks), ...positionChannels(y, "y", marks), ...heat, ...tooltip }),
    ];
  }
  if (y) {
    const r = marks.some((mark) => mark.value !== "1") ? amountOf : 3;
    return [
      Plot.dot(marks, {
        x: positionAccessor(x, "x"),
        y: positionAccessor(y, "y"),
        r,
        fill: color,
        fillOpacity: 0.65,
        ...tooltip,
      }),
    ];
  }
  if (kind === "line" || kind === "area") {
    const points = { x: positionAccessor(x, "x"), y: amountOf };
    const line = Plot.lineY(marks, { ...points, stroke: color, strokeWidth: 2, marker: marks.length < 60, ...tooltip });
    const base = Plot.ruleY([0], { strokeOpacity: 0.3 });
    if (kind === "line") return [base, line];
    // An area with a single x value has no width, so it falls through to the line, which draws a dot.
    if (drawing.color && drawing.adds_up && marks.length > drawing.color.values.length)
      return [base, Plot.areaY(marks, { ...points, fill: color, fillOpacity: 0.85, order, ...tooltip })];
    const translucentArea = { x: points.x, y1: 0, y2: amountOf, z: "color", fill: color, fillOpacity: 0.2 };
    return [base, Plot.areaY(marks, translucentArea), line];
  }
  const place = isSideways
    ? { y: positionAccessor(x, "x") }
    : { ...positionChannels(x, "x", marks), insetLeft: 0.5, insetRight: 0.5 };
  const bars = { ...place, fill: color, rx: 1.5, ...tooltip };
  if (drawing.color && !drawing.adds_up) return groupedBars(drawing, isSideways, bars, marks);
  if (isSideways) return [Plot.barX(marks, { ...bars, x: amountOf, order })];
  return [(x.kind === "category" ? Plot.barY : Plot.rectY)(marks, { ...bars, y: amountOf, order })];
}

type LegendEntry = [label: string, fill: string, opacity: number];

/** The legend is drawn inside the SVG, so that a saved image includes it. */
function legendOf(entries: LegendEntry[], width: number): { legend: SVGElement; height: number } {
  const legend = svgElement("g", { "text-anchor": "start" });
  let [x, y] = [8, 4];
  for (const [label, fill, opacity] of entries) {
    const needed = widthOf([label]) + 26;
    if (x + needed > width) [x, y] = [8, y + LEGEND_ROW_PX];
    legend.append(
      svgElement("rect", { x, y, width: 10, height: 10, rx: 2, fill, opacity }),
      svgElement("text", { x: x + 14, y: y + 9 }, truncate(label)),
    );
    x += needed;
  }
  return { legend, height: entries.length > 0 ? y + LEGEND_ROW_PX : 0 };
}

function extentOf(marks: Mark[]): [number, number] {
  const amounts = marks.flatMap((mark) => amountOf(mark) ?? []);
  return [Math.min(...amounts), Math.max(...amounts)];
}

function legendEntries({ kind, marks, color }: Drawing): LegendEntry[] {
  if (kind !== "heat_map") return labelsOf(color).map((label, position) => [label, COLORS[position] as string, 1]);
  const [lowest, highest] = extentOf(marks);
  const shares = lowest > highest ? [] : lowest === highest ? [1] : [0, 1];
  return shares.map((share) => [
    PLAIN.format(share ? highest : lowest),
    ACCENT,
    MIN_OPACITY + share * (1 - MIN_OPACITY),
  ]);
}

export function plotOf(drawing: Drawing, width: number, height: number): Element {
  const { kind, marks, x, y } = drawing;
  const { legend, height: legendPx } = legendOf(legendEntries(drawing), width);
  const [across, plotHeight] = [labelsOf(x), height - legendPx - 40];
  const isCrowded = (widthOf(across) + 6) * across.length > width - 70;
  const isSideways = kind === "bar" && isCrowded && across.length * LINE_PX <= plotHeight;
  const slants = isCrowded && !isSideways;
  const sideLabels = isSideways ? across : labelsOf(y);
  const marginLeft = sideLabels.length > 0 ? widthOf(sideLabels) + 14 : 52;
  // Slanted labels may take a third of the height.
  const slantPx = Math.min(widthOf(across), height * 0.45);

  const scale = (axis: Axis, room: number, perTick: number): Plot.ScaleOptions => {
    if (axis.kind === "category") {
      const domain = labelsOf(axis);
      const spacing: Plot.ScaleOptions =
        kind === "line" || kind === "area" ? { type: "point" } : { type: "band", padding: y ? 0 : 0.2 };
      return {
        label: null,
        domain,
        ticks: thinTicks(domain, room),
        tickFormat: (text) => truncate(text),
        tickSize: 0,
        ...spacing,
      };
    }
    const type = axis.kind === "time" ? "utc" : "linear";
    const inset = kind === "scatter" ? 10 : 0;
    return { label: axis.label, labelArrow: false, type, inset, ticks: Math.max(2, room / perTick) };
  };
  const amount = {
    label: null,
    grid: true,
    nice: true,
    ticks: Math.max(2, height / 60),
    tickSize: 0,
    tickFormat: (amount: number) => (Math.abs(amount) < 1e15 ? COMPACT.format(amount) : amount.toExponential()),
  };
  const [lowest, highest] = extentOf(marks);
  const slanted = { tickRotate: -45, tickFormat: (text: string) => truncate(text, Math.round(slantPx / LETTER_PX)) };
  const picture = Plot.plot({
    width,
    height,
    marginTop: legendPx + (y && y.kind !== "category" ? 26 : 12),
    marginLeft: slants ? Math.max(marginLeft, slantPx * 0.7) : marginLeft,
    marginBottom: slants ? slantPx * 0.7 + 18 : x.kind === "category" ? 26 : 42,
    style: { fontFamily: "inherit", fontSize: "11px", background: "none" },
    x: isSideways ? amount : { ...scale(x, (width - marginLeft) * (slants ? 0.7 : 1), 90), ...(slants && slanted) },
    y: isSideways ? scale(x, plotHeight, 50) : y ? { ...scale(y, plotHeight, 50), grid: kind === "scatter" } : amount,
    r: { range: [1, 7] },
    opacity: { domain: lowest < highest ? [lowest, highest] : [highest - 1, highest], range: [MIN_OPACITY, 1] },
    color: { type: "categorical", domain: labelsOf(drawing.color), range: COLORS },
    marks: shapes(drawing, isSideways),
  });
  picture.append(legend);
  picture.setAttribute("role", "img");
  picture.setAttribute(
    "aria-label",
    `${drawing.title}. ${marks
      .slice(0, 12)
      .map((mark) => describeMark(drawing, mark).join(", "))
      .join("; ")}`,
  );
  for (const part of picture.querySelectorAll("g[aria-label]")) part.removeAttribute("aria-label");
  return picture;
}
