/** A flow in the fragment of a URL, which a browser sends to no server. */

import { EngineError } from "../base/errors";
import { fromBase64 } from "../base/packed";
import type { FlowDocument } from "../generated/types";
import { showText } from "../ui/TextPanel";
import { showError } from "../ui/toasts";
import { importFlow } from "./flowFile";
import { bundled } from "./subflows";

const MARK = "#flow=";
const MOST_BYTES = 20 << 20;

export async function showLink(flow: FlowDocument): Promise<void> {
  const packed = new Blob([JSON.stringify(await bundled(flow))])
    .stream()
    .pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const text =
    location.href.split("#")[0] + MARK + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  showText({
    label: "Link to this flow",
    help: "It holds the steps, the subflows and the cells of Manual input, but no file or table.",
    text,
  });
}

async function unpacked(text: string): Promise<Blob> {
  let size = 0;
  const limited = new TransformStream<Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new RangeError();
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
      size > MOST_BYTES
        ? "holds more than 20 MB, which is the limit"
        : "is damaged, perhaps cut short by a mail program";
    throw EngineError.of("flow", `This link ${cause}. Ask for the flow as a file.`);
  }
}

/** Each opens as a new flow, and leaves the address so that a reload makes no second copy. */
export function openLinks(): void {
  async function open() {
    if (!location.hash.startsWith(MARK)) return;
    await importFlow("Shared flow", await unpacked(location.hash.slice(MARK.length)));
    history.replaceState(null, "", location.href.split("#")[0]);
  }
  addEventListener("hashchange", () => open().catch(showError));
  open().catch(showError);
}
