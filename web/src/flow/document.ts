/** Pure functions that query and edit a flow document. An edit returns a new document. */
import { FLOW_VERSION, NODE_SPECS } from "../generated/declarations";
import type {
  DisplayFormat,
  FlowDocument,
  FlowNode,
  Group,
  NodeSpec,
  NodeState,
  Port,
  Position,
} from "../generated/types";
import { type Box, boundsOf, GAP } from "./boxes";

export const MAIN = "main";
export const NODE_SIZE = { width: 200, height: 68 };
export const STEP = { x: NODE_SIZE.width + GAP.x, y: NODE_SIZE.height + GAP.y };

/** The distance between a card's ports. */
export const PORT_PX = 19;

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

/** The input slot through which a new node is connected, if it has one. An optional input is skipped, unless it is a table to reshape. */
export function firstSlot({ variadic, optional, inputs, group }: NodeSpec): number | undefined {
  const slot = optional && group !== "Reshape" ? inputs.length : 0;
  return variadic || slot < inputs.length ? slot : undefined;
}

export function changeNode(
  flow: FlowDocument,
  id: string,
  change: (node: FlowNode) => Partial<FlowNode>,
): FlowDocument {
  return { ...flow, nodes: flow.nodes.map((node) => (node.id === id ? { ...node, ...change(node) } : node)) };
}

/** A card grows downwards from its main output, to hold the others. */
export const cardHeight = (ports: number): number =>
  Math.max(NODE_SIZE.height, NODE_SIZE.height / 2 + (ports - 1) * PORT_PX + 14);

export const heightOf = (node: FlowNode): number => cardHeight(outputNames(node).length);

export const cardBox = (node: FlowNode): Box => ({
  ...(node.position ?? { x: 0, y: 0 }),
  width: NODE_SIZE.width,
  height: heightOf(node),
});

/** The groups that have steps, each with its steps. */
export function membersOf({ nodes, groups = [] }: FlowDocument): Map<Group, FlowNode[]> {
  const all = groups.map((group) => [group, nodes.filter((node) => node.group === group.id)] as const);
  return new Map(all.filter(([, members]) => members.length > 0));
}

export function withoutEmptyGroups(flow: FlowDocument): FlowDocument {
  const groups = [...membersOf(flow).keys()];
  return { ...flow, groups: groups.length > 0 ? groups : undefined };
}

/** Where each node and note is drawn. The steps of a folded group are all at its card. */
export function shownPositions(flow: FlowDocument): Map<string, Position> {
  const shown = new Map(nodesAndNotes(flow).flatMap(({ id, position }) => (position ? [[id, position]] : [])));
  for (const [{ folded }, members] of membersOf(flow)) {
    const { x, y } = boundsOf(members.map(cardBox));
    if (folded) for (const { id } of members) shown.set(id, { x, y });
  }
  return shown;
}

/** The wanted position, or the first one below it that no node covers. */
export function freeSpot(flow: FlowDocument, wanted: Position, placed: FlowNode): Position {
  const shown = shownPositions(flow);
  const isOccupied = (candidate: Position) =>
    flow.nodes.some((node) => {
      const position = shown.get(node.id);
      return (
        position &&
        Math.abs(position.x - candidate.x) < NODE_SIZE.width &&
        candidate.y - position.y < Math.max(STEP.y, heightOf(node)) &&
        position.y - candidate.y < Math.max(STEP.y, heightOf(placed))
      );
    });
  const spot = { ...wanted };
  while (isOccupied(spot)) spot.y += STEP.y;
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
  const before = shownPositions(flow).get(portsOf(node).find(Boolean)?.node ?? "");
  const position =
    node.position ?? freeSpot(flow, before ? { x: before.x + STEP.x, y: before.y } : { x: 0, y: 0 }, node);
  return { ...flow, nodes: [...flow.nodes, { ...node, position }] };
}

/** Positions are optional in a flow file. */
export function withPositions(flow: FlowDocument): FlowDocument {
  return flow.nodes.every((node) => node.position) ? flow : flow.nodes.reduce(addNode, { ...flow, nodes: [] });
}

/** Moves nodes and notes. */
export function move(flow: FlowDocument, positions: Map<string, Position>): FlowDocument {
  function moveItem<Item extends { id: string }>(item: Item): Item {
    const to = positions.get(item.id);
    return to ? { ...item, position: { x: Math.round(to.x), y: Math.round(to.y) } } : item;
  }
  return { ...flow, nodes: flow.nodes.map(moveItem), notes: flow.notes?.map(moveItem) };
}

export function connect(flow: FlowDocument, id: string, slot: number, port: Required<Port> | null): FlowDocument {
  return changeNode(flow, id, (node) => {
    const inputs = Array.from(
      { length: Math.max(slot + 1, node.inputs?.length ?? 0) },
      (_, candidate) => node.inputs?.[candidate] ?? null,
    );
    inputs[slot] = port?.output === MAIN ? port.node : port;
    while (inputs.at(-1) === null) inputs.pop();
    return { inputs };
  });
}

/**
 * Removes nodes and notes. If a removed node had one input, the nodes that read its main output read that input
 * instead, and take over its display formats.
 */
export function remove(flow: FlowDocument, ids: string[]): FlowDocument {
  function bypassRemoved(port: Required<Port>): Required<Port> | null {
    if (!ids.includes(port.node)) return port;
    const [only, other] = portsOf(flow.nodes.find(({ id }) => id === port.node) as FlowNode).filter(Boolean);
    return only && !other && port.output === MAIN ? bypassRemoved(only) : null;
  }
  function formatsOfRemoved(port: Port | null | undefined): FlowNode["formats"] {
    const node = flow.nodes.find(({ id }) => id === port?.node && ids.includes(id));
    return node && { ...formatsOfRemoved(portsOf(node).find(Boolean)), ...node.formats };
  }
  const isKept = ({ id }: { id: string }) => !ids.includes(id);
  let rest: FlowDocument = { ...flow, nodes: flow.nodes.filter(isKept), notes: flow.notes?.filter(isKept) };
  for (const node of rest.nodes) {
    for (const [slot, port] of portsOf(node).entries()) {
      if (!port || !ids.includes(port.node)) continue;
      rest = connect(rest, node.id, slot, bypassRemoved(port));
      const handed = formatsOfRemoved(port) ?? {};
      if (Object.keys(handed).length > 0)
        rest = changeNode(rest, node.id, ({ formats }) => ({ formats: { ...handed, ...formats } }));
    }
  }
  return rest.groups ? withoutEmptyGroups(rest) : rest;
}

/** Inserts a node into the connection that enters `target` at `slot`. */
export function insertBefore(flow: FlowDocument, id: string, target: string, slot: number): FlowDocument {
  const find = (wanted: string) => flow.nodes.find((node) => node.id === wanted) as FlowNode;
  const [spec, source] = [specOf(find(id).type), portsOf(find(target))[slot]];
  const ownSlot = spec && firstSlot(spec);
  if (ownSlot === undefined || !source) return flow;
  return connect(connect(flow, id, ownSlot, source), target, slot, { node: id, output: MAIN });
}

/** The ids of the node and of all its ancestors. */
export function upstream(flow: FlowDocument, id: string): Set<string> {
  const nodes = new Map(flow.nodes.map((node) => [node.id, node]));
  const reached = new Set([id]);
  for (const each of reached) {
    for (const port of portsOf(nodes.get(each) as FlowNode)) if (port) reached.add(port.node);
  }
  return reached;
}

/** Whether `source` is `id` or one of its ancestors. If so, making `id` an input of `source` would create a cycle. */
export const dependsOn = (flow: FlowDocument, id: string, source: string): boolean => upstream(flow, id).has(source);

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

/** Gives columns of a step's table a display format. With none, one that an earlier step sets ends here. */
export function withFormat(flow: FlowDocument, id: string, columns: string[], format?: DisplayFormat): FlowDocument {
  const earlier = upstream(flow, id);
  const mayInherit = flow.nodes.some((node) => node.id !== id && earlier.has(node.id) && node.formats);
  const stored = format ?? (mayInherit ? {} : undefined);
  return changeNode(flow, id, (node) => {
    const formats = columns.reduce((all: unknown, name) => withValue(all, [name], stored), node.formats) as object;
    return { formats: Object.keys(formats).length > 0 ? (formats as FlowNode["formats"]) : undefined };
  });
}

/** Without the settings that hold what the step has learned. */
export function chosenSettings({ type, settings = {} }: FlowNode): Array<[string, unknown]> {
  const learned = specOf(type)?.fields.filter((field) => field.editor === "learned");
  return Object.entries(settings).filter(([key]) => !learned?.some((field) => field.key === key));
}

/** A guess at the data can be tested against these hashes, so they leave the page only if their step allows it. */
export function withoutSeenValues(flow: FlowDocument): FlowDocument {
  const isPrivate = ({ type, settings }: FlowNode) => type === "replace_values" && settings?.share_seen !== true;
  return flow.nodes.filter(isPrivate).reduce((rest, { id }) => setSetting(rest, id, ["seen"], undefined), flow);
}

/** A key that is equal for two flows that compute the same result. It ignores positions and learned settings. */
export function computationKey(flow: FlowDocument): string {
  const nodes = flow.nodes.map((node) => [node.id, node.type, node.inputs, node.cache, chosenSettings(node)]);
  return JSON.stringify([flow.parameters, nodes]);
}

export function codeIn(flow: FlowDocument): string[] {
  return flow.nodes.flatMap(({ type, settings }) =>
    type === "code" && typeof settings?.code === "string" ? [settings.code] : [],
  );
}

/** Escapes `${name}`, so that text from data is not read as a parameter. */
export const escapeParameters = (text: string): string => text.replaceAll(/\$(?=\{[A-Za-z_]\w*\})/g, "$$$$");
