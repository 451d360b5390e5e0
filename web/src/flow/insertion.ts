/** Pure functions that put a step into a flow, between an output and the steps that read it. */
import type { FlowDocument, FlowNode, Port, Position } from "../generated/types";
import {
  addNode,
  connect,
  firstSlot,
  freeSpot,
  MAIN,
  move,
  nodesAndNotes,
  portsOf,
  STEP,
  shownPositions,
  specOf,
} from "./document";

/** Before every step that reads the output, before only one of them, or on a new branch that changes none. */
export type Where = "flow" | "branch" | { before: string };

const isSamePort = (a: Required<Port> | null, b: Required<Port>) => a?.node === b.node && a.output === b.output;

/** An output step writes or shows its rows, and changes nothing for later steps. */
export const isOutputStep = (type: string): boolean => specOf(type)?.group === "Output";

export function readersOf(flow: FlowDocument, port: Required<Port>): FlowNode[] {
  return flow.nodes.filter((node) => portsOf(node).some((each) => isSamePort(each, port)));
}

/** The main output, as against rejects and the like, that the first output step reads. Explore is the last resort. */
export function mainResult({ nodes }: FlowDocument): Required<Port> | undefined {
  const ends = nodes.filter((node) => isOutputStep(node.type) && portsOf(node)[0]?.output === MAIN);
  const end = ends.find(({ type }) => type !== "explore") ?? ends[0];
  return (end && portsOf(end)[0]) ?? undefined;
}

/**
 * The output that a step added after `after` reads, and the steps that then read the new one. Nothing would read a step
 * that follows a final output step, so it goes just before that step.
 */
export function gapAfter(
  flow: FlowDocument,
  after: Required<Port>,
  where: Where = "flow",
): { source: Required<Port>; readers: FlowNode[] } {
  const readers = where === "branch" ? [] : readersOf(flow, after);
  if (typeof where === "object") return { source: after, readers: readers.filter(({ id }) => id === where.before) };
  const last = flow.nodes.find(({ id }) => id === after.node);
  const input = last && portsOf(last)[0];
  return where === "flow" && readers.length === 0 && input && isOutputStep(last.type)
    ? { source: input, readers: [last] }
    : { source: after, readers };
}

function rewire(flow: FlowDocument, readers: FlowNode[], from: Required<Port>, to: Required<Port>): FlowDocument {
  const slots = readers.flatMap((reader) =>
    portsOf(reader).flatMap((port, slot) => (isSamePort(port, from) ? [{ id: reader.id, slot }] : [])),
  );
  return slots.reduce((changed, { id, slot }) => connect(changed, id, slot, to), flow);
}

/** Moves everything from the nearest reader onwards to the right, so that the layout keeps its shape. */
function makeRoom(flow: FlowDocument, source: Position, readers: FlowNode[], node: FlowNode): [FlowDocument, Position] {
  const shown = shownPositions(flow);
  const ahead = readers.flatMap(({ id }) => shown.get(id) ?? []).filter(({ x }) => x > source.x);
  const nearest = Math.min(...ahead.map(({ x }) => x));
  const shift = Math.max(0, source.x + 2 * STEP.x - nearest);
  const moved = nodesAndNotes(flow).flatMap(({ id, position }) =>
    position && (shown.get(id) as Position).x >= nearest
      ? [[id, { x: position.x + shift, y: position.y }] as const]
      : [],
  );
  const roomy = move(flow, new Map(moved));
  // A reader with other inputs is often level with one of those, so the step stays in its source's row.
  const follows = readers.length === 1 && readers[0]?.inputs?.length === 1 ? ahead[0] : undefined;
  return [roomy, freeSpot(roomy, { x: source.x + STEP.x, y: (follows ?? source).y }, node)];
}

/** Adds a step that reads `after`. An output step always goes on a branch, and a step without inputs stands alone. */
export function withStep(flow: FlowDocument, node: FlowNode, after: Required<Port>, where?: Where): FlowDocument {
  const spec = specOf(node.type);
  const slot = spec && firstSlot(spec);
  if (slot === undefined) return addNode(flow, { ...node, inputs: [] });
  const { source, readers } = gapAfter(flow, after, isOutputStep(node.type) ? "branch" : where);
  const inputs = [...Array<null>(slot).fill(null), source.output === MAIN ? source.node : source];
  const origin = shownPositions(flow).get(source.node);
  const [roomy, position] = origin && readers.length > 0 ? makeRoom(flow, origin, readers, node) : [flow, undefined];
  const added = addNode(roomy, { ...node, inputs, position: node.position ?? position });
  return rewire(added, readers, source, { node: node.id, output: MAIN });
}

/** Takes a step out of the flow's path. It keeps its inputs, and the steps that read it read its first input again. */
export function asBranch(flow: FlowDocument, id: string): FlowDocument {
  const node = flow.nodes.find((each) => each.id === id);
  const [own, input] = [{ node: id, output: MAIN }, node && portsOf(node).find(Boolean)];
  if (!node?.position || !input) return flow;
  const below = freeSpot(flow, { x: node.position.x, y: node.position.y + STEP.y }, node);
  return move(rewire(flow, readersOf(flow, own), own, input), new Map([[id, below]]));
}
