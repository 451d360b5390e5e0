/** Finds and updates the steps that refer to a stored file or folder. */

import type { FlowDocument, FlowNode } from "../generated/types";
import { isWithin } from "../storage/files";
import { trackSave } from "./autosave";
import { escapeParameters, setSetting, specOf } from "./document";
import { savedFlow } from "./library";
import { lockedSteps } from "./limits";
import { saveFlow } from "./saving";
import { goTo } from "./screen";
import { createNode, select, useFlow } from "./store";

/** The keys of the settings that refer to `root` or to a path inside it. */
function keysNaming({ type, settings = {} }: FlowNode, root: string): string[] {
  return (specOf(type)?.fields ?? [])
    .filter(({ editor }) => editor === "file" || editor === "flow")
    .map(({ key }) => key)
    .filter((key) => typeof settings[key] === "string" && isWithin(settings[key], escapeParameters(root)));
}

/** The ids of the steps that refer to `root`. */
export function stepsNaming(root: string, { nodes } = useFlow.getState().flow): string[] {
  return nodes.filter((node) => keysNaming(node, root).length > 0).map(({ id }) => id);
}

/** Adds a step that reads this file or folder, and returns its id. */
export function addReader(root: string): string {
  goTo("Flow");
  return createNode("read", { settings: { path: escapeParameters(root) } });
}

/** Selects the step that reads this file or folder, or adds one. Returns the ids of the steps that were added. */
export function showFile(root: string): string[] {
  goTo("Flow");
  const [reader] = stepsNaming(root);
  if (reader) select(reader);
  return reader ? [] : [addReader(root)];
}

/**
 * Updates steps after a file has moved. The undo history is updated too, or Undo would restore a path that no longer
 * exists.
 */
export function rewire(flowId: string, steps: string[], from: string, to: string): void {
  function withNewPath(flow: FlowDocument): FlowDocument {
    let changed = flow;
    for (const node of flow.nodes.filter(({ id }) => steps.includes(id) && !lockedSteps().has(id))) {
      for (const key of keysNaming(node, from)) {
        const within = String(node.settings?.[key]).slice(escapeParameters(from).length);
        changed = setSetting(changed, node.id, [key], escapeParameters(to) + within);
      }
    }
    return changed;
  }
  const [{ id, flow, past, future }, saved] = [useFlow.getState(), savedFlow(flowId)];
  if (steps.length === 0) return;
  if (id === flowId) {
    useFlow.setState({
      flow: withNewPath(flow),
      past: past.map(withNewPath),
      future: future.map(withNewPath),
      isTouched: true,
    });
  } else if (saved) {
    void trackSave(saveFlow(flowId, withNewPath(saved.flow)));
  }
}
