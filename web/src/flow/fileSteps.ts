/** The steps that name a stored file or folder. */

import type { FlowDocument, FlowNode } from "../generated/types";
import { isWithin } from "../storage/files";
import { tracked } from "./autosave";
import { escapeParameters, setSetting, specOf } from "./document";
import { savedFlow } from "./library";
import { saveFlow } from "./saving";
import { goTo } from "./screen";
import { createNode, select, useFlow } from "./store";

/** The settings that name it, or a path within it. */
function keysNaming({ type, settings = {} }: FlowNode, root: string): string[] {
  return (specOf(type)?.fields ?? [])
    .filter(({ editor }) => editor === "file" || editor === "flow")
    .map(({ key }) => key)
    .filter((key) => typeof settings[key] === "string" && isWithin(settings[key], escapeParameters(root)));
}

/** In the open flow. */
export function stepsNaming(root: string): string[] {
  return useFlow
    .getState()
    .flow.nodes.filter((node) => keysNaming(node, root).length > 0)
    .map(({ id }) => id);
}

/** Selects the step that reads this file or folder, or adds one. Gives the steps that were added. */
export function showFile(root: string): string[] {
  goTo("Flow");
  const [reader] = stepsNaming(root);
  if (reader) select(reader);
  return reader ? [] : [createNode("read", { settings: { path: escapeParameters(root) } })];
}

/** Follows a file that has moved. The history follows too, or Undo would lead to a name that is gone. */
export function rewire(flowId: string, steps: string[], from: string, to: string): void {
  function rewired(flow: FlowDocument): FlowDocument {
    let changed = flow;
    for (const node of flow.nodes.filter(({ id }) => steps.includes(id))) {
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
    useFlow.setState({ flow: rewired(flow), past: past.map(rewired), future: future.map(rewired), isTouched: true });
  } else if (saved) {
    void tracked(saveFlow(flowId, rewired(saved.flow)));
  }
}
