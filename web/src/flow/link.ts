/** A flow in the fragment of a URL, which a browser sends to no server. */

import type { FlowDocument } from "../generated/types";
import { showText } from "../ui/TextPanel";
import { showError } from "../ui/toasts";
import { importFlow } from "./flowFile";
import { decodeFlow, encodeFlow } from "./linkEncoding";
import { bundleSubflows } from "./subflows";

const FRAGMENT_PREFIX = "#flow=";

export async function showLink(flow: FlowDocument): Promise<void> {
  const text = location.href.split("#")[0] + FRAGMENT_PREFIX + (await encodeFlow(await bundleSubflows(flow)));
  showText({
    label: "Link to this flow",
    help: "It holds the steps, the subflows and the cells of Manual input, but no file or table.",
    text,
  });
}

/** Opens a linked flow as a new flow, and removes it from the URL so that a reload does not make a second copy. */
export function openLinks(): void {
  async function open() {
    if (!location.hash.startsWith(FRAGMENT_PREFIX)) return;
    await importFlow("Shared flow", await decodeFlow(location.hash.slice(FRAGMENT_PREFIX.length)));
    history.replaceState(null, "", location.href.split("#")[0]);
  }
  addEventListener("hashchange", () => open().catch(showError));
  open().catch(showError);
}
