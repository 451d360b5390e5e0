/** Restores a backup atomically: everything that the user chose, or nothing. */

import { newId } from "../base/ids";
import { engine } from "../engine/engine";
import { refreshEveryTab } from "../flow/autosave";
import { withNewPaths } from "../flow/library";
import { isSame } from "../flow/merge";
import { CATALOG_INDEX, indexWithNewIds, ownIdFor, upgradeFlows, withNewIds } from "../flow/migration";
import type { BackupItem, RestoreRequest } from "../generated/types";
import { refreshCatalog, withCatalogLock } from "../storage/catalog";
import { inTransaction, STORES, storageError, type Writing } from "../storage/database";
import { addTemporaryFiles, isWithin, removeTemporaryFiles } from "../storage/files";
import { putFlow } from "../storage/flows";
import { fingerprintOf, recordBackup } from "../storage/safety";
import type { Backup } from "./archive";
import { byRoot, compareFiles, compareFlows, earlierCopies } from "./compare";
import { type CursorTablePair, cursorTablePairs } from "./cursors";
import { backupError } from "./manifest";
import { readStored, type Snapshot, storedWork } from "./snapshot";

/** The user's choice for each item, by key. The default is to keep both versions. */
export type Choices = NonNullable<RestoreRequest["choices"]>;

export interface Plan {
  backup: Backup;
  /** The work that `items` were compared with. */
  here: Snapshot;
  items: BackupItem[];
  cursorTables: CursorTablePair[];
}

async function restoreCatalog({ catalog }: Backup, choices: Choices | null) {
  if (catalog.length === 0) return { items: [], changes: new Map<string, Blob | null>() };
  const folder = `.restore ${newId()}`;
  await refreshCatalog();
  addTemporaryFiles(catalog.map(({ blob }, index) => ({ path: `${folder}/${index}`, blob: blob as Blob })));
  try {
    const paths = Object.fromEntries(catalog.map(({ key }, index) => [key, `${folder}/${index}`]));
    const { value, callOutputs } = await engine.call("restore", { paths, choices });
    return { items: value.items, changes: callOutputs.changes };
  } finally {
    removeTemporaryFiles(folder);
  }
}

/** Converts a backup to the current formats, so that it can be compared with the stored work. */
async function migrateBackup(backup: Backup): Promise<Backup> {
  const ids = ownIdFor(backup.flows, String(backup.created));
  const catalog = backup.catalog.map(async (file) =>
    file.key === CATALOG_INDEX && file.blob ? { ...file, blob: await indexWithNewIds(file.blob, ids) } : file,
  );
  return { ...backup, flows: await upgradeFlows(withNewIds(backup.flows, ids)), catalog: await Promise.all(catalog) };
}

export async function planRestore(given: Backup): Promise<Plan> {
  const backup = await migrateBackup(given);
  const { items, here } = await withCatalogLock(async () => {
    const here = await storedWork();
    if (!here) throw backupError("This browser blocks storage, so there is nowhere to restore to.");
    return { here, ...(await restoreCatalog(backup, null)) };
  });
  const files = await compareFiles(backup.files, here.files);
  const cursorTables = await cursorTablePairs(items, [...here.flows, ...backup.flows]);
  return { backup, here, cursorTables, items: [...compareFlows(backup.flows, here.flows), ...files, ...items] };
}

function* writes(transaction: Writing, plan: Plan, choices: Choices, changes: Map<string, Blob | null>) {
  const items = new Map(plan.items.map((item) => [item.key, item]));
  function restoreTarget(key: string): { copy?: string } | undefined {
    const [item, choice = "both"] = [items.get(key), choices[key]];
    if (item?.state === "added" || (item?.state === "differs" && choice === "backup")) return {};
    return item?.state === "differs" && choice === "both" ? { copy: item.copy } : undefined;
  }
  // A restored flow runs the backup's version of its subflow, where that is kept as a copy.
  const copies = earlierCopies(plan.backup.flows, plan.here.flows);
  for (const { id } of plan.backup.flows) if (restoreTarget(`flow ${id}`)?.copy) copies.set(id, newId());
  for (const saved of plan.backup.flows) {
    const [target, flow] = [restoreTarget(`flow ${saved.id}`), withNewPaths(saved.flow, copies)];
    const id = copies.get(saved.id) as string;
    if (target?.copy) yield putFlow(transaction, { ...saved, id, flow: { ...flow, name: target.copy } });
    else if (target) yield putFlow(transaction, { ...saved, flow });
  }
  const [files, catalog] = [transaction.objectStore("files"), transaction.objectStore("catalog")];
  for (const [root, within] of byRoot(plan.backup.files)) {
    const target = restoreTarget(`file ${root}`);
    if (!target) continue;
    const destination = target.copy ?? root;
    for (const path of plan.here.files.keys()) if (isWithin(path, destination)) yield files.delete(path);
    for (const { key, size, modified, blob } of within) {
      const path = destination + key.slice(root.length);
      yield files.put((!blob && plan.here.files.get(path)) || { id: newId(), size, modified, blob }, path);
    }
  }
  for (const [key, blob] of changes) yield blob ? catalog.put({ id: newId(), blob }, key) : catalog.delete(key);
  if (changes.size > 0) yield transaction.objectStore("meta").put(newId(), "revision");
}

/** Returns false, and changes nothing, if the stored work has changed since the plan was made. */
export async function restore(plan: Plan, choices: Choices): Promise<boolean> {
  const after = await withCatalogLock(async () => {
    const { changes } = await restoreCatalog(plan.backup, choices);
    return inTransaction(STORES, async (transaction) => {
      const now = await readStored(transaction);
      if (fingerprintOf(now) !== fingerprintOf(plan.here) || !isSame(now.flows, plan.here.flows)) return undefined;
      await Promise.all(writes(transaction, plan, choices, changes));
      return readStored(transaction);
    }).catch((error) => {
      throw storageError(error, "The backup's contents were");
    });
  });
  if (!after) return false;
  if (fingerprintOf(plan.here) === "") await recordBackup({ time: plan.backup.created, stamp: fingerprintOf(after) });
  await refreshEveryTab();
  return true;
}
