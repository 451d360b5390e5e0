/** What a chart's marks say in words: in labels, in tips, and as a table. */
import type { Axis, BoxMark, Drawing, Mark } from "../generated/types";
import { formatterFor, isNumberType, keepingApart } from "../values/format";

type Text = string | null;

/** Null and empty text are shown in brackets, to tell them from the words "null" and "empty". */
export function labellerFor({ type, format, values }: Axis, isExact = false): (text: Text) => string {
  const shown = isExact ? String : keepingApart(formatterFor(type, format), values);
  return (text) => (text === null ? "(null)" : shown(text) || "(empty)");
}

export const labelsOf = (axis: Axis | null): string[] => axis?.values.map(labellerFor(axis)) ?? [];

export interface Field<Item> {
  name: string;
  isNumber: boolean;
  textOf(item: Item): string;
}

function fieldOf<Item>(axis: Axis, isExact: boolean, read: (item: Item) => Text[], name = axis.label): Field<Item> {
  const label = labellerFor(axis, isExact);
  function textOf(item: Item): string {
    const [start = null, end = null] = read(item);
    return end === null ? label(start) : `${label(start)} up to ${label(end)}`;
  }
  return { name, isNumber: isNumberType(axis.type), textOf };
}

export function markFields({ x, y, color, value }: Drawing, isExact = false): Array<Field<Mark>> {
  return [
    x && fieldOf<Mark>(x, isExact, (mark) => [mark.x, mark.x_end]),
    y && fieldOf<Mark>(y, isExact, (mark) => [mark.y, mark.y_end]),
    color && fieldOf<Mark>(color, isExact, (mark) => [mark.color]),
    fieldOf<Mark>(value, isExact, (mark) => [mark.value]),
  ].filter((field) => field !== null);
}

const BOX_PARTS = {
  least: "Minimum",
  lower_quartile: "Lower quartile",
  median: "Median",
  upper_quartile: "Upper quartile",
  most: "Maximum",
};

export function boxFields({ x, value }: Drawing, isExact = false): Array<Field<BoxMark>> {
  const parts = Object.entries(BOX_PARTS) as Array<[keyof typeof BOX_PARTS, string]>;
  return [
    ...(x ? [fieldOf<BoxMark>(x, isExact, (box) => [box.x])] : []),
    { name: "Values", isNumber: true, textOf: ({ count }) => String(count) },
    ...parts.map(([part, name]) => fieldOf<BoxMark>(value, isExact, (box) => [box[part]], name)),
  ];
}

export const describer =
  <Item>(fields: Array<Field<Item>>, separator = "\n") =>
  (item: Item): string =>
    fields.map(({ name, textOf }) => `${name}: ${textOf(item)}`).join(separator);

export interface Listing {
  columns: Array<Omit<Field<never>, "textOf">>;
  rows: string[][];
  height: number;
}

/** The first `limit` rows of a chart's numbers. */
export function listingOf(drawing: Drawing, limit: number, isExact = false): Listing {
  function listed<Item>(items: Item[], columns: Array<Field<Item>>): Listing {
    const rows = items.slice(0, limit).map((item) => columns.map(({ textOf }) => textOf(item)));
    return { columns, rows, height: items.length };
  }
  if (drawing.kind === "box") return listed(drawing.boxes, boxFields(drawing, isExact));
  if (drawing.kind !== "table") return listed(drawing.marks, markFields(drawing, isExact));
  const columns = drawing.columns.map((axis, at) => fieldOf<Text[]>(axis, isExact, (row) => [row[at] ?? null]));
  return listed(drawing.rows, columns);
}

export const isEmpty = ({ marks, boxes, rows }: Drawing): boolean => marks.length + boxes.length + rows.length === 0;

/** A figure is read at a glance, so it has separators and few decimals unless it has a format. */
export function figureOf({ value: { type, format }, marks }: Drawing): string {
  const text = marks[0]?.value ?? null;
  if (text === null) return "No value";
  const hasFraction = Math.abs(Number(text)) >= 1 && !Number.isInteger(Number(text));
  return formatterFor(type, format ?? { style: "number", decimals: hasFraction ? 2 : null })(text);
}
