import assert from "node:assert/strict";
import { test } from "node:test";
import { inReadingOrder } from "../src/flow/order";
import { flowOf, node, seededRandom } from "./support";

test("a branch is listed in one piece, just before the step that needs it", () => {
  const flow = flowOf(node("b"), node("a"), node("join", ["a2", "b2"]), node("b2", ["b"]), node("a2", ["a"]));
  assert.deepEqual(
    inReadingOrder(flow).map(({ id }) => id),
    ["a", "a2", "b", "b2", "join"],
  );
});

test("every step is listed once, after its inputs", () => {
  const random = seededRandom(1);
  for (let round = 0; round < 100; round++) {
    const nodes = Array.from({ length: 1 + random(20) }, (_, at) =>
      node(`${at}`, at ? Array.from({ length: random(3) }, () => `${random(at)}`) : []),
    );
    const shuffled = nodes.toSorted(() => random(3) - 1);
    const ids = inReadingOrder(flowOf(...shuffled)).map(({ id }) => id);
    assert.deepEqual(ids.toSorted(), nodes.map(({ id }) => id).toSorted());
    for (const { id, inputs = [] } of nodes) {
      for (const input of inputs) assert.ok(ids.indexOf(input as string) < ids.indexOf(id));
    }
  }
});
