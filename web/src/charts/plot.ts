/** From the engine's marks to a picture. A mark is placed by a float, but told by its exact text. */
import * as Plot from "@observablehq/plot";
import type { Axis, Drawing, Mark } from "../generated/types";
import { svgElement } from "./pictures";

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
const HEAT = ["#e0e3ff", "#4338ca"];
const LETTER_PX = 6.4;
const LEGEND_ROW_PX = 18;
const LONGEST_LABEL = 22;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

const shortened = (text: string) => (text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text);
const distinct = (marks: Mark[], part: keyof Mark) => [...new Set(marks.map((mark) => mark[part] ?? "null"))];
const widthOf = (labels: string[]) => Math.max(...labels.map((label) => shortened(label).length)) * LETTER_PX;

function placed({ kind }: Axis, part: keyof Mark) {
  return (mark: Mark) => {
    const text = mark[part];
    if (kind === "category") return text ?? "null";
    return kind === "number" ? Number(text) : new Date(text?.includes(" ") ? `${text.replace(" ", "T")}Z` : `${text}`);
  };
}

/** One end, or both if the axis is cut into bins. */
function spanned(axis: Axis, part: "x" | "y", marks: Mark[]) {
  if (marks[0]?.[`${part}_end`] == null) return { [part]: placed(axis, part) };
  return { [`${part}1`]: placed(axis, part), [`${part}2`]: placed(axis, `${part}_end`) };
}

function told({ x, y, color, value }: Drawing, mark: Mark): string {
  const range = (start: string | null, end: string | null) => (end === null ? `${start}` : `${start} up to ${end}`);
  const lines = [`${x.label}: ${range(mark.x, mark.x_end)}`, y && `${y.label}: ${range(mark.y, mark.y_end)}`];
  return [...lines, color && `${color}: ${mark.color}`, `${value}: ${mark.value}`].filter(Boolean).join("\n");
}

function shapes(drawing: Drawing, isSideways: boolean): Plot.Markish[] {
  const { kind, marks, x, y } = drawing;
  const value = (mark: Mark) =>
    mark.value !== null && Number.isFinite(Number(mark.value)) ? Number(mark.value) : null;
  const color = drawing.color ? (mark: Mark) => mark.color ?? "null" : COLORS[0];
  const text = (mark: Mark) => told(drawing, mark);
  const telling = { title: text, tip: { lineWidth: 40 }, ariaHidden: "true" };
  if (y && kind === "heat_map") {
    const cells = { ...spanned(x, "x", marks), ...spanned(y, "y", marks), fill: value, inset: 0.5, rx: 2, ...telling };
    const Shape =
      x.kind === "category"
        ? y.kind === "category"
          ? Plot.cell
          : Plot.barY
        : y.kind === "category"
          ? Plot.barX
          : Plot.rect;
    return [Shape(marks, cells)];
  }
  if (y) {
    const size = marks.some((mark) => mark.value !== "1") ? value : 2.5;
    return [
      Plot.dot(marks, { x: placed(x, "x"), y: placed(y, "y"), r: size, fill: color, fillOpacity: 0.7, ...telling }),
    ];
  }
  if (kind === "line" || kind === "area") {
    const points = { x: placed(x, "x"), y: value };
    const line = Plot.lineY(marks, { ...points, stroke: color, strokeWidth: 2, marker: marks.length < 60, ...telling });
    return [
      kind === "line" ? line : Plot.areaY(marks, { ...points, fill: color, fillOpacity: 0.85, ...telling }),
      Plot.ruleY([0], { strokeOpacity: 0.3 }),
    ];
  }
  if (isSideways) return [Plot.barX(marks, { y: placed(x, "x"), x: value, fill: color, rx: 2, ...telling })];
  return [
    (x.kind === "category" ? Plot.barY : Plot.rectY)(marks, {
      ...spanned(x, "x", marks),
      y: value,
      fill: color,
      rx: 2,
      insetLeft: 0.5,
      insetRight: 0.5,
      ...telling,
    }),
  ];
}

/** Drawn inside the picture, so that a saved one has it. */
function legendOf(entries: Array<[string, string]>, width: number): { legend: SVGElement; height: number } {
  const legend = svgElement("g", { "text-anchor": "start" });
  let [x, y] = [8, 4];
  for (const [label, fill] of entries) {
    const needed = widthOf([label]) + 26;
    if (x + needed > width) [x, y] = [8, y + LEGEND_ROW_PX];
    legend.append(
      svgElement("rect", { x, y, width: 10, height: 10, rx: 2, fill }),
      svgElement("text", { x: x + 14, y: y + 9 }, shortened(label)),
    );
    x += needed;
  }
  return { legend, height: entries.length > 0 ? y + LEGEND_ROW_PX : 0 };
}

function heatEntries(marks: Mark[]): Array<[string, string]> {
  const values = marks.filter((mark) => mark.value !== null).toSorted((a, b) => Number(a.value) - Number(b.value));
  return [values[0], values.at(-1)].flatMap((mark, at) => (mark ? [[`${mark.value}`, HEAT[at] as string]] : []));
}

export function plotOf(drawing: Drawing, width: number, height: number): Element {
  const { kind, marks, x, y } = drawing;
  const [across, up, colors] = [distinct(marks, "x"), distinct(marks, "y"), distinct(marks, "color").sort()];
  const isCrowded = x.kind === "category" && (widthOf(across) + 6) * across.length > width - 70;
  const isSideways = kind === "bar" && isCrowded && across.length * 13 < height - 50;
  const entries =
    kind === "heat_map"
      ? heatEntries(marks)
      : drawing.color
        ? colors.map((label, at): [string, string] => [label, COLORS[at] as string])
        : [];
  const { legend, height: legendPx } = legendOf(entries, width);

  const scale = ({ label, kind }: Axis, domain: string[]): Plot.ScaleOptions =>
    kind === "category"
      ? {
          label: null,
          domain,
          tickFormat: shortened,
          tickSize: 0,
          ...(drawing.kind === "line" || drawing.kind === "area"
            ? { type: "point" }
            : { type: "band", padding: y ? 0 : 0.2 }),
        }
      : { label, labelArrow: false, type: kind === "time" ? "utc" : "linear", ticks: Math.max(2, width / 110) };
  const amount = {
    label: null,
    grid: true,
    nice: true,
    ticks: Math.max(2, height / 60),
    tickSize: 0,
    tickFormat: COMPACT.format,
  };
  const slants = isCrowded && !isSideways;
  const sideLabels = isSideways ? across : y?.kind === "category" ? up : null;
  const picture = Plot.plot({
    width,
    height,
    marginTop: legendPx + (y && y.kind !== "category" ? 26 : 12),
    marginLeft: sideLabels ? widthOf(sideLabels) + 14 : 52,
    marginBottom: slants ? widthOf(across) * 0.65 + 22 : x.kind === "category" ? 26 : 42,
    style: { fontFamily: "inherit", fontSize: "11px", background: "none" },
    x: isSideways ? amount : { ...scale(x, across), tickRotate: slants ? -35 : 0 },
    y: isSideways ? scale(x, across) : y ? { ...scale(y, up), grid: kind === "scatter" } : amount,
    r: { range: [1, 7] },
    color:
      kind === "heat_map" ? { type: "linear", range: HEAT } : { type: "categorical", domain: colors, range: COLORS },
    marks: shapes(drawing, isSideways),
  });
  picture.append(legend);
  picture.setAttribute("role", "img");
  picture.setAttribute(
    "aria-label",
    `${drawing.title}. ${marks
      .slice(0, 12)
      .map((mark) => told(drawing, mark).replaceAll("\n", ", "))
      .join("; ")}`,
  );
  for (const part of picture.querySelectorAll("g[aria-label]")) part.removeAttribute("aria-label");
  return picture;
}
