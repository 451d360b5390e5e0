import assert from "node:assert/strict";
import { test } from "node:test";
import { changeNode, connect, MAIN, move, nextId, portsOf, remove, setSetting, upstream } from "../src/flow/document";
import { asBranch, mainResult, withStep } from "../src/flow/insertion";
import { reasonLocked } from "../src/flow/locks";
import type { FlowDocument, FlowNode } from "../src/generated/types";
import { flowOf, node, seededRandom } from "./support";

const main = (id: string) => ({ node: id, output: MAIN });
const HOSTED = flowOf(
  node("orders", [], { type: "external_data" }),
  node("clean", ["orders"], { type: "clean" }),
  node("customers", [], { type: "external_data" }),
  node("join", ["clean", "customers"], { type: "join" }),
  node("unknown", [{ node: "join", output: "left_only" }], { type: "external_output" }),
  node("accepted", ["join"], { type: "external_output", name: "Accepted" }),
);
const LOCKED = new Set(["accepted", "unknown"]);
const FILTERED = withStep(HOSTED, node("1"), main("join"));
const reason = (after: FlowDocument, before = HOSTED) => reasonLocked(before, after, LOCKED);

test("a locked step cannot be removed or changed", () => {
  assert.equal(reason(remove(HOSTED, ["accepted"])), "“Accepted” is locked, so it cannot be removed.");
  assert.match(reason(setSetting(HOSTED, "accepted", ["name"], "other")) ?? "", /cannot be changed/);
  for (const part of [{ type: "write" }, { name: "x" }, { description: "x" }, { cache: true }, { inactive: { a: 1 } }])
    assert.match(reason(changeNode(HOSTED, "accepted", () => part)) ?? "", /cannot be changed/);
});

test("a locked step cannot be cut off or fed from elsewhere, however far before it", () => {
  for (const after of [
    connect(FILTERED, "accepted", 0, null),
    connect(FILTERED, "accepted", 0, main("customers")),
    connect(FILTERED, "accepted", 1, main("customers")),
    connect(FILTERED, "accepted", 0, { node: "1", output: "others" }),
    connect(FILTERED, "unknown", 0, main("join")),
    connect(FILTERED, "1", 0, null),
    connect(FILTERED, "clean", 0, main("customers")),
    remove(FILTERED, ["orders"]),
    remove(FILTERED, ["join"]),
  ])
    assert.match(reason(after, FILTERED) ?? "", /its rows must come from where they do now/);
});

test("other steps come and go before a locked step, and it can be moved", () => {
  assert.equal(reason(FILTERED), undefined);
  for (const after of [
    remove(FILTERED, ["1", "clean"]),
    asBranch(FILTERED, "1"),
    setSetting(FILTERED, "clean", ["trim"], true),
    move(FILTERED, new Map([["accepted", { x: 5, y: 5 }]])),
  ])
    assert.equal(reason(after, FILTERED), undefined);
});

test("a wire that was cut before the lock can be mended", () => {
  assert.equal(reason(HOSTED, connect(HOSTED, "clean", 0, null)), undefined);
});

test("with nothing selected, a step follows what the main output step reads", () => {
  assert.deepEqual(mainResult(HOSTED), main("join"));
  assert.equal(mainResult(remove(HOSTED, ["accepted"])), undefined);
});

test("after any allowed edits, the locked steps are still fed by the orders", () => {
  for (let seed = 0; seed < 50; seed++) {
    const random = seededRandom(seed);
    let flow = HOSTED;
    const any = () => (flow.nodes[random(flow.nodes.length)] as FlowNode).id;
    for (let count = 0; count < 40; count++) {
      const [a, b] = [any(), any()];
      const next = [
        withStep(flow, node(nextId(flow)), main(a)),
        remove(flow, [a]),
        connect(flow, a, 0, upstream(flow, b).has(a) ? null : main(b)),
      ][random(3)] as FlowDocument;
      if (!reason(next, flow)) flow = next;
    }
    for (const id of LOCKED) assert.ok(upstream(flow, id).has("orders"), `seed ${seed}`);
    assert.ok(flow.nodes.some((each) => portsOf(each)[0]?.output === "left_only"));
  }
});
