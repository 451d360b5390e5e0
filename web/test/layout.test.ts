import assert from "node:assert/strict";
import { test } from "node:test";
import { NODE_SIZE, STEP } from "../src/flow/document";
import { tidyPositions, withoutOverlaps } from "../src/flow/layout";
import type { Position } from "../src/generated/types";
import { flowOf, node } from "./support";

const DIAMOND = [node("1"), node("2", ["1"]), node("3", ["1"]), node("4", ["2", "3"])];

test("nodes go in columns from left to right, with the notes above them", async () => {
  const notes = [{ id: "5", position: { x: 0, y: 900 } }];
  const positions = await tidyPositions({ ...flowOf(...DIAMOND), notes });
  const at = (id: string) => positions.get(id) as Position;
  assert.deepEqual(
    DIAMOND.map(({ id }) => (at(id).x - at("1").x) / STEP.x),
    [0, 1, 1, 2],
  );
  assert.ok(Math.abs(at("2").y - at("3").y) >= NODE_SIZE.height);
  assert.ok(DIAMOND.every(({ id }) => at("5").y + NODE_SIZE.height <= at(id).y));
});

test("an imported flow is laid out again only if its nodes overlap", async () => {
  const spacedBy = (gap: number) =>
    flowOf(...DIAMOND.map((each, index) => ({ ...each, position: { x: index * gap, y: 0 } })));
  const spacious = spacedBy(NODE_SIZE.width);
  assert.equal(await withoutOverlaps(spacious), spacious);
  const crowded = spacedBy(NODE_SIZE.width - 1);
  const tidied = await withoutOverlaps(crowded);
  assert.notDeepEqual(tidied.nodes, crowded.nodes);
  assert.equal(await withoutOverlaps(tidied), tidied);
});
