import assert from "node:assert/strict";
import { test } from "node:test";
import { MAIN, move, remove, setSetting, withPositions } from "../src/flow/document";
import { asBranch, withStep } from "../src/flow/insertion";
import { editedStep, withRewritten } from "../src/flow/stepEdits";
import { flowOf, node } from "./support";

const CHAIN = withPositions(flowOf(node("1"), node("2", ["1"]), node("3", ["2"])));
const EDITED = setSetting(CHAIN, "2", ["formula"], "new");

test("an edit is followed if it is about one step that others read", () => {
  assert.equal(editedStep(CHAIN, EDITED), "2");
  assert.equal(editedStep(CHAIN, withStep(CHAIN, node("4"), { node: "1", output: MAIN })), "4");
  assert.equal(editedStep(CHAIN, remove(CHAIN, ["2"])), "2");
  assert.equal(editedStep(CHAIN, asBranch(CHAIN, "2")), "2");
  assert.equal(editedStep(CHAIN, setSetting(CHAIN, "3", ["formula"], "new")), undefined);
  assert.equal(editedStep(CHAIN, move(CHAIN, new Map([["2", { x: 5, y: 5 }]]))), undefined);
});

test("a late answer reaches only the versions that have the edit, and spares a step that was changed since", () => {
  const rewritten = [node("3", ["2"], { settings: { formula: "[new]" } })];
  const third = (flow: typeof CHAIN) => withRewritten(flow, EDITED, "2", rewritten).nodes[2]?.settings;
  assert.deepEqual(third(move(EDITED, new Map())), { formula: "[new]" });
  assert.deepEqual(third(CHAIN), {});
  assert.deepEqual(third(asBranch(EDITED, "2")), {});
  assert.deepEqual(third(setSetting(EDITED, "3", ["formula"], "mine")), { formula: "mine" });
});
