/** Edits to a flow document. Each gives a new one. */
import { FLOW_VERSION, NODE_SPECS } from "../generated/declarations";
import type { FlowDocument, FlowNode, NodeSpec, Port, Position } from "../generated/types";

export const MAIN = "main";
export const NODE_SIZE = { width: 184, height: 60 };
const STEP = { x: NODE_SIZE.width + 48, y: NODE_SIZE.height + 36 };

export const emptyFlow = (): FlowDocument => ({ format: "lite-flow", version: FLOW_VERSION, nodes: [] });

export function specOf(kind: string): NodeSpec | undefined {
  return NODE_SPECS.find((spec) => spec.kind === kind);
}

export function portsOf(node: FlowNode): Array<Required<Port> | null> {
  return (node.inputs ?? []).map((input) =>
    typeof input === "string" ? { node: input, output: MAIN } : input && { output: MAIN, ...input },
  );
}

/** A variadic node always offers one more input than it has. */
export function inputNames(node: FlowNode): string[] {
  const spec = specOf(node.type);
  if (spec && !spec.variadic) return spec.inputs;
  return Array.from({ length: portsOf(node).length + 1 }, (_, index) => `input_${index + 1}`);
}

function changeNode(flow: FlowDocument, id: string, change: (node: FlowNode) => Partial<FlowNode>): FlowDocument {
  return { ...flow, nodes: flow.nodes.map((node) => (node.id === id ? { ...node, ...change(node) } : node)) };
}

function freeSpot(flow: FlowDocument, wanted: Position): Position {
  const taken = (at: Position) =>
    flow.nodes.some(
      ({ position }) =>
        position && Math.abs(position.x - at.x) < NODE_SIZE.width && Math.abs(position.y - at.y) < STEP.y,
    );
  const spot = { ...wanted };
  while (taken(spot)) spot.y += STEP.y;
  return spot;
}

export function nextId(flow: FlowDocument): string {
  const numbers = flow.nodes.map((node) => Number(node.id)).filter(Number.isSafeInteger);
  return String(Math.max(0, ...numbers) + 1);
}

/** With no position, the node goes to the right of its first input, or below the other sources. */
export function addNode(flow: FlowDocument, node: FlowNode): FlowDocument {
  const before = flow.nodes.find((other) => other.id === portsOf(node)[0]?.node)?.position;
  const position = node.position ?? freeSpot(flow, before ? { x: before.x + STEP.x, y: before.y } : { x: 0, y: 0 });
  return { ...flow, nodes: [...flow.nodes, { ...node, position }] };
}

/** Positions are optional in a flow file. */
export function withPositions(flow: FlowDocument): FlowDocument {
  return flow.nodes.reduce(addNode, { ...flow, nodes: [] });
}

export function moveNode(flow: FlowDocument, id: string, position: Position): FlowDocument {
  return changeNode(flow, id, () => ({ position: { x: Math.round(position.x), y: Math.round(position.y) } }));
}

export function connect(flow: FlowDocument, id: string, slot: number, port: Required<Port> | null): FlowDocument {
  return changeNode(flow, id, (node) => {
    const inputs = Array.from(
      { length: Math.max(slot + 1, node.inputs?.length ?? 0) },
      (_, at) => node.inputs?.[at] ?? null,
    );
    inputs[slot] = port?.output === MAIN ? port.node : port;
    while (inputs.at(-1) === null) inputs.pop();
    return { inputs };
  });
}

export function removeNode(flow: FlowDocument, id: string): FlowDocument {
  let rest = { ...flow, nodes: flow.nodes.filter((node) => node.id !== id) };
  for (const node of rest.nodes) {
    for (const [slot, port] of portsOf(node).entries()) {
      if (port?.node === id) rest = connect(rest, node.id, slot, null);
    }
  }
  return rest;
}

/** Whether `id` is `source`, or takes its rows from it: connecting it to `source` would then close a circle. */
export function isFedBy(flow: FlowDocument, id: string, source: string): boolean {
  const nodes = new Map(flow.nodes.map((node) => [node.id, node]));
  const reached = new Set([id]);
  for (const each of reached) {
    for (const port of portsOf(nodes.get(each) as FlowNode)) if (port) reached.add(port.node);
  }
  return reached.has(source);
}

function withValue(target: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const entries = new Map(Object.entries(target ?? {}));
  if (value === undefined && rest.length === 0) entries.delete(key);
  else entries.set(key, withValue(entries.get(key), rest, value));
  return Object.fromEntries(entries);
}

/** A value of undefined restores the default. */
export function setSetting(flow: FlowDocument, id: string, path: string[], value: unknown): FlowDocument {
  return changeNode(flow, id, (node) => ({ settings: withValue(node.settings, path, value) as FlowNode["settings"] }));
}

/** Equal for two flows that compute the same, wherever their nodes stand and whatever they remember. */
export function meaningOf(flow: FlowDocument): string {
  const nodes = flow.nodes.map(({ id, type, inputs, settings = {} }) => {
    const remembered = specOf(type)?.fields.filter((field) => field.editor === "hidden");
    return [
      id,
      type,
      inputs,
      Object.entries(settings).filter(([key]) => !remembered?.some((field) => field.key === key)),
    ];
  });
  return JSON.stringify([flow.parameters, nodes]);
}
