/** The flow as a file. */
import { engine } from "../engine/engine";
import type { FlowDocument, OpenedFlow } from "../generated/types";
import { showError } from "../ui/toasts";
import { download, pickFiles } from "../ui/transfer";
import { withPositions } from "./document";
import { edit, useFlow } from "./store";

/** Takes the place of the open flow if the engine accepts it. Undo brings the old one back. */
export async function loadFlow(name: string, text: string): Promise<OpenedFlow> {
  const { value } = await engine.call("open", { name, text });
  edit(() => withPositions(value.flow as FlowDocument));
  return value;
}

export async function importFlow(): Promise<void> {
  const [file] = await pickFiles("one");
  if (file) await loadFlow(file.name, await file.text()).catch(showError);
}

export function exportFlow(): void {
  const { flow } = useFlow.getState();
  download(`${flow.name || "flow"}.lite.json`, new Blob([JSON.stringify(flow, null, 2)]));
}
