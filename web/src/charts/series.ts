/** Turns a chart's exact texts into places on its axes, with a gap wherever a value is missing. */
import type { Axis, Drawing, Mark } from "../generated/types";

export const hasLabels = (axis: Axis): boolean => axis.kind === "category" || axis.kind === "period";

/** NaN, which is not drawn, for a value that is missing or infinite. */
export function amountOf({ value }: Mark): number {
  return value !== null && Number.isFinite(Number(value)) ? Number(value) : Number.NaN;
}

/** A label's place is its position, since two labels may look alike. A time's is its milliseconds, as if in UTC. */
export function placer(axis: Axis | null): (text: string | null) => number {
  if (!axis) return () => 0;
  const positions = new Map(axis.values.map((value, position) => [value, position]));
  if (hasLabels(axis)) return (text) => positions.get(text) ?? Number.NaN;
  return axis.kind === "number"
    ? Number
    : (text) => Date.parse(text?.includes(" ") ? `${text.replace(" ", "T")}Z` : `${text}`);
}

export const isStacked = ({ kind, color, adds_up }: Drawing): boolean => kind !== "line" && color !== null && adds_up;

/** A stretch of a bar or of an area, or a point of a line, which is at its `top`. That is NaN in a gap. */
export interface Point {
  place: number;
  color: number;
  bottom: number;
  top: number;
  mark: Mark | undefined;
}

/** The marks at each place along the x axis, in order. A label or a run of bins without rows is a place with none. */
function marksByPlace({ x, marks }: Drawing): Array<[number, Mark[]]> {
  const placeOf = placer(x);
  const places = new Map<number, Mark[]>(x?.values.map((_, position) => [position, []]));
  for (const mark of marks) places.set(placeOf(mark.x), [...(places.get(placeOf(mark.x)) ?? []), mark]);
  const sorted = [...places].sort(([a], [b]) => a - b);
  return sorted.flatMap((entry, index): Array<[number, Mark[]]> => {
    const [end, next] = [entry[1][0]?.x_end, sorted[index + 1]];
    return end && next && placeOf(end) < next[0] ? [entry, [placeOf(end), []]] : [entry];
  });
}

/** The points of each colour, from left to right. */
export function seriesOf(drawing: Drawing): Point[][] {
  const { x, color, marks, is_count } = drawing;
  const [colors, stacks] = [color?.values ?? [null], isStacked(drawing)];
  // On a plain scale each colour has its own dates, so it lacks nothing at those of another.
  const isRegular = (x !== null && hasLabels(x)) || Boolean(marks[0]?.x_end);
  const series = colors.map((): Point[] => []);
  for (const [place, here] of marksByPlace(drawing)) {
    const heights = { above: 0, below: 0 };
    for (const [index, name] of colors.entries()) {
      const mark = here.find((each) => each.color === name);
      if (!mark && !isRegular && !stacks) continue;
      // A colour without rows adds nothing to a stack of others.
      const isZero = (is_count && x !== null && hasLabels(x)) || (stacks && here.length > 0);
      const amount = mark ? amountOf(mark) : isZero ? 0 : Number.NaN;
      const side = amount < 0 ? "below" : "above";
      const bottom = stacks ? heights[side] : 0;
      heights[side] += amount || 0;
      series[index]?.push({ place, color: index, bottom, top: bottom + amount, mark });
    }
  }
  return series;
}

/** The points between two gaps, which no line would show. */
export function lonePoints(points: Point[]): Point[] {
  const isDrawn = (index: number) => Number.isFinite(points[index]?.top);
  return points.filter((_, index) => isDrawn(index) && !isDrawn(index - 1) && !isDrawn(index + 1));
}
