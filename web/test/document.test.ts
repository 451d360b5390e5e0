import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addNode,
  computationKey,
  connect,
  dependsOn,
  escapeParameters,
  insertBefore,
  MAIN,
  move,
  nextId,
  remove,
  STEP,
  setSetting,
  upstream,
} from "../src/flow/document";
import { flowOf, inputsById, node } from "./support";

const CHAIN = flowOf(node("1"), node("2", ["1"]), node("3", ["2"]), node("4", ["3"]));

test("the next id is above those of all nodes and notes", () => {
  const notes = [{ id: "7", position: { x: 0, y: 0 } }];
  assert.equal(nextId(flowOf()), "1");
  assert.equal(nextId({ ...flowOf(node("2"), node("sales")), notes }), "8");
});

test("a new node goes to the right of its input, and below a node that is already there", () => {
  const flow = [node("1"), node("2", ["1"]), node("3", ["1"])].reduce(addNode, flowOf());
  assert.deepEqual(
    flow.nodes.map(({ position }) => position),
    [{ x: 0, y: 0 }, { x: STEP.x, y: 0 }, STEP],
  );
});

test("connect pads earlier inputs with null and drops trailing nulls", () => {
  const rejects = { node: "1", output: "rejects" };
  const connected = connect(CHAIN, "4", 2, rejects);
  assert.deepEqual(inputsById(connected)[4], ["3", null, rejects]);
  assert.deepEqual(inputsById(connect(connected, "4", 2, null))[4], ["3"]);
  assert.deepEqual(inputsById(connect(CHAIN, "4", 0, { node: "1", output: MAIN }))[4], ["1"]);
});

test("removing nodes from a chain reconnects it", () => {
  assert.deepEqual(inputsById(remove(CHAIN, ["2", "3"])), { 1: [], 4: ["1"] });
});

test("removing a join, or a node read through another output, disconnects its readers", () => {
  const flow = flowOf(
    node("1"),
    node("2", ["1"]),
    node("3", ["1", "2"]),
    node("4", ["3"]),
    node("5", [{ node: "2", output: "rejects" }]),
  );
  assert.deepEqual(inputsById(remove(flow, ["3"]))[4], []);
  assert.deepEqual(inputsById(remove(flow, ["2"]))[5], []);
});

test("a node is inserted into a connection, unless it has no required input", () => {
  const withFilter = flowOf(...CHAIN.nodes, node("5"));
  assert.deepEqual(inputsById(insertBefore(withFilter, "5", "2", 0)), { ...inputsById(CHAIN), 2: ["5"], 5: ["1"] });
  const withReader = flowOf(...CHAIN.nodes, node("5", [], { type: "read" }));
  assert.equal(insertBefore(withReader, "5", "2", 0), withReader);
});

test("upstream follows inputs only", () => {
  assert.deepEqual(upstream(CHAIN, "3"), new Set(["1", "2", "3"]));
  assert.deepEqual([dependsOn(CHAIN, "4", "1"), dependsOn(CHAIN, "1", "4")], [true, false]);
});

test("setSetting changes, removes and ignores nested values without modifying its input", () => {
  const flow = flowOf(node("1", [], { settings: { by: [{ column: "a" }, { column: "b" }] } }));
  const after = (path: Array<string | number>, value: unknown) => setSetting(flow, "1", path, value).nodes[0]?.settings;
  assert.deepEqual(after(["by", 1, "column"], "c"), { by: [{ column: "a" }, { column: "c" }] });
  assert.deepEqual(after(["by", 0], undefined), { by: [{ column: "b" }] });
  assert.deepEqual(after(["by"], undefined), {});
  assert.deepEqual(after(["by", 2, "column"], "c"), { by: [{ column: "a" }, { column: "b" }] });
});

test("moving a node does not change what a flow computes, but a setting does", () => {
  assert.equal(computationKey(move(CHAIN, new Map([["1", { x: 5, y: 5 }]]))), computationKey(CHAIN));
  assert.notEqual(computationKey(setSetting(CHAIN, "1", ["a"], 1)), computationKey(CHAIN));
});

test("only text that looks like a parameter is escaped", () => {
  assert.equal(escapeParameters(`\${year} costs $5 or \${5}`), `$\${year} costs $5 or \${5}`);
});
