import assert from "node:assert/strict";
import { test } from "node:test";
import { cornersOf, routesOf } from "../src/canvas/routing";
import { searchFlow } from "../src/canvas/search/flow";
import { detailAt, onScreen, READABLE_ZOOM, revealing } from "../src/canvas/viewport";
import { type Box, boundsOf, overlaps } from "../src/flow/boxes";
import { NODE_SIZE, STEP } from "../src/flow/document";
import type { NodeState } from "../src/generated/types";
import { flowOf, node, seededRandom } from "./support";

const card = (column: number, row: number): Box => ({ x: column * STEP.x, y: row * STEP.y, ...NODE_SIZE });
const wire = (a: Box, b: Box) => ({ from: { x: a.x + a.width, y: a.y + 34 }, to: { x: b.x, y: b.y + 34 } });

test("a wire between neighbours is a plain curve, and any other goes around the cards", () => {
  const cards = Array.from({ length: 24 }, (_, index) => card(index % 6, Math.floor(index / 6)));
  const random = seededRandom(1);
  assert.deepEqual(routesOf([wire(card(0, 0), card(1, 0)), wire(card(0, 0), card(1, 3))], cards), [
    undefined,
    undefined,
  ]);
  const wires = Array.from({ length: 200 }, () => wire(card(random(6), random(4)), card(random(6), random(4))));
  const far = wires.filter(({ from, to }) => to.x - from.x !== STEP.x - NODE_SIZE.width);
  for (const [index, route] of routesOf(far, cards).entries()) {
    assert.ok(route);
    const points = cornersOf(far[index] as (typeof far)[number], route).map((at) => ({ ...at, width: 0, height: 0 }));
    const legs = points.slice(1).map((point, at) => boundsOf([point, points[at] as Box]));
    assert.ok(legs.every((leg) => cards.every((each) => !overlaps(leg, each))));
  }
});

test("from any view, the selected step comes wholly into view with its name, its caption and its +", () => {
  const [random, all] = [seededRandom(2), boundsOf([card(0, 0), card(39, 5)])];
  for (let round = 0; round < 500; round++) {
    const size = { width: 360 + random(1000), height: 160 + random(600) };
    const [wanted, from] = [
      card(random(40), random(6)),
      { x: -random(5000), y: random(900) - 450, zoom: 0.05 + random(195) / 100 },
    ];
    const view = revealing(wanted, all, from, size, READABLE_ZOOM);
    const { x, y, width, height } = onScreen(wanted, view);
    assert.ok(x >= 0 && y >= 0 && x + width + 20 <= size.width && y + height <= size.height, `round ${round}`);
    assert.ok(["brief", "close", "full"].includes(detailAt(view.zoom)));
    assert.equal(revealing(wanted, all, view, size, READABLE_ZOOM), view);
  }
});

test("a step that touches the right edge moves in, so that its + can be clicked", () => {
  const [wanted, size] = [card(9, 0), { width: 800, height: 400 }];
  const from = { x: size.width - wanted.x - wanted.width - 2, y: 100, zoom: 1 };
  const { x, width } = onScreen(wanted, revealing(wanted, boundsOf([card(0, 0), wanted]), from, size, READABLE_ZOOM));
  assert.ok(x + width + 25 <= size.width);
});

test("search finds a step by its name, group or settings, and a column where it first appears", () => {
  const flow = {
    ...flowOf(
      node("1", [], { type: "read", name: "Orders" }),
      node("2", ["1"], { group: "g" }),
      node("3", ["2"], { type: "sql", settings: { query: "select *,\nUnit_Price * 2 as dearer" } }),
    ),
    groups: [{ id: "g", name: "Café sales" }],
    notes: [{ id: "4", text: "Ask about the unit price", position: { x: 0, y: 0 } }],
  };
  const state = (...names: string[]) =>
    ({ caption: "", outputs: { main: names.map((name) => ({ name })) } }) as unknown as NodeState;
  const states = new Map([
    ["1", state("Unit_Price")],
    ["2", state("Unit_Price")],
    ["3", state("Unit_Price", "dearer")],
  ]);
  const found = (query: string) => searchFlow(query, flow, states).map(({ section, id }) => `${section} ${id}`);
  assert.deepEqual(found(""), ["Steps 1", "Steps 2", "Steps 3"]);
  assert.deepEqual([found("orders"), found("read data"), found("cafe")], [["Steps 1"], ["Steps 1"], ["Steps 2"]]);
  assert.deepEqual(found("unit price"), ["Columns 1", "In settings 3", "Notes 4"]);
  assert.deepEqual(found("nowhere"), []);
});
