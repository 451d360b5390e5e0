/** Takes a backup in: all that was chosen, or nothing. */

import { newId } from "../base/ids";
import { engine } from "../engine/engine";
import { refreshEveryTab } from "../flow/autosave";
import { withNewPaths } from "../flow/library";
import { isSame } from "../flow/merge";
import { CATALOG_INDEX, indexWithNewIds, ownIdFor, upgraded, withNewIds } from "../flow/migration";
import type { BackupItem, RestoreRequest } from "../generated/types";
import { refreshCatalog, withCatalogLock } from "../storage/catalog";
import { inTransaction, STORES, storageError, type Writing } from "../storage/database";
import { addTemporaryFiles, isWithin, removeTemporaryFiles } from "../storage/files";
import { putFlow } from "../storage/flows";
import { noteBackup, stampOf } from "../storage/safety";
import type { Backup } from "./archive";
import { byRoot, compareFiles, compareFlows, earlierCopies } from "./comparing";
import { type Filling, fillingsOf } from "./cursors";
import { refusal } from "./manifest";
import { readStored, type Snapshot, storedWork } from "./snapshot";

/** By an item's key. What is not named is kept both ways. */
export type Choices = NonNullable<RestoreRequest["choices"]>;

export interface Plan {
  backup: Backup;
  /** The work that `items` were compared with. */
  here: Snapshot;
  items: BackupItem[];
  fillings: Filling[];
}

async function askEngine({ catalog }: Backup, choices: Choices | null) {
  if (catalog.length === 0) return { items: [], changes: new Map<string, Blob | null>() };
  const folder = `.restore ${newId()}`;
  await refreshCatalog();
  addTemporaryFiles(catalog.map(({ blob }, at) => ({ path: `${folder}/${at}`, blob: blob as Blob })));
  try {
    const paths = Object.fromEntries(catalog.map(({ key }, at) => [key, `${folder}/${at}`]));
    const { value, callOutputs } = await engine.call("restore", { paths, choices });
    return { items: value.items, changes: callOutputs.changes };
  } finally {
    removeTemporaryFiles(folder);
  }
}

/** As this release would have stored it, so that it compares with what is here. */
async function migrated(backup: Backup): Promise<Backup> {
  const ids = ownIdFor(backup.flows, String(backup.created));
  const catalog = backup.catalog.map(async (file) =>
    file.key === CATALOG_INDEX && file.blob ? { ...file, blob: await indexWithNewIds(file.blob, ids) } : file,
  );
  return { ...backup, flows: await upgraded(withNewIds(backup.flows, ids)), catalog: await Promise.all(catalog) };
}

export async function planRestore(given: Backup): Promise<Plan> {
  const backup = await migrated(given);
  const { items, here } = await withCatalogLock(async () => {
    const here = await storedWork();
    if (!here) throw refusal("This browser blocks storage, so there is nowhere to restore to.");
    return { here, ...(await askEngine(backup, null)) };
  });
  const files = await compareFiles(backup.files, here.files);
  const fillings = await fillingsOf(items, [...here.flows, ...backup.flows]);
  return { backup, here, fillings, items: [...compareFlows(backup.flows, here.flows), ...files, ...items] };
}

function* writes(transaction: Writing, plan: Plan, choices: Choices, changes: Map<string, Blob | null>) {
  const items = new Map(plan.items.map((item) => [item.key, item]));
  function taken(key: string): { copy?: string } | undefined {
    const [item, choice = "both"] = [items.get(key), choices[key]];
    if (item?.state === "added" || (item?.state === "differs" && choice === "backup")) return {};
    return item?.state === "differs" && choice === "both" ? { copy: item.copy } : undefined;
  }
  // A restored flow runs the backup's version of its subflow, where that is kept as a copy.
  const copies = earlierCopies(plan.backup.flows, plan.here.flows);
  for (const { id } of plan.backup.flows) if (taken(`flow ${id}`)?.copy) copies.set(id, newId());
  for (const saved of plan.backup.flows) {
    const [how, flow] = [taken(`flow ${saved.id}`), withNewPaths(saved.flow, copies)];
    const id = copies.get(saved.id) as string;
    if (how?.copy) yield putFlow(transaction, { ...saved, id, flow: { ...flow, name: how.copy } });
    else if (how) yield putFlow(transaction, { ...saved, flow });
  }
  const [files, catalog] = [transaction.objectStore("files"), transaction.objectStore("catalog")];
  for (const [root, within] of byRoot(plan.backup.files)) {
    const how = taken(`file ${root}`);
    if (!how) continue;
    const place = how.copy ?? root;
    for (const path of plan.here.files.keys()) if (isWithin(path, place)) yield files.delete(path);
    for (const { key, size, modified, blob } of within) {
      const path = place + key.slice(root.length);
      yield files.put((!blob && plan.here.files.get(path)) || { id: newId(), size, modified, blob }, path);
    }
  }
  for (const [key, blob] of changes) yield blob ? catalog.put({ id: newId(), blob }, key) : catalog.delete(key);
  if (changes.size > 0) yield transaction.objectStore("meta").put(newId(), "revision");
}

/** Gives false, and changes nothing, if the work is no longer what the plan showed. */
export async function restore(plan: Plan, choices: Choices): Promise<boolean> {
  const after = await withCatalogLock(async () => {
    const { changes } = await askEngine(plan.backup, choices);
    return inTransaction(STORES, async (transaction) => {
      const now = await readStored(transaction);
      if (stampOf(now) !== stampOf(plan.here) || !isSame(now.flows, plan.here.flows)) return undefined;
      await Promise.all(writes(transaction, plan, choices, changes));
      return readStored(transaction);
    }).catch((error) => {
      throw storageError(error, "The backup's contents were");
    });
  });
  if (!after) return false;
  if (stampOf(plan.here) === "") await noteBackup({ time: plan.backup.created, stamp: stampOf(after) });
  await refreshEveryTab();
  return true;
}
