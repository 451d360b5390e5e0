/** The legend is drawn inside the SVG, so that a saved image includes it. */
import type { Drawing } from "../generated/types";
import { labellerFor, labelsOf } from "./labels";
import type { Lettering } from "./lettering";
import { svgElement } from "./saveImage";
import { amountOf } from "./series";
import { ACCENT, COLORS } from "./shapes";
import { extentOf } from "./ticks";

// A heat map uses opacity, so that higher values stand out in both the light and the dark theme.
export const MIN_OPACITY = 0.2;
const MAX_LABEL_EMS = 14;

type Entry = [label: string, fill: string, opacity: number];

function entriesOf({ kind, marks, color, value }: Drawing): Entry[] {
  if (kind !== "heat_map") return labelsOf(color).map((label, position) => [label, COLORS[position] as string, 1]);
  const [lowest, highest] = extentOf(marks.map(amountOf));
  function entry(amount: number, opacity: number): Entry[] {
    const mark = marks.find((each) => amountOf(each) === amount);
    return mark ? [[labellerFor(value)(mark.value), ACCENT, opacity]] : [];
  }
  return [...(lowest < highest ? entry(lowest, MIN_OPACITY) : []), ...entry(highest, 1)];
}

export function legendOf(drawing: Drawing, width: number, text: Lettering): { legend: SVGElement; height: number } {
  const legend = svgElement("g", { "text-anchor": "start" });
  const [square, rowPx] = [text.size - 1, text.line + 4];
  let [x, y] = [8, 4];
  for (const [whole, fill, opacity] of entriesOf(drawing)) {
    const label = text.fit(whole, MAX_LABEL_EMS * text.size);
    const needed = square + 16 + text.width(label);
    if (x > 8 && x + needed > width) [x, y] = [8, y + rowPx];
    legend.append(
      svgElement("rect", { x, y, width: square, height: square, rx: 2, fill, opacity }),
      svgElement("text", { x: x + square + 4, y: y + square - 1 }, label),
    );
    x += needed;
  }
  return { legend, height: legend.hasChildNodes() ? y + rowPx : 0 };
}
