/** Joins two versions of a flow that grew from one. */
import type { FlowDocument, FlowNode } from "../generated/types";

export interface Merged {
  flow: FlowDocument;
  /** Both changed one thing. The flow then has `mine`, and lacks something of `theirs`. */
  conflicts: boolean;
  /** The nodes and notes of `mine` that gave up their id, with the new one. */
  renumbered: Map<string, string>;
}

type Fields = Record<string, unknown>;
type Thing = { id: string; type?: string };

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const keysOf = (...all: object[]): string[] => [...new Set(all.flatMap(Object.keys))];
// A key may be a column's name, such as "constructor".
const own = (fields: Fields, key: string): unknown => (Object.hasOwn(fields, key) ? fields[key] : undefined);

/** As JSON would hold them, but for the order of keys. */
export function isSame(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((each, at) => isSame(each, b[at]));
  return isFields(a) && isFields(b) && keysOf(a, b).every((key) => isSame(own(a, key), own(b, key)));
}

const sourceOf = (input: NonNullable<FlowNode["inputs"]>[number]): string | undefined =>
  typeof input === "string" ? input : input?.node;
const sourcesOf = (node: FlowNode): string[] => (node.inputs ?? []).flatMap((input) => sourceOf(input) ?? []);
const thingsOf = (flow: FlowDocument): Map<string, Thing> =>
  new Map([...(flow.notes ?? []), ...flow.nodes].map((thing) => [thing.id, thing]));

export function renumber(flow: FlowDocument, ids: Map<string, string>): FlowDocument {
  if (ids.size === 0) return flow;
  const to = (id: string) => ids.get(id) ?? id;
  const nodes = flow.nodes.map((node) => ({
    ...node,
    id: to(node.id),
    inputs: node.inputs?.map((input) =>
      typeof input === "string" ? to(input) : input && { ...input, node: to(input.node) },
    ),
  }));
  return { ...flow, nodes, notes: flow.notes?.map((note) => ({ ...note, id: to(note.id) })) };
}

/** Each side numbers new nodes by itself, and may reuse the id of one that it deleted. Gives new ids for `side`. */
function idsApart(base: FlowDocument, side: FlowDocument, other: FlowDocument): Map<string, string> {
  const [old, others, ids] = [thingsOf(base), thingsOf(other), new Map<string, string>()];
  const numbers = [...old.keys(), ...others.keys(), ...thingsOf(side).keys()].map(Number).filter(Number.isSafeInteger);
  let last = Math.max(0, ...numbers);
  // Two nodes that were alike differ once the input of one has a new id.
  for (;;) {
    const clashing = [...thingsOf(renumber(side, ids)).values()].filter((thing) => {
      const was = old.get(thing.id);
      const isTaken = was ? was.type !== thing.type : others.has(thing.id);
      return isTaken && !isSame(thing, others.get(thing.id));
    });
    if (clashing.length === 0) return ids;
    for (const { id } of clashing) ids.set(id, String(++last));
  }
}

/** Whether each wire comes from a node, and none closes a circle. */
function isWiredWell(nodes: FlowNode[]): boolean {
  const [byId, sound] = [new Map(nodes.map((node) => [node.id, node])), new Map<string, boolean>()];
  function isSound(id: string): boolean {
    const node = byId.get(id);
    if (node && !sound.has(id)) sound.set(id, false).set(id, sourcesOf(node).every(isSound));
    return sound.get(id) ?? false;
  }
  return nodes.every(({ id }) => isSound(id));
}

/** The nodes that `mine` has are wired as there, and those that they take rows from come back. */
function wiredAs(mine: FlowNode[], merged: FlowNode[]): FlowNode[] {
  const [owned, nodes] = [new Map(mine.map((node) => [node.id, node])), new Map(merged.map((node) => [node.id, node]))];
  for (const [id, node] of nodes) {
    const original = owned.get(id);
    if (!original) continue;
    nodes.set(id, { ...node, inputs: original.inputs });
    for (const source of sourcesOf(original))
      if (!nodes.has(source) && owned.has(source)) nodes.set(source, owned.get(source) as FlowNode);
  }
  return [...nodes.values()].map((node) => ({
    ...node,
    inputs: node.inputs?.map((input) => (input && nodes.has(sourceOf(input) as string) ? input : null)),
  }));
}

class Merging {
  conflicts = 0;

  /** `within` is asked only when both sides have changed the value, and both still have it. */
  value<Value>(base: Value, mine: Value, theirs: Value, within?: (mine: Value & {}, theirs: Value & {}) => Value) {
    if (isSame(base, theirs) || isSame(mine, theirs)) return mine;
    if (isSame(base, mine)) return theirs;
    if (within && mine && theirs) return within(mine, theirs);
    this.conflicts++;
    return mine;
  }

  fields<Value extends object>(base: Value | undefined, mine: Value, theirs: Value, whole: string[] = []): Value {
    const entries = keysOf(mine, theirs).map((key) => {
      const [was, a, b] = [base ?? {}, mine, theirs].map((side) => own(side as Fields, key));
      const isNested = !whole.includes(key) && isFields(a) && isFields(b) && (isFields(was) || was === undefined);
      return [key, this.value(was, a, b, isNested ? (a, b) => this.fields(was as object, a, b) : undefined)];
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  list<Item extends object>(
    [base = [], mine = [], theirs = []]: Array<Item[] | undefined>,
    keyOf: (item: Item) => string,
    join: (base: Item | undefined, mine: Item, theirs: Item) => Item,
  ): Item[] {
    const keyed = (items: Item[]) => new Map(items.map((item) => [keyOf(item), item]));
    const [old, a, b] = [keyed(base), keyed(mine), keyed(theirs)];
    if (old.size + a.size + b.size < base.length + mine.length + theirs.length) return this.value(base, mine, theirs);
    return [...new Set([...b.keys(), ...a.keys()])].flatMap(
      (key) => this.value(old.get(key), a.get(key), b.get(key), (one, other) => join(old.get(key), one, other)) ?? [],
    );
  }

  node(base: FlowNode | undefined, mine: FlowNode, theirs: FlowNode): FlowNode {
    const plain = (node: FlowNode) => ({ ...node, settings: undefined, inputs: undefined });
    const inputs = Array.from({ length: Math.max(mine.inputs?.length ?? 0, theirs.inputs?.length ?? 0) }, (_, at) =>
      this.value(base?.inputs?.[at] ?? null, mine.inputs?.[at] ?? null, theirs.inputs?.[at] ?? null),
    );
    while (inputs.at(-1) === null) inputs.pop();
    const before = this.conflicts;
    const joined = this.fields(base?.settings, mine.settings ?? {}, theirs.settings ?? {});
    // Settings depend on each other, as a table's cells do on its columns, so half of a refused edit is not taken.
    const settings = this.conflicts > before ? mine.settings : joined;
    return { ...this.fields(base && plain(base), plain(mine), plain(theirs), ["position"]), settings, inputs };
  }
}

export function merge(base: FlowDocument, ours: FlowDocument, others: FlowDocument): Merged {
  const renumbered = idsApart(base, ours, others);
  const mine = renumber(ours, renumbered);
  const theirs = renumber(others, idsApart(base, others, mine));
  const [merging, sides] = [new Merging(), [base, mine, theirs]];
  const plain = (flow: FlowDocument) => ({ ...flow, nodes: [], notes: undefined, parameters: undefined });
  let nodes = merging.list(
    sides.map((side) => side.nodes),
    ({ id }) => id,
    (...versions) => merging.node(...versions),
  );
  if (!isWiredWell(nodes)) {
    merging.conflicts++;
    nodes = wiredAs(mine.nodes, nodes);
  }
  const notes = merging.list(
    sides.map((side) => side.notes),
    ({ id }) => id,
    (...versions) => merging.fields(...versions, ["position"]),
  );
  const parameters = merging.list(
    sides.map((side) => side.parameters),
    ({ name }) => name,
    (...versions) => merging.fields(...versions),
  );
  const flow = {
    ...merging.fields(plain(base), plain(mine), plain(theirs)),
    nodes,
    ...(notes.length > 0 && { notes }),
    ...(parameters.length > 0 && { parameters }),
  };
  return { flow, conflicts: merging.conflicts > 0, renumbered };
}
