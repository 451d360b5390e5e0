/** Pure functions that tell which one step an edit was about, and that complete the edit afterwards. */
import type { FlowDocument, FlowNode } from "../generated/types";
import { portsOf } from "./document";

const byId = (flow: FlowDocument) => new Map(flow.nodes.map((node) => [node.id, node]));
const reads = (node: FlowNode | undefined, id: string) => node && portsOf(node).some((port) => port?.node === id);

/** The one step that an edit inserted, changed, removed or moved to a branch, if other steps read it before or after. */
export function editedStep(before: FlowDocument, after: FlowDocument): string | undefined {
  const [old, now] = [byId(before), byId(after)];
  const ids = [...new Set([...old.keys(), ...now.keys()])];
  const changed = ids.filter((id) => old.has(id) !== now.has(id) || old.get(id)?.settings !== now.get(id)?.settings);
  if (changed.length > 0) {
    const [id] = changed as [string];
    return changed.length === 1 && [...before.nodes, ...after.nodes].some((node) => reads(node, id)) ? id : undefined;
  }
  const bypasses = after.nodes.flatMap((node) =>
    portsOf(old.get(node.id) as FlowNode).flatMap((was, slot) => {
      const source = portsOf(node)[slot]?.node;
      return was && source !== undefined && reads(now.get(was.node), source) ? [was.node] : [];
    }),
  );
  return bypasses[0];
}

/** Whether a version of the flow still has the step as the edit that gave `edited` left it, wired in the same way. */
export function hasEdit(flow: FlowDocument, edited: FlowDocument, id: string): boolean {
  const [own, then] = [byId(flow), byId(edited)];
  return (
    own.has(id) === then.has(id) &&
    own.get(id)?.settings === then.get(id)?.settings &&
    edited.nodes.every((node) => !own.has(node.id) || reads(own.get(node.id), id) === reads(node, id))
  );
}

/** Gives a version of the flow that has the edit these rewritten steps, but for those that the user has changed since. */
export function withRewritten(flow: FlowDocument, edited: FlowDocument, id: string, steps: FlowNode[]): FlowDocument {
  if (steps.length === 0 || !hasEdit(flow, edited, id)) return flow;
  const [then, rewritten] = [byId(edited), new Map(steps.map((step) => [step.id, step]))];
  const nodes = flow.nodes.map((node) => {
    const step = rewritten.get(node.id);
    if (!step || node.settings !== then.get(node.id)?.settings) return node;
    return { ...node, settings: step.settings, ...(step.inactive && { inactive: step.inactive }) };
  });
  return { ...flow, nodes };
}
