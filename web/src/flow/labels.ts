/** What the page calls each step. No two steps of a flow have the same label. */
import type { FlowDocument, FlowNode } from "../generated/types";
import { specOf } from "./document";

export const typeTitle = (type: string): string => specOf(type)?.title ?? type;

const labelsByNodes = new WeakMap<FlowNode[], Map<string, string>>();

function distinctLabels(nodes: FlowNode[]): Map<string, string> {
  const wanted = (node: FlowNode) => node.name?.trim() || typeTitle(node.type);
  const [reserved, counts, labels] = [new Set(nodes.map(wanted)), new Map<string, number>(), new Map<string, string>()];
  // A name that the user gave goes before a title, so that it is shown as it was typed.
  for (const node of nodes.toSorted((a, b) => Number(!a.name?.trim()) - Number(!b.name?.trim()))) {
    const base = wanted(node);
    let count = (counts.get(base) ?? 0) + 1;
    while (count > 1 && reserved.has(`${base} ${count}`)) count++;
    counts.set(base, count);
    labels.set(node.id, count === 1 ? base : `${base} ${count}`);
  }
  return labels;
}

/**
 * The step's name, or else the title of its type. Like steps are numbered in the order in which they were added:
 * "Clean", "Clean 2". It is empty for an id that the flow lacks.
 */
export function stepLabel({ nodes }: Pick<FlowDocument, "nodes">, id: string | null | undefined): string {
  const labels = labelsByNodes.get(nodes) ?? distinctLabels(nodes);
  labelsByNodes.set(nodes, labels);
  return labels.get(id ?? "") ?? "";
}

/** The label and what the step does, such as "Clean 2: trim". `caption` is the engine's summary of its settings. */
export const describeStep = (flow: FlowDocument, node: FlowNode, caption?: string): string =>
  [stepLabel(flow, node.id), node.description || caption].filter(Boolean).join(": ");
