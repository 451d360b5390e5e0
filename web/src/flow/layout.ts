/** Automatic layout of the canvas. */
import type { FlowDocument, Position } from "../generated/types";
import { heightOf, move, NODE_SIZE, portsOf, STEP } from "./document";

/** Lays the nodes out from left to right, with few crossing edges. Notes go in a row above them. */
export async function tidyPositions({ nodes, notes = [] }: FlowDocument): Promise<Map<string, Position>> {
  const { Graph, layout } = await import("@dagrejs/dagre");
  const graph = new Graph().setGraph({
    rankdir: "LR",
    ranksep: STEP.x - NODE_SIZE.width,
    nodesep: STEP.y - NODE_SIZE.height,
  });
  // The layout centres each box. A tall card grows only downwards, so its box must allow for that on both sides.
  for (const node of nodes) graph.setNode(node.id, { ...NODE_SIZE, height: 2 * heightOf(node) - NODE_SIZE.height });
  for (const node of nodes) for (const port of portsOf(node)) if (port) graph.setEdge(port.node, node.id, {});
  layout(graph);
  const positions = new Map<string, Position>(nodes.map(({ id }) => [id, graph.node(id)]));
  for (const [index, { id }] of notes.entries())
    positions.set(id, { x: NODE_SIZE.width / 2 + index * STEP.x, y: -STEP.y });
  return positions;
}

/** Flowfile's nodes are smaller than ours, and a flow made by a script has them all in one place. */
export async function withoutOverlaps(flow: FlowDocument): Promise<FlowDocument> {
  const places = flow.nodes.flatMap(({ position }) => position ?? []);
  const overlap = (a: Position, b: Position) =>
    a !== b && Math.abs(a.x - b.x) < NODE_SIZE.width && Math.abs(a.y - b.y) < NODE_SIZE.height;
  return places.some((a) => places.some((b) => overlap(a, b))) ? move(flow, await tidyPositions(flow)) : flow;
}
