/** A chart's axes, each fitted to the room that it has. */
import type { ScaleOptions } from "@observablehq/plot";
import type { Axis } from "../generated/types";
import { formatterFor } from "../values/format";
import { labelsOf } from "./labels";
import type { Lettering } from "./lettering";
import { extentOf, thinned, tickLabeller, ticksFor } from "./ticks";

const DAY_MS = 86_400_000;

/** `depth` is how far its labels reach away from the plot, and `overhang` how far they reach past its start. */
export interface Scale {
  options: ScaleOptions;
  depth: number;
  overhang?: number;
}

/** `length` is along the axis, and `maxDepth` is the most that its labels may take. */
export interface Room {
  isUpright: boolean;
  length: number;
  maxDepth: number;
  text: Lettering;
}

/** Whether the labels fit side by side under an axis. */
export const fitAcross = (labels: string[], length: number, text: Lettering): boolean =>
  (text.width(...labels) + 8) * labels.length <= length;

function unitOf({ values: [first, second] }: Axis) {
  const days = Math.abs(Date.parse(`${second}`) - Date.parse(`${first}`)) / DAY_MS;
  return days === 1 ? "days" : days >= 28 && days <= 31 ? "months" : "other";
}

export function labelScale(axis: Axis, { isUpright, length, maxDepth, text }: Room): Scale {
  const labels = labelsOf(axis);
  const widest = text.width(...labels);
  function scale(labelPx: number, maxWidth: number): ScaleOptions {
    const ticks = thinned(labels.length, length / labelPx, axis.kind === "period" ? unitOf(axis) : undefined);
    const tickFormat = (position: number) => text.fit(labels[position] ?? "", maxWidth);
    return { domain: [...labels.keys()], ticks, tickFormat, tickSize: ticks.length < labels.length ? 4 : 0 };
  }
  if (isUpright) return { options: scale(text.line, maxDepth), depth: Math.min(widest, maxDepth) };
  const fits = fitAcross(labels, length, text);
  if (fits || axis.kind === "period")
    return {
      options: scale(widest + (fits ? 8 : 16), length),
      depth: text.line,
      overhang: widest / 2 - length / labels.length / 2,
    };
  const slantedPx = Math.min(widest, maxDepth / Math.SQRT1_2);
  const reach = slantedPx * Math.SQRT1_2;
  const options = { ...scale(text.line * 1.2, slantedPx), tickRotate: -45 };
  return { options, depth: reach + text.size / 2, overhang: reach - length / labels.length / 2 };
}

/** It covers the places, and ends on round numbers if it `isRounded`. */
export function numberScale({ format }: Axis, places: number[], room: Room, isRounded: boolean): Scale {
  const { isUpright, length, text } = room;
  const extent = extentOf(places);
  const areWhole = places.every((place) => Number.isInteger(place) || Number.isNaN(place));
  const maxCount = Math.max(2, length / (text.size * (isUpright ? 3.5 : 5)));
  const widthOf = (ticks: number[]) => text.width(...ticks.map(tickLabeller(ticks, format)));
  const first = ticksFor(extent, maxCount, areWhole);
  const all = isUpright
    ? first
    : ticksFor(extent, Math.max(1, Math.min(maxCount, length / (widthOf(first) + 24))), areWhole);
  const within = all.filter((tick) => tick >= extent[0] && tick <= extent[1]);
  const ticks = isRounded || within.length < 2 ? all : within;
  const options: ScaleOptions = {
    type: "linear",
    domain: extentOf([...extent, ...ticks]),
    ticks,
    tickFormat: tickLabeller(all, format),
  };
  return isUpright ? { options, depth: widthOf(all) } : { options, depth: text.line, overhang: widthOf(all) / 2 };
}

export function timeScale({ type, format }: Axis, places: number[], { isUpright, length, text }: Room): Scale {
  const [start, end] = extentOf(places);
  const [isDay, formatter] = [type === "Date", formatterFor(type, format)];
  const label = (time: Date) =>
    formatter(
      time
        .toISOString()
        .replace("T", " ")
        .slice(0, isDay ? 10 : 19),
    );
  const hasLabel = Boolean(format?.date_format) || start === end;
  const labelPx = text.width(hasLabel ? label(new Date(start)) : "12:00 AM");
  // Dates have no hours, so there are no more ticks than days.
  const count = Math.min(
    length / (isUpright ? text.line * 4 : labelPx * 1.8),
    isDay ? (end - start) / DAY_MS : Infinity,
  );
  const ticks = start === end ? [new Date(start)] : Math.max(1, Math.floor(count));
  const options: ScaleOptions = { type: "utc", domain: [start, end], ticks, ...(hasLabel && { tickFormat: label }) };
  return isUpright ? { options, depth: labelPx } : { options, depth: text.line * 2, overhang: labelPx / 2 };
}
