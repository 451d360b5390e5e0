/** Encodes a flow as text for a URL: its JSON, deflated, in base64url. */

import { EngineError } from "../base/errors";
import { fromBase64, toBase64 } from "../base/packed";
import type { FlowDocument } from "../generated/types";

const MAX_BYTES = 20 << 20;

export async function encodeFlow(flow: FlowDocument): Promise<string> {
  const compressed = new Blob([JSON.stringify(flow)]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  const base64 = await toBase64(await new Response(compressed).blob());
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Returns the flow's JSON. It stops at a size limit, because a short link can inflate to a huge text. */
export async function decodeFlow(text: string): Promise<Blob> {
  let size = 0;
  const limited = new TransformStream<Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new RangeError();
      controller.enqueue(chunk);
    },
  });
  try {
    const bytes = fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
    return await new Response(
      new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw")).pipeThrough(limited),
    ).blob();
  } catch {
    const cause =
      size > MAX_BYTES
        ? "holds more than 20 MB, which is the limit"
        : "is damaged, perhaps cut short by a mail program";
    throw EngineError.of("flow", `This link ${cause}. Ask for the flow as a file.`);
  }
}
