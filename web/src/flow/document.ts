/** Edits to a flow document. Each gives a new one. */
import { FLOW_VERSION, NODE_SPECS } from "../generated/declarations";
import type { FlowDocument, FlowNode, NodeSpec, NodeState, Port, Position } from "../generated/types";

export const MAIN = "main";
export const NODE_SIZE = { width: 200, height: 68 };
export const STEP = { x: NODE_SIZE.width + 60, y: NODE_SIZE.height + 44 };

export const emptyFlow = (): FlowDocument => ({ format: "lite-flow", version: FLOW_VERSION, nodes: [] });

export const nodesAndNotes = (flow: FlowDocument) => [...flow.nodes, ...(flow.notes ?? [])];

export function specOf(kind: string): NodeSpec | undefined {
  return NODE_SPECS.find((spec) => spec.kind === kind);
}

export function portsOf(node: FlowNode): Array<Required<Port> | null> {
  return (node.inputs ?? []).map((input) =>
    typeof input === "string" ? { node: input, output: MAIN } : input && { output: MAIN, ...input },
  );
}

/** The engine knows the ports that follow from a node's settings. A variadic node offers one more input than it has. */
export function inputNames(node: FlowNode, state?: NodeState): string[] {
  const spec = specOf(node.type);
  const named = spec?.variadic ? state?.input_names : spec?.inputs;
  const length = named ? Math.max(named.length, portsOf(node).length) : portsOf(node).length + 1;
  return Array.from({ length }, (_, slot) => (named ?? spec?.inputs)?.[slot] ?? `input_${slot + 1}`);
}

export function outputNames(node: FlowNode, state?: NodeState): string[] {
  return state?.output_names.length ? state.output_names : (specOf(node.type)?.outputs ?? [MAIN]);
}

/** The input that a new node is joined by, if it should be. Those that are optional are passed over. */
export function firstSlot({ variadic, optional, inputs }: NodeSpec): number | undefined {
  const slot = optional ? inputs.length : 0;
  return variadic || slot < inputs.length ? slot : undefined;
}

export function changeNode(
  flow: FlowDocument,
  id: string,
  change: (node: FlowNode) => Partial<FlowNode>,
): FlowDocument {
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
  const numbers = nodesAndNotes(flow)
    .map(({ id }) => Number(id))
    .filter(Number.isSafeInteger);
  return String(Math.max(0, ...numbers) + 1);
}

/** With no position, the node goes to the right of its first input, or below the other sources. */
export function addNode(flow: FlowDocument, node: FlowNode): FlowDocument {
  const before = flow.nodes.find((other) => other.id === portsOf(node).find(Boolean)?.node)?.position;
  const position = node.position ?? freeSpot(flow, before ? { x: before.x + STEP.x, y: before.y } : { x: 0, y: 0 });
  return { ...flow, nodes: [...flow.nodes, { ...node, position }] };
}

/** Positions are optional in a flow file. */
export function withPositions(flow: FlowDocument): FlowDocument {
  return flow.nodes.every((node) => node.position) ? flow : flow.nodes.reduce(addNode, { ...flow, nodes: [] });
}

/** Nodes and notes alike. */
export function move(flow: FlowDocument, positions: Map<string, Position>): FlowDocument {
  function moved<Thing extends { id: string }>(thing: Thing): Thing {
    const to = positions.get(thing.id);
    return to ? { ...thing, position: { x: Math.round(to.x), y: Math.round(to.y) } } : thing;
  }
  return { ...flow, nodes: flow.nodes.map(moved), notes: flow.notes?.map(moved) };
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

/** What took the result of a node with one input takes that input instead. */
export function remove(flow: FlowDocument, ids: string[]): FlowDocument {
  function bridged(port: Required<Port>): Required<Port> | null {
    if (!ids.includes(port.node)) return port;
    const [only, other] = portsOf(flow.nodes.find(({ id }) => id === port.node) as FlowNode).filter(Boolean);
    return only && !other && port.output === MAIN ? bridged(only) : null;
  }
  const stays = ({ id }: { id: string }) => !ids.includes(id);
  let rest: FlowDocument = { ...flow, nodes: flow.nodes.filter(stays), notes: flow.notes?.filter(stays) };
  for (const node of rest.nodes) {
    for (const [slot, port] of portsOf(node).entries()) {
      if (port && ids.includes(port.node)) rest = connect(rest, node.id, slot, bridged(port));
    }
  }
  return rest;
}

/** Puts a node between the two ends of the wire that enters `target` at `slot`. */
export function insertBefore(flow: FlowDocument, id: string, target: string, slot: number): FlowDocument {
  const find = (wanted: string) => flow.nodes.find((node) => node.id === wanted) as FlowNode;
  const [spec, source] = [specOf(find(id).type), portsOf(find(target))[slot]];
  const own = spec && firstSlot(spec);
  if (own === undefined || !source) return flow;
  return connect(connect(flow, id, own, source), target, slot, { node: id, output: MAIN });
}

/** The node, and all that it takes rows from. */
export function upstream(flow: FlowDocument, id: string): Set<string> {
  const nodes = new Map(flow.nodes.map((node) => [node.id, node]));
  const reached = new Set([id]);
  for (const each of reached) {
    for (const port of portsOf(nodes.get(each) as FlowNode)) if (port) reached.add(port.node);
  }
  return reached;
}

/** If so, connecting `id` to `source` would close a circle. */
export const isFedBy = (flow: FlowDocument, id: string, source: string): boolean => upstream(flow, id).has(source);

/** A number is a position in a list. */
type Path = Array<string | number>;

function withValue(target: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const removes = value === undefined && rest.length === 0;
  if (Array.isArray(target) || typeof key === "number") {
    // A choice may be clicked just after its item was removed.
    if (!Array.isArray(target) || typeof key !== "number" || key >= target.length) return target;
    return removes ? target.toSpliced(key, 1) : target.with(key, withValue(target[key], rest, value));
  }
  const entries = new Map(Object.entries(target ?? {}));
  if (removes) entries.delete(key);
  else entries.set(key, withValue(entries.get(key), rest, value));
  return Object.fromEntries(entries);
}

/** A value of undefined restores the default, or removes an item from its list. */
export function setSetting(flow: FlowDocument, id: string, path: Path, value: unknown): FlowDocument {
  return changeNode(flow, id, (node) => ({ settings: withValue(node.settings, path, value) as FlowNode["settings"] }));
}

/** Equal for two flows that compute the same, wherever their nodes stand and whatever they remember. */
export function meaningOf(flow: FlowDocument): string {
  const nodes = flow.nodes.map(({ id, type, inputs, cache, settings = {} }) => {
    const remembered = specOf(type)?.fields.filter((field) => field.editor === "hidden");
    return [
      id,
      type,
      inputs,
      cache,
      Object.entries(settings).filter(([key]) => !remembered?.some((field) => field.key === key)),
    ];
  });
  return JSON.stringify([flow.parameters, nodes]);
}

export function codeIn(flow: FlowDocument): string[] {
  return flow.nodes.flatMap(({ type, settings }) =>
    type === "code" && typeof settings?.code === "string" ? [settings.code] : [],
  );
}

/** A name is not to be taken for a parameter. */
export const escapeParameters = (text: string): string => text.replaceAll(/\$(?=\{[A-Za-z_]\w*\})/g, "$$$$");
