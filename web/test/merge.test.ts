/** tests/project/test_flow_merge.py also checks random merges against an independent model of what must conflict. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { addNode, connect, dependsOn, MAIN, move, nextId, portsOf, remove, setSetting } from "../src/flow/document";
import { isSame, merge, renumber } from "../src/flow/merge";
import type { FlowDocument, FlowNode } from "../src/generated/types";
import { flowOf, inputsById, node, seededRandom } from "./support";

const BASE = flowOf(node("1", [], { settings: { a: 1, b: 1 } }), node("2", ["1"]), node("3"));
const from = (id: string) => ({ node: id, output: MAIN });

test("isSame ignores key order and undefined values, but not list order", () => {
  assert.ok(isSame({ a: 1, b: [2], c: undefined }, { b: [2], a: 1 }));
  assert.ok(!isSame([1, 2], [2, 1]));
  assert.ok(!isSame({ a: null }, {}));
  assert.ok(!isSame([], {}));
  assert.ok(isSame({ constructor: undefined }, {}));
});

test("renumber changes ids and the inputs that refer to them", () => {
  const flow = flowOf(node("1"), node("2", ["1", null, { node: "1", output: "rejects" }]));
  assert.deepEqual(inputsById(renumber(flow, new Map([["1", "9"]]))), {
    9: [],
    2: ["9", null, { node: "9", output: "rejects" }],
  });
});

test("edits to different settings of one node are both kept", () => {
  const merged = merge(BASE, setSetting(BASE, "1", ["a"], 2), setSetting(BASE, "1", ["b"], undefined));
  assert.deepEqual([merged.flow.nodes[0]?.settings, merged.conflicts], [{ a: 2 }, false]);
});

test("after a conflict in one setting, all settings of the node are mine", () => {
  const theirs = setSetting(setSetting(BASE, "1", ["a"], 3), "1", ["b"], 3);
  const merged = merge(BASE, setSetting(BASE, "1", ["a"], 2), theirs);
  assert.deepEqual([merged.flow.nodes[0]?.settings, merged.conflicts], [{ a: 2, b: 1 }, true]);
});

test("a position is never made of one side's x and the other's y", () => {
  const at = (x: number, y: number) => move(BASE, new Map([["1", { x, y }]]));
  const merged = merge(at(0, 0), at(5, 0), at(0, 7));
  assert.deepEqual([merged.flow.nodes[0]?.position, merged.conflicts], [{ x: 5, y: 0 }, true]);
});

test("if both sides add a node with the same id, mine is renumbered with its connections", () => {
  const mine = flowOf(...BASE.nodes, node("4", ["2"]), node("5", ["4"]));
  const merged = merge(BASE, mine, flowOf(...BASE.nodes, node("4", ["3"])));
  assert.deepEqual([...merged.renumbered], [["4", "6"]]);
  assert.deepEqual(inputsById(merged.flow), { 1: [], 2: ["1"], 3: [], 4: ["3"], 5: ["6"], 6: ["2"] });
  assert.equal(merged.conflicts, false);
});

test("a node that I edited and they deleted is kept, as a conflict", () => {
  const merged = merge(BASE, setSetting(BASE, "3", ["a"], 1), remove(BASE, ["3"]));
  assert.deepEqual([merged.flow.nodes.at(-1)?.settings, merged.conflicts], [{ a: 1 }, true]);
});

test("a node that I connected and they deleted is restored", () => {
  const merged = merge(BASE, connect(BASE, "2", 0, from("3")), remove(BASE, ["3"]));
  assert.deepEqual([inputsById(merged.flow), merged.conflicts], [{ 1: [], 2: ["3"], 3: [] }, true]);
});

test("connections that would form a cycle together are resolved as mine", () => {
  const merged = merge(BASE, connect(BASE, "3", 0, from("2")), connect(BASE, "1", 0, from("3")));
  assert.deepEqual([inputsById(merged.flow), merged.conflicts], [{ 1: [], 2: ["1"], 3: ["2"] }, true]);
});

test("parameters are merged by name", () => {
  const merged = merge(
    { ...BASE, parameters: [{ name: "p" }] },
    { ...BASE, parameters: [{ name: "p", default: "1" }] },
    { ...BASE, parameters: [{ name: "p", description: "A limit" }, { name: "q" }] },
  );
  assert.deepEqual(merged.flow.parameters, [{ name: "p", default: "1", description: "A limit" }, { name: "q" }]);
});

/** Returns a function that applies the page's own edits at random. Each new node has a unique type, which identifies it. */
function randomEditor(seed: number) {
  const random = seededRandom(seed);
  let unique = 0;
  function editOnce(flow: FlowDocument): FlowDocument {
    const [one, other] = [flow.nodes[random(flow.nodes.length)], flow.nodes[random(flow.nodes.length)]];
    const [kind, value] = [random(6), ++unique];
    if (!one || !other || kind < 2)
      return addNode(flow, node(nextId(flow), one ? [one.id] : [], { type: `t${value}` }));
    if (kind === 2) return setSetting(flow, one.id, [`key${random(3)}`], value);
    if (kind === 3) return move(flow, new Map([[one.id, { x: value, y: 0 }]]));
    if (kind === 4) return remove(flow, [one.id]);
    return dependsOn(flow, other.id, one.id) ? flow : connect(flow, one.id, random(2), from(other.id));
  }
  return (flow: FlowDocument, edits: number) => Array.from({ length: edits }).reduce<FlowDocument>(editOnce, flow);
}

/** A flow's nodes by type, without the ids, which a merge may change. */
function contentOf({ nodes }: FlowDocument) {
  const typeOf = (id?: string) => nodes.find((each) => each.id === id)?.type;
  const describe = (each: FlowNode) => [each.settings, each.position, portsOf(each).map((port) => typeOf(port?.node))];
  return Object.fromEntries(nodes.map((each) => [each.type, describe(each)]));
}

function assertValidGraph(flow: FlowDocument, message: string): void {
  const ids = new Set(flow.nodes.map(({ id }) => id));
  assert.equal(ids.size, flow.nodes.length, message);
  for (const each of flow.nodes) {
    for (const port of portsOf(each)) {
      if (port) assert.ok(ids.has(port.node) && !dependsOn(flow, port.node, each.id), message);
    }
  }
}

test("random merges are valid, keep every new node, and are symmetric unless they conflict", () => {
  const cases = 1000;
  let conflicts = 0;
  const edit = randomEditor(1);
  for (let number = 0; number < cases; number++) {
    const base = edit(flowOf(), 12);
    const [mine, theirs] = [edit(base, 3), edit(base, 3)];
    const inputs = JSON.stringify([base, mine, theirs]);
    const merged = merge(base, mine, theirs);
    assert.equal(JSON.stringify([base, mine, theirs]), inputs, "the inputs must not be modified");
    assertValidGraph(merged.flow, inputs);

    const [before, after] = [contentOf(base), contentOf(merged.flow)];
    for (const { type } of [...mine.nodes, ...theirs.nodes]) assert.ok(type in before || type in after, inputs);

    for (const trivial of [merge(base, mine, base), merge(base, base, mine), merge(base, mine, mine)]) {
      assert.deepEqual([contentOf(trivial.flow), trivial.conflicts], [contentOf(mine), false], inputs);
    }

    const swapped = merge(base, theirs, mine);
    assert.equal(swapped.conflicts, merged.conflicts, inputs);
    if (merged.conflicts) conflicts++;
    else assert.deepEqual(contentOf(swapped.flow), after, inputs);
  }
  assert.ok(conflicts > cases * 0.1 && conflicts < cases * 0.9, `both outcomes must be common: ${conflicts} conflicts`);
});
