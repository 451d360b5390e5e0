import assert from "node:assert/strict";
import { test } from "node:test";
import { addNode, MAIN, NODE_SIZE, nextId, portsOf, remove, withPositions } from "../src/flow/document";
import { asBranch, withStep } from "../src/flow/insertion";
import type { FlowDocument, Position } from "../src/generated/types";
import { flowOf, inputsById, node, seededRandom } from "./support";

const main = (id: string) => ({ node: id, output: MAIN });
const FORK = withPositions(
  flowOf(
    node("1"),
    node("2", ["1"]),
    node("3", ["1"], { type: "write" }),
    node("4", [{ node: "1", output: "others" }]),
  ),
);
const inputsWith = (changes: object) => ({ ...inputsById(FORK), ...changes });

test("a step goes before every reader of that output, and of no other", () => {
  assert.deepEqual(inputsById(withStep(FORK, node("5"), main("1"))), inputsWith({ 2: ["5"], 3: ["5"], 5: ["1"] }));
  const others = { node: "1", output: "others" };
  assert.deepEqual(inputsById(withStep(FORK, node("5"), others)), inputsWith({ 4: ["5"], 5: [others] }));
});

test("a step goes before one reader, or on a branch, on request", () => {
  assert.deepEqual(
    inputsById(withStep(FORK, node("5"), main("1"), { before: "3" })),
    inputsWith({ 3: ["5"], 5: ["1"] }),
  );
  assert.deepEqual(inputsById(withStep(FORK, node("5"), main("1"), "branch")), inputsWith({ 5: ["1"] }));
  assert.deepEqual(inputsById(asBranch(withStep(FORK, node("5"), main("1")), "5")), inputsWith({ 5: ["1"] }));
});

test("an output step goes on a branch, and a step after a final one goes before it", () => {
  const explore = node("5", [], { type: "explore" });
  assert.deepEqual(inputsById(withStep(FORK, explore, main("1"))), inputsWith({ 5: ["1"] }));
  assert.deepEqual(inputsById(withStep(FORK, node("5"), main("3"))), inputsWith({ 3: ["5"], 5: ["1"] }));
});

test("a source stands alone", () => {
  assert.deepEqual(inputsById(withStep(FORK, node("5", [], { type: "read" }), main("1"))), inputsWith({ 5: [] }));
});

test("after any insertions no steps overlap, each is right of its input, and removing the step restores the wiring", () => {
  const placeOf = (flow: FlowDocument, id: string) => flow.nodes.find((each) => each.id === id)?.position as Position;
  for (let seed = 0; seed < 50; seed++) {
    const random = seededRandom(seed);
    let flow = addNode(flowOf(), node("1"));
    for (let count = 1; count < 15; count++) {
      const id = nextId(flow);
      const next = withStep(flow, node(id), main(`${random(count) + 1}`), random(3) === 0 ? "branch" : "flow");
      assert.deepEqual(inputsById(remove(next, [id])), inputsById(flow));
      flow = next;
    }
    for (const each of flow.nodes) {
      const { x, y } = placeOf(flow, each.id);
      for (const port of portsOf(each)) assert.ok(port && placeOf(flow, port.node).x < x, `seed ${seed}`);
      const covering = flow.nodes
        .map(({ id }) => placeOf(flow, id))
        .filter((other) => Math.abs(other.x - x) < NODE_SIZE.width && Math.abs(other.y - y) < NODE_SIZE.height);
      assert.equal(covering.length, 1, `seed ${seed}`);
    }
  }
});
