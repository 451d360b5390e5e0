/** Where an axis has its ticks, and what they say. */
import type { DisplayFormat } from "../generated/types";
import { formatterFor } from "../values/format";

export type Extent = [lowest: number, highest: number];

export function extentOf(numbers: number[]): Extent {
  const finite = numbers.filter(Number.isFinite);
  if (finite.length === 0) return [0, 0];
  return [finite.reduce((a, b) => Math.min(a, b)), finite.reduce((a, b) => Math.max(a, b))];
}

/** About `count` round numbers that cover the extent. Between years or counts, which `areWhole`, there are none. */
export function ticksFor([lowest, highest]: Extent, count: number, areWhole: boolean): number[] {
  const room = highest / count - lowest / count || Math.abs(highest) / 1000 || 1;
  // A float cannot tell finer steps apart.
  const least = Math.max(room, areWhole ? 1 : 0, Math.max(-lowest, highest) * 1e-13);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const [first, last] = [Math.floor(lowest / step + 1e-9), Math.ceil(highest / step - 1e-9)];
  const length = Math.max(2, last - first + 1);
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(15))).filter(Number.isFinite);
}

/** A tick is never rounded, since it would then name another place. Below 10,000 it may be a year, so it is plain. */
export function tickLabeller(ticks: number[], format: DisplayFormat | null): (tick: number) => string {
  const [largest, step] = [Math.max(...ticks.map(Math.abs)), Math.abs((ticks[1] ?? 0) - (ticks[0] ?? 0))];
  const fitsShort = step >= 1000 ** Math.floor(Math.log10(largest) / 3) / 10;
  let style = format?.style ?? "general";
  if (largest >= 1e15) style = "scientific";
  else if (style === "general" && largest >= 1e4) style = "compact";
  if (style === "compact" && !(fitsShort && largest >= 1000)) style = "number";
  if (style === "scientific" && step < largest / 100) style = "general";
  const decimals = style === "percent" && step < 1e-4 ? Math.min(15, Math.ceil(-Math.log10(step)) - 2) : null;
  const formatter = formatterFor("Decimal", { ...format, style, decimals });
  return (tick) => formatter(String(tick));
}

// They keep to the same months of each year, and to the same day of each week.
const STRIDES = { months: [1, 2, 3, 6, 12], days: [1, 7, 14, 28], other: [1, 2, 4, 5, 10] };

/** The positions of the labels that are shown where only `room` of them fit. */
export function thinned(count: number, room: number, unit: keyof typeof STRIDES = "other"): number[] {
  const [least, strides] = [count / Math.max(1, room), STRIDES[unit]];
  const longest = strides.at(-1) as number;
  const stride = strides.find((each) => each >= least) ?? Math.ceil(least / longest) * longest;
  return Array.from({ length: Math.ceil(count / stride) }, (_, index) => index * stride);
}
