/** Builders and a seeded random generator for the unit tests. */

import { emptyFlow } from "../src/flow/document";
import type { FlowDocument, FlowNode } from "../src/generated/types";

// Every browser that we support has this, but Node 20 does not.
Map.groupBy ??= <Key, Item>(items: Iterable<Item>, keyOf: (item: Item, index: number) => Key) => {
  const groups = new Map<Key, Item[]>();
  for (const [index, item] of [...items].entries()) {
    const key = keyOf(item, index);
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return groups;
};

export function node(id: string, inputs: FlowNode["inputs"] = [], rest: Partial<FlowNode> = {}): FlowNode {
  return { id, type: "filter", settings: {}, inputs, ...rest };
}

export const flowOf = (...nodes: FlowNode[]): FlowDocument => ({ ...emptyFlow(), nodes });

export const inputsById = ({ nodes }: FlowDocument) => Object.fromEntries(nodes.map(({ id, inputs }) => [id, inputs]));

/** Returns a function that gives a whole number from 0 up to `limit`. A seed always gives the same sequence. */
export function seededRandom(seed: number): (limit: number) => number {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}
