import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { decodeFlow, encodeFlow } from "../src/flow/linkEncoding";
import { flowOf, node, seededRandom } from "./support";

const random = seededRandom(1);
// Random text compresses badly, so its encoding has every base64 character.
const noise = String.fromCharCode(...Array.from({ length: 2000 }, () => random(0x3000)));
const FLOW = { ...flowOf(node("1", [], { settings: { noise } })), name: "Größe 😀" };

test("a link is the flow's deflated JSON in base64url", async () => {
  const text = await encodeFlow(FLOW);
  assert.match(text, /^[\w-]+$/);
  assert.deepEqual(JSON.parse(inflateRawSync(Buffer.from(text, "base64url")).toString()), FLOW);
  assert.deepEqual(JSON.parse(await (await decodeFlow(text)).text()), FLOW);
});

test("a truncated or garbled link is reported as damaged", async () => {
  await assert.rejects(decodeFlow((await encodeFlow(FLOW)).slice(0, 400)), /is damaged/);
  await assert.rejects(decodeFlow("not base64!"), /is damaged/);
});

test("a link may inflate to 20 MB and no more", async () => {
  const inflatingTo = (size: number) => deflateRawSync(Buffer.alloc(size)).toString("base64url");
  assert.equal((await decodeFlow(inflatingTo(20 << 20))).size, 20 << 20);
  await assert.rejects(decodeFlow(inflatingTo((20 << 20) + 1)), /more than 20 MB/);
});
