import type { FlowDocument } from "../generated/types";
import { addFiles } from "../storage/files";
import { useWorkspace } from "../storage/workspace";
import { trackSave } from "./autosave";
import { assertAllowed } from "./limits";
import { startFlow } from "./manageFlows";
import { select } from "./store";

export async function openExample(number: number): Promise<void> {
  const examples = (await import("../generated/examples.json")).default;
  const { flow, files } = examples[number] as unknown as { flow: FlowDocument; files: Record<string, string> };
  assertAllowed(flow.nodes.map(({ type }) => type));
  // A file of that name may be one that the user has changed.
  const absent = Object.entries(files).filter(([path]) => !useWorkspace.getState().files.has(path));
  void trackSave(addFiles(absent.map(([path, text]) => ({ path, blob: new Blob([text]) }))));
  void trackSave(startFlow(flow));
  select(flow.nodes.at(-1)?.id as string);
}
