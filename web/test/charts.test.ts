import assert from "node:assert/strict";
import { test } from "node:test";
import { lonePoints, seriesOf } from "../src/charts/series";
import { tickLabeller, ticksFor } from "../src/charts/ticks";
import { controlsOf } from "../src/flow/dashboard";
import type { Axis, Drawing, Mark } from "../src/generated/types";
import { flowOf, node, seededRandom } from "./support";

const GAP = Number.NaN;
const axis = (kind: Axis["kind"], ...values: string[]) => ({ kind, values }) as Axis;
const mark = (x: string, value: string | null, color: string | null = null, x_end: string | null = null) =>
  ({ x, x_end, value, color }) as Mark;
const drawing = (parts: Partial<Drawing>) => ({ kind: "line", color: null, adds_up: true, ...parts }) as Drawing;
const tops = (parts: Partial<Drawing>) => seriesOf(drawing(parts)).map((points) => points.map(({ top }) => top));

test("a line has a gap where a value is null or a period has no rows, but no rows count as 0", () => {
  const [x, marks] = [axis("period", "1", "2", "3", "4"), [mark("1", "5"), mark("2", null), mark("4", "7")]];
  assert.deepEqual(tops({ x, marks }), [[5, GAP, GAP, 7]]);
  assert.deepEqual(tops({ x, marks: [mark("1", "5"), mark("4", "7")], is_count: true }), [[5, 0, 0, 7]]);
  assert.equal(lonePoints(seriesOf(drawing({ x, marks }))[0] ?? []).length, 2);
  const bins = [mark("30", "3", null, "40"), mark("0", "1", null, "10"), mark("10", "2", null, "20")];
  assert.deepEqual(tops({ x: axis("number"), marks: bins }), [[1, 2, GAP, 3]]);
});

test("colours are stacked apart above and below 0, around their gaps", () => {
  const [x, color] = [axis("period", "1", "2", "3", "4"), axis("category", "a", "b")];
  const marks = [mark("1", "5", "a"), mark("1", "2", "b"), mark("2", null, "a"), mark("2", "3", "b")];
  marks.push(mark("4", "6", "a"), mark("4", "-1", "b"));
  assert.deepEqual(tops({ kind: "area", x, color, marks }), [
    [5, GAP, GAP, 6],
    [7, 3, GAP, -1],
  ]);
  assert.deepEqual(tops({ kind: "area", x, color, marks, adds_up: false })[1], [2, 3, GAP, -1]);
});

test("years tick as years", () => {
  const ticks = ticksFor([2024, 2026], 10, true);
  assert.deepEqual(ticks.map(tickLabeller(ticks, null)), ["2024", "2025", "2026"]);
});

test("ticks cover the values, and each says exactly where it is", () => {
  const random = seededRandom(2);
  const units: Record<string, number> = { K: 1e3, M: 1e6, B: 1e9, T: 1e12, "%": 0.01 };
  for (let round = 0; round < 600; round++) {
    const lowest = (random(2000) - 1000) * 10 ** (random(14) - 6) * random(2);
    const highest = lowest + random(1000) * 10 ** (random(14) - 4);
    const ticks = ticksFor([lowest, highest], 2 + random(9), false);
    const slack = ((ticks[1] as number) - (ticks[0] as number)) * 1e-3;
    assert.ok(
      ticks.length <= 13 && (ticks[0] as number) <= lowest + slack && (ticks.at(-1) as number) >= highest - slack,
    );
    const style = (["general", "number", "percent", "compact", "scientific"] as const)[random(5)];
    const label = tickLabeller(ticks, { style, decimals: 0 });
    for (const tick of ticks) {
      const [, digits, unit = ""] = /^(.*?)([KMBT%])?$/.exec(label(tick).replaceAll(",", "")) ?? [];
      assert.ok(Math.abs(Number(digits) * (units[unit] ?? 1) - tick) <= slack, `${label(tick)} for ${tick}`);
    }
  }
});

test("a dashboard's controls are the parameters that reach its charts", () => {
  const using = (name: string) => ({ settings: { text: `$\{${name}} $$\{escaped}` } });
  const explore = node("3", ["2"], { type: "explore", settings: { charts: [{ pinned: true }] } });
  const flow = flowOf(
    node("1", [], using("token")),
    node("2", ["1"], using("year")),
    explore,
    node("4", ["3"], using("path")),
  );
  const parameters = [
    { name: "year" },
    { name: "path" },
    { name: "escaped" },
    { name: "token", default: `$\{secret:a}` },
  ];
  assert.deepEqual(controlsOf({ ...flow, parameters }), [{ name: "year" }]);
});
