/** The catalog's files in IndexedDB. */

import { newId } from "../base/ids";
import { database, inTransaction, readAll, storageError, type Writing } from "./database";
import { loadFiles } from "./files";
import type { StoredBlob } from "./held";
import { notifyOtherTabs } from "./tabs";
import { useWorkspace } from "./workspace";

/** Takes in what other tabs' runs have committed, and gives the revision. */
export async function refreshCatalog(): Promise<string> {
  try {
    const stored = await database()?.get("meta", "revision");
    if (database() && (stored ?? "") !== useWorkspace.getState().revision) {
      const [{ held, revision }] = await Promise.all([readAll("catalog"), loadFiles()]);
      useWorkspace.setState({ store: held, revision });
    }
  } catch (error) {
    throw storageError(error, "The work was");
  }
  return useWorkspace.getState().revision;
}

/** Keeps other tabs from committing meanwhile. Plain HTTP has no Web Locks; `commitCatalog` is safe without. */
export function withCatalogLock<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const name = database()?.name;
  return name && navigator.locks ? navigator.locks.request(name, { signal }, work) : work();
}

/**
 * Saves all the changes in one durable transaction, unless the catalog has moved on from the revision `base`.
 * `kept` are the files that a later run builds on, such as a database or a Delta folder.
 */
export async function commitCatalog(
  changes: Map<string, Blob | null>,
  base: string,
  kept = new Map<string, Blob>(),
): Promise<boolean> {
  const revision = newId();
  const held = new Map([...changes].map(([key, blob]) => [key, blob && { id: newId(), blob }]));
  const added = [...kept].map(([path, blob]) => [path, { id: newId(), blob, size: blob.size }] as const);
  async function write(transaction: Writing): Promise<boolean> {
    const [catalog, meta] = [transaction.objectStore("catalog"), transaction.objectStore("meta")];
    if (((await meta.get("revision")) ?? "") !== base) return false;
    await Promise.all([
      meta.put(revision, "revision"),
      ...[...held].map(([key, each]) => (each ? catalog.put(each, key) : catalog.delete(key))),
      ...added.map(([path, file]) => transaction.objectStore("files").put(file, path)),
    ]);
    return true;
  }
  const isSaved = database()
    ? await inTransaction(["catalog", "files", "meta"], write).catch((error) => {
        throw storageError(error, "The run's tables were");
      })
    : useWorkspace.getState().revision === base;
  if (!isSaved) return false;
  await takeStoredCopies(held).catch(() => {}); // the commit stands all the same
  const store = new Map(useWorkspace.getState().store);
  for (const [key, each] of held) {
    if (each) store.set(key, each);
    else store.delete(key);
  }
  useWorkspace.setState(({ files }) => ({ store, revision, files: kept.size ? new Map([...files, ...added]) : files }));
  if (kept.size > 0) notifyOtherTabs({ files: true });
  return true;
}

/** Handles to the stored copies let the browser free the ones in memory. */
async function takeStoredCopies(held: Map<string, StoredBlob | null>): Promise<void> {
  const stored = database()?.transaction("catalog").store;
  const taking = [...held].map(async ([key, each]) => {
    const copy = await stored?.get(key);
    if (copy && copy.id === each?.id) held.set(key, copy);
  });
  await Promise.all(taking);
}
