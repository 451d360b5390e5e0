import assert from "node:assert/strict";
import { test } from "node:test";
import { boundsOf, overlaps } from "../src/flow/boxes";
import { computationKey, MAIN, move, NODE_SIZE, nextId, remove, STEP, withPositions } from "../src/flow/document";
import { adoptedByFrames, blocksOf, cardsOf, withFolded, withGroup, withoutGroup } from "../src/flow/groups";
import { withStep } from "../src/flow/insertion";
import { tidyPositions } from "../src/flow/layout";
import { merge } from "../src/flow/merge";
import type { FlowDocument } from "../src/generated/types";
import { flowOf, node, seededRandom } from "./support";

const chain = (length: number) =>
  withPositions(flowOf(...Array.from({ length }, (_, at) => node(`${at + 1}`, at > 0 ? [`${at}`] : []))));
const GROUPED = withGroup(chain(6), ["2", "3", "4"], { id: "g", name: "Cleaning" });
const places = (flow: FlowDocument) => flow.nodes.map(({ position }) => position);
const members = (flow: FlowDocument) => flow.nodes.filter(({ group }) => group === "g").map(({ id }) => id);
const main = (id: string) => ({ node: id, output: MAIN });

function isClear(flow: FlowDocument): boolean {
  const apart = (boxes: ReturnType<typeof boundsOf>[]) =>
    boxes.every((a) => boxes.every((b) => a === b || !overlaps(a, b)));
  return apart(blocksOf(flow)) && apart([...cardsOf(flow).values()]);
}

test("the flow closes up behind a folded group, and is as before once it is unfolded", () => {
  assert.deepEqual(places(GROUPED), places(chain(6)));
  const folded = withFolded(GROUPED, "g", true);
  assert.deepEqual(
    ["1", "2", "4", "5", "6"].map((id) => cardsOf(folded).get(id)?.x),
    [0, 1, 1, 2, 3].map((column) => column * STEP.x),
  );
  assert.deepEqual(places(withFolded(folded, "g", false)), places(GROUPED));
  assert.deepEqual(places(withoutGroup(folded, "g")), places(GROUPED));
  assert.equal(computationKey(folded), computationKey(chain(6)));
});

test("a step that lands in a frame joins the group, and one after it does not", () => {
  const added = (flow: FlowDocument, after: string) => adoptedByFrames(withStep(flow, node("7"), main(after)), ["7"]);
  assert.deepEqual(members(added(GROUPED, "2")), ["2", "3", "4", "7"]);
  assert.deepEqual(members(added(GROUPED, "4")), ["2", "3", "4"]);
  for (const after of ["1", "4", "5", "6"]) {
    const flow = added(withFolded(GROUPED, "g", true), after);
    assert.deepEqual([members(flow), cardsOf(flow).get("7")?.y, isClear(flow)], [["2", "3", "4"], 0, true]);
  }
});

test("a step that leaves a group leaves its frame, and a group goes with its last step", () => {
  assert.ok(isClear(withGroup(GROUPED, ["3"], undefined)));
  assert.equal(remove(GROUPED, ["2", "3"]).groups?.length, 1);
  assert.equal(remove(GROUPED, ["2", "3", "4"]).groups, undefined);
  assert.equal(withoutGroup(GROUPED, "g").groups, undefined);
});

test("the groups that two tabs make are both kept", () => {
  const theirs = withGroup(chain(6), ["6"], { id: "h", name: "Saving" });
  const { flow, conflicts } = merge(chain(6), GROUPED, theirs);
  assert.deepEqual(flow.groups?.map(({ name }) => name).sort(), ["Cleaning", "Saving"]);
  assert.deepEqual([flow.nodes.map(({ group }) => group ?? "-").join(""), conflicts], ["-ggg-h", false]);
});

test("Tidy wraps a long flow into rows, and breaks no group", async () => {
  const flow = withGroup(chain(40), ["5", "6", "7", "8", "9", "10", "11"], { id: "g" });
  const tidied = move(flow, await tidyPositions(flow));
  const { width, height } = boundsOf(blocksOf(tidied));
  assert.ok(width <= 9 * STEP.x && height <= 9 * STEP.y, `${width} by ${height}`);
  assert.equal(boundsOf(members(tidied).flatMap((id) => cardsOf(tidied).get(id) ?? [])).height, NODE_SIZE.height);
});

test("after any grouping, folding and tidying, nothing overlaps", async () => {
  for (let seed = 0; seed < 40; seed++) {
    const random = seededRandom(seed);
    let flow = chain(1);
    for (let count = 1; count < 20; count++)
      flow = withStep(flow, node(nextId(flow)), main(`${random(count) + 1}`), random(3) === 0 ? "branch" : "flow");
    for (let count = 0; count < 12; count++) {
      const [id, free] = [`g${random(3)}`, flow.nodes.filter(({ group }) => !group)];
      const some = free.splice(random(free.length), 1 + random(3)).map((each) => each.id);
      const action = random(5);
      if (action < 2) flow = withGroup(withFolded(flow, id, false), some, { id });
      else if (action < 4) flow = withFolded(flow, id, action === 2);
      else flow = move(flow, await tidyPositions(flow));
      assert.ok(isClear(flow), `seed ${seed}, action ${count} (${action})`);
    }
  }
});
