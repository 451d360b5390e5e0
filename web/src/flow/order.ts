import type { FlowDocument, FlowNode } from "../generated/types";
import { portsOf } from "./document";

/** The steps in the order that one would read them: each after its inputs, and each branch in one piece. */
export function inReadingOrder({ nodes }: FlowDocument): FlowNode[] {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const read = new Set(nodes.flatMap((node) => portsOf(node).map((port) => port?.node)));
  const [visited, ordered] = [new Set<FlowNode>(), [] as FlowNode[]];
  function visit(node: FlowNode | undefined) {
    if (!node || visited.has(node)) return;
    visited.add(node);
    for (const port of portsOf(node)) if (port) visit(byId.get(port.node));
    ordered.push(node);
  }
  // Starting from the last steps puts a source just before the step that first needs it.
  for (const node of [...nodes.filter(({ id }) => !read.has(id)), ...nodes]) visit(node);
  return ordered;
}
