/** How a mark is told in words. */
import type { Drawing, Mark } from "../generated/types";

/** In brackets, so that neither is taken for text of that spelling. */
export const labelOf = (text: string | null): string => (text === null ? "(null)" : text || "(empty)");

const rangeOf = (start: string | null, end: string | null) => (end === null ? labelOf(start) : `${start} up to ${end}`);

/** Each part's name, with its exact text. */
export function partsOf({ x, y, color, value }: Drawing, mark: Mark): Array<[string, string]> {
  const parts: Array<[string, string]> = [[x.label, rangeOf(mark.x, mark.x_end)]];
  if (y) parts.push([y.label, rangeOf(mark.y, mark.y_end)]);
  if (color) parts.push([color.label, labelOf(mark.color)]);
  return [...parts, [value, labelOf(mark.value)]];
}
