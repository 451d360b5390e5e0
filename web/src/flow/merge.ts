/** Three-way merge of two versions of a flow that have a common base, as when two tabs edit it. */
import type { FlowDocument, FlowNode } from "../generated/types";

export interface Merged {
  flow: FlowDocument;
  /** True if both sides made incompatible changes. The flow then has all changes of `mine`, but not all of `theirs`. */
  conflicts: boolean;
  /** Maps the old ids of the nodes and notes of `mine` that had to be renumbered to their new ids. */
  renumbered: Map<string, string>;
}

type Fields = Record<string, unknown>;
type CanvasItem = { id: string; type?: string };

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const keysOf = (...all: object[]): string[] => [...new Set(all.flatMap(Object.keys))];
// A key may be a column's name, such as "constructor".
const ownValue = (fields: Fields, key: string): unknown => (Object.hasOwn(fields, key) ? fields[key] : undefined);

/** Deep equality as in JSON: key order is ignored, and an undefined value equals a missing key. */
export function isSame(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((each, index) => isSame(each, b[index]));
  return isFields(a) && isFields(b) && keysOf(a, b).every((key) => isSame(ownValue(a, key), ownValue(b, key)));
}

const sourceOf = (input: NonNullable<FlowNode["inputs"]>[number]): string | undefined =>
  typeof input === "string" ? input : input?.node;
const sourcesOf = (node: FlowNode): string[] => (node.inputs ?? []).flatMap((input) => sourceOf(input) ?? []);
const itemsById = (flow: FlowDocument): Map<string, CanvasItem> =>
  new Map([...(flow.notes ?? []), ...flow.nodes].map((canvasItem) => [canvasItem.id, canvasItem]));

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

/**
 * Each side numbers its new nodes independently, and may reuse the id of one that it deleted. Returns new ids for the
 * items of `side` that clash.
 */
function resolveIdClashes(base: FlowDocument, side: FlowDocument, other: FlowDocument): Map<string, string> {
  const [old, others, ids] = [itemsById(base), itemsById(other), new Map<string, string>()];
  const numbers = [...old.keys(), ...others.keys(), ...itemsById(side).keys()].map(Number).filter(Number.isSafeInteger);
  let last = Math.max(0, ...numbers);
  // Repeat, because two identical nodes become different once the input of one is renumbered.
  for (;;) {
    const clashing = [...itemsById(renumber(side, ids)).values()].filter((canvasItem) => {
      const baseValue = old.get(canvasItem.id);
      const isTaken = baseValue ? baseValue.type !== canvasItem.type : others.has(canvasItem.id);
      return isTaken && !isSame(canvasItem, others.get(canvasItem.id));
    });
    if (clashing.length === 0) return ids;
    for (const { id } of clashing) ids.set(id, String(++last));
  }
}

/** Whether every input refers to an existing node, and there is no cycle. */
function isValidGraph(nodes: FlowNode[]): boolean {
  const [byId, validity] = [new Map(nodes.map((node) => [node.id, node])), new Map<string, boolean>()];
  function isValid(id: string): boolean {
    const node = byId.get(id);
    if (node && !validity.has(id)) validity.set(id, false).set(id, sourcesOf(node).every(isValid));
    return validity.get(id) ?? false;
  }
  return nodes.every(({ id }) => isValid(id));
}

/** Repairs an invalid graph. The nodes of `mine` get their inputs from `mine`, and any deleted sources are restored. */
function restoreMyEdges(mine: FlowNode[], merged: FlowNode[]): FlowNode[] {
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

class Merger {
  conflicts = 0;

  /**
   * Merges one value. `within` merges its parts, and is called only if both sides changed it and neither deleted it.
   */
  value<Value>(base: Value, mine: Value, theirs: Value, within?: (mine: Value & {}, theirs: Value & {}) => Value) {
    if (isSame(base, theirs) || isSame(mine, theirs)) return mine;
    if (isSame(base, mine)) return theirs;
    if (within && mine && theirs) return within(mine, theirs);
    this.conflicts++;
    return mine;
  }

  fields<Value extends object>(base: Value | undefined, mine: Value, theirs: Value, atomicKeys: string[] = []): Value {
    const entries = keysOf(mine, theirs).map((key) => {
      const [baseValue, a, b] = [base ?? {}, mine, theirs].map((side) => ownValue(side as Fields, key));
      const isNested =
        !atomicKeys.includes(key) && isFields(a) && isFields(b) && (isFields(baseValue) || baseValue === undefined);
      return [
        key,
        this.value(baseValue, a, b, isNested ? (a, b) => this.fields(baseValue as object, a, b) : undefined),
      ];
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
    const inputs = Array.from({ length: Math.max(mine.inputs?.length ?? 0, theirs.inputs?.length ?? 0) }, (_, index) =>
      this.value(base?.inputs?.[index] ?? null, mine.inputs?.[index] ?? null, theirs.inputs?.[index] ?? null),
    );
    while (inputs.at(-1) === null) inputs.pop();
    const before = this.conflicts;
    const mergedSettings = this.fields(base?.settings, mine.settings ?? {}, theirs.settings ?? {});
    // Settings depend on each other, as a table's cells do on its columns, so after a conflict all of them come from
    // `mine`.
    const settings = this.conflicts > before ? mine.settings : mergedSettings;
    return { ...this.fields(base && plain(base), plain(mine), plain(theirs), ["position"]), settings, inputs };
  }
}

export function merge(base: FlowDocument, ours: FlowDocument, others: FlowDocument): Merged {
  const renumbered = resolveIdClashes(base, ours, others);
  const mine = renumber(ours, renumbered);
  const theirs = renumber(others, resolveIdClashes(base, others, mine));
  const [merger, sides] = [new Merger(), [base, mine, theirs]];
  const plain = (flow: FlowDocument) => ({
    ...flow,
    nodes: [],
    notes: undefined,
    groups: undefined,
    parameters: undefined,
  });
  let nodes = merger.list(
    sides.map((side) => side.nodes),
    ({ id }) => id,
    (...versions) => merger.node(...versions),
  );
  if (!isValidGraph(nodes)) {
    merger.conflicts++;
    nodes = restoreMyEdges(mine.nodes, nodes);
  }
  const notes = merger.list(
    sides.map((side) => side.notes),
    ({ id }) => id,
    (...versions) => merger.fields(...versions, ["position"]),
  );
  const groups = merger.list(
    sides.map((side) => side.groups),
    ({ id }) => id,
    (...versions) => merger.fields(...versions),
  );
  const parameters = merger.list(
    sides.map((side) => side.parameters),
    ({ name }) => name,
    (...versions) => merger.fields(...versions),
  );
  const flow = {
    ...merger.fields(plain(base), plain(mine), plain(theirs)),
    nodes,
    ...(notes.length > 0 && { notes }),
    ...(groups.length > 0 && { groups }),
    ...(parameters.length > 0 && { parameters }),
  };
  return { flow, conflicts: merger.conflicts > 0, renumbered };
}
