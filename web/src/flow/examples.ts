import type { FlowDocument } from "../generated/types";
import { addFiles } from "../storage/files";
import { useWorkspace } from "../storage/workspace";
import { trackSave } from "./autosave";
import { assertAllowed } from "./limits";
import { startFlow } from "./manageFlows";
import { select } from "./store";

interface Example {
  flow: FlowDocument;
  files: Record<string, string>;
}

const loadExamples = async () => (await import("../generated/examples.json")).default as unknown as Example[];

/** Adds the examples' files that the flow reads. One that is there already stays, since the user may have changed it. */
export async function addExampleFiles(flow: FlowDocument): Promise<void> {
  const files = new Map((await loadExamples()).flatMap((example) => Object.entries(example.files)));
  const isRead = (path: string) => flow.nodes.some(({ settings }) => settings?.path === path);
  const absent = [...files].filter(([path]) => isRead(path) && !useWorkspace.getState().files.has(path));
  if (absent.length > 0) void trackSave(addFiles(absent.map(([path, text]) => ({ path, blob: new Blob([text]) }))));
}

/** Opens it as a new flow, at its last step. */
export async function openExampleFlow(flow: FlowDocument): Promise<void> {
  assertAllowed(flow.nodes.map(({ type }) => type));
  await addExampleFiles(flow);
  void trackSave(startFlow(flow));
  select(flow.nodes.at(-1)?.id as string);
}

export const openExample = async (number: number): Promise<void> =>
  openExampleFlow(((await loadExamples())[number] as Example).flow);
