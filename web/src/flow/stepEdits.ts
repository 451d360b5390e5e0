/** Pure functions that tell which one step an edit was about, and that complete the edit afterwards. */
import type { FlowDocument, FlowNode } from "../generated/types";
import { chosenSettings, portsOf } from "./document";
import { isSame } from "./merge";

const byId = (flow: FlowDocument) => new Map(flow.nodes.map((node) => [node.id, node]));
const reads = (node: FlowNode | undefined, id: string) => node && portsOf(node).some((port) => port?.node === id);

/** What a step learns is saved in its settings at any moment, and does not count as a change. */
export function hasSameSettings(a: FlowNode | undefined, b: FlowNode | undefined): boolean {
  if (!a || !b) return a === b;
  return (
    a.settings === b.settings || isSame(Object.fromEntries(chosenSettings(a)), Object.fromEntries(chosenSettings(b)))
  );
}

/** The one step that an edit inserted, changed, removed or moved to a branch, if its columns' names matter. */
export function editedStep(before: FlowDocument, after: FlowDocument): string | undefined {
  const [old, now] = [byId(before), byId(after)];
  const ids = [...new Set([...old.keys(), ...now.keys()])];
  const changed = ids.filter((id) => !hasSameSettings(old.get(id), now.get(id)));
  if (changed.length > 0) {
    const [id] = changed as [string];
    const isNamed = now.get(id)?.formats || [...before.nodes, ...after.nodes].some((node) => reads(node, id));
    return changed.length === 1 && isNamed ? id : undefined;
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
    hasSameSettings(own.get(id), then.get(id)) &&
    edited.nodes.every((node) => !own.has(node.id) || reads(own.get(node.id), id) === reads(node, id))
  );
}

/** Gives a version of the flow that has the edit these rewritten steps, but for those that the user has changed since. */
export function withRewritten(flow: FlowDocument, edited: FlowDocument, id: string, steps: FlowNode[]): FlowDocument {
  if (steps.length === 0 || !hasEdit(flow, edited, id)) return flow;
  const [then, rewritten] = [byId(edited), new Map(steps.map((step) => [step.id, step]))];
  const nodes = flow.nodes.map((node) => {
    const step = rewritten.get(node.id);
    if (!step || !hasSameSettings(node, then.get(node.id))) return node;
    return { ...node, settings: step.settings, ...(step.inactive && { inactive: step.inactive }) };
  });
  return { ...flow, nodes };
}

/** Likewise for the display formats of steps, by their ids. */
export function withRenamedFormats(
  flow: FlowDocument,
  edited: FlowDocument,
  id: string,
  formats: Map<string, FlowNode["formats"]>,
): FlowDocument {
  if (formats.size === 0 || !hasEdit(flow, edited, id)) return flow;
  const then = byId(edited);
  const isRenamed = (node: FlowNode) => formats.has(node.id) && isSame(node.formats, then.get(node.id)?.formats);
  const nodes = flow.nodes.map((node) => (isRenamed(node) ? { ...node, formats: formats.get(node.id) } : node));
  return { ...flow, nodes };
}
