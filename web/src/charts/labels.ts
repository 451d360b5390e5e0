/** The text labels of a chart's marks. */
import type { Drawing, Mark } from "../generated/types";

/** Null and empty text are shown in brackets, to tell them from the words "null" and "empty". */
export const labelOf = (text: string | null): string => (text === null ? "(null)" : text || "(empty)");

const rangeOf = (start: string | null, end: string | null) => (end === null ? labelOf(start) : `${start} up to ${end}`);

/** Returns the label and exact value of each channel (x, y, colour and value) of a mark. */
export function partsOf({ x, y, color, value }: Drawing, mark: Mark): Array<[string, string]> {
  const parts: Array<[string, string]> = [[x.label, rangeOf(mark.x, mark.x_end)]];
  if (y) parts.push([y.label, rangeOf(mark.y, mark.y_end)]);
  if (color) parts.push([color.label, labelOf(mark.color)]);
  return [...parts, [value, labelOf(mark.value)]];
}
