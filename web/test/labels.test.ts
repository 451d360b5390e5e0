import assert from "node:assert/strict";
import { test } from "node:test";
import { stepLabel } from "../src/flow/labels";
import type { FlowDocument } from "../src/generated/types";
import { flowOf, node, seededRandom } from "./support";

const labelsOf = (flow: FlowDocument) => flow.nodes.map(({ id }) => stepLabel(flow, id));
const named = (...names: string[]) => flowOf(...names.map((name, index) => node(`${index}`, [], { name })));

test("like steps are numbered, and the first keeps its title", () => {
  assert.deepEqual(labelsOf(named("", "Paid only", "", " ")), ["Filter", "Paid only", "Filter 2", "Filter 3"]);
});

test("a given name is shown as typed, and the others make way", () => {
  assert.deepEqual(labelsOf(named("", "", "Filter 2", "Filter")), ["Filter 3", "Filter 4", "Filter 2", "Filter"]);
});

test("no two steps have the same label", () => {
  const [random, names] = [seededRandom(1), ["", "Filter", "Filter 2", "Filter 2 2", "Filter 3", "A"]];
  for (let round = 0; round < 200; round++) {
    const labels = labelsOf(named(...Array.from({ length: 8 }, () => names[random(names.length)] as string)));
    assert.equal(new Set(labels).size, labels.length);
  }
});
