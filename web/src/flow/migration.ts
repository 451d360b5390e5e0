/** Migrates the flows that an earlier release stored or backed up. */

import { newId } from "../base/ids";
import { engine } from "../engine/engine";
import { FLOW_VERSION } from "../generated/declarations";
import type { FlowDocument } from "../generated/types";
import { database, inTransaction, STORES } from "../storage/database";
import { getFlow, getFlows, putFlow, removeFlow, type SavedFlow } from "../storage/flows";
import { useLibrary, withNewPaths, withNewPathsInText } from "./library";
import { useUpgrading } from "./limits";
import { refreshFlows } from "./saving";

/** In storage 1 and backup 1, the first flow of every browser had this id. */
export const SHARED_ID = "main";
export const CATALOG_INDEX = "catalog.json";

/**
 * Derives the id from the time of the last edit, so that a flow and its backup get the same id, and unrelated flows do
 * not.
 */
export function ownIdFor(flows: SavedFlow[], otherwise: string): Map<string, string> {
  const first = flows.find(({ id }) => id === SHARED_ID);
  return new Map(first ? [[SHARED_ID, `first-${first.modified || otherwise}`]] : []);
}

export const withNewIds = (flows: SavedFlow[], ids: Map<string, string>): SavedFlow[] =>
  flows.map((saved) => ({ ...saved, id: ids.get(saved.id) ?? saved.id, flow: withNewPaths(saved.flow, ids) }));

/** A virtual table's steps may run a saved flow too. */
export async function indexWithNewIds(index: Blob, ids: Map<string, string>): Promise<Blob> {
  const text = await index.text();
  const changed = withNewPathsInText(text, ids);
  return changed === text ? index : new Blob([changed]);
}

/** Converts the flows to the current format without changing what they compute. */
export async function upgradeFlows(flows: SavedFlow[]): Promise<SavedFlow[]> {
  const old = flows.filter(({ flow }) => flow.version < FLOW_VERSION);
  if (old.length === 0) return flows;
  const { value } = await engine.call("upgrade", { flows: Object.fromEntries(old.map(({ id, flow }) => [id, flow])) });
  const current = new Map(Object.entries(value.flows as Record<string, FlowDocument>));
  return flows.map((saved) => ({ ...saved, flow: current.get(saved.id) ?? saved.flow }));
}

async function giveOwnId(flows: SavedFlow[]): Promise<void> {
  const ids = ownIdFor(flows, newId());
  const id = ids.get(SHARED_ID);
  if (!id) return;
  const index = await database()?.get("catalog", CATALOG_INDEX);
  const blob = index && (await indexWithNewIds(index.blob, ids));
  await inTransaction(STORES, async (transaction) => {
    if (!(await getFlow(transaction, SHARED_ID))) return; // another tab has migrated it
    const meta = transaction.objectStore("meta");
    const [stored, keys, values] = await Promise.all([getFlows(transaction), meta.getAllKeys(), meta.getAll()]);
    const writes: Promise<unknown>[] = withNewIds(stored, ids).map((saved) => putFlow(transaction, saved));
    for (const [position, key] of keys.entries()) {
      const value = values[position] as string;
      if (key === "open" && value === SHARED_ID) writes.push(meta.put(id, key));
      if (key.startsWith("run ")) writes.push(meta.put(value.replace('"flowId":"main"', `"flowId":"${id}"`), key));
      // Code that ran the flow by its path is rewritten, and stays trusted.
      if (key.startsWith("trusted ")) writes.push(meta.put(value, withNewPathsInText(key, ids)));
    }
    if (blob && blob !== index?.blob) {
      writes.push(transaction.objectStore("catalog").put({ id: newId(), blob }, CATALOG_INDEX));
      writes.push(meta.put(newId(), "revision"));
    }
    await Promise.all([...writes, removeFlow(transaction, SHARED_ID)]);
  });
}

async function storedFlows(): Promise<SavedFlow[]> {
  const transaction = database()?.transaction(["flows", "meta"]);
  return transaction ? getFlows(transaction) : [];
}

/** It needs no engine, so it is done before anything is shown. */
export const migrateIds = async (): Promise<void> => giveOwnId(await storedFlows());

/** If this fails the flows stay as they are, and the engine still reads them as they were meant. */
export async function upgradeStoredFlows(): Promise<void> {
  const old = useLibrary.getState().flows.filter(({ flow }) => flow.version < FLOW_VERSION);
  if (old.length === 0) return;
  useUpgrading.setState(true, true);
  try {
    const current = await upgradeFlows(old);
    await inTransaction(["flows", "meta"], async (transaction) => {
      for (const saved of current) {
        const stored = await getFlow(transaction, saved.id);
        if (stored?.modified === saved.modified) await putFlow(transaction, saved);
      }
    });
    await refreshFlows();
  } finally {
    useUpgrading.setState(false, true);
  }
}
