/** The flow as a file. */
import { engine } from "../engine/engine";
import { EngineError } from "../engine/errors";
import type { FlowDocument } from "../generated/types";
import { showError } from "../ui/toasts";
import { download, pickFiles } from "../ui/transfer";
import { withPositions } from "./document";
import { edit, useFlow } from "./store";

/** Takes the place of the open flow if the engine accepts it. Undo brings the old one back. */
export async function loadFlow(flow: unknown): Promise<void> {
  await engine.call("validate", { flow: flow ?? null });
  edit(() => withPositions(flow as FlowDocument));
}

export async function importFlow(): Promise<void> {
  const [file] = await pickFiles("one");
  if (!file) return;
  try {
    await loadFlow(JSON.parse(await file.text()));
  } catch (error) {
    showError(error instanceof SyntaxError ? EngineError.of("flow", `${file.name} is not a flow file.`) : error);
  }
}

export function exportFlow(): void {
  const { flow } = useFlow.getState();
  download(`${flow.name || "flow"}.lite.json`, new Blob([JSON.stringify(flow, null, 2)]));
}
