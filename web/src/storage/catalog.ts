/** The catalog's files in IndexedDB. */

import { newId } from "../base/ids";
import {
  type Connection,
  DURABLE,
  database,
  inTransaction,
  isFullError,
  readAll,
  revisionOf,
  storageError,
  type Writing,
} from "./database";
import { loadFiles } from "./files";
import { hasJournal, prepareJournal, readJournal, writeChanges } from "./journal";
import { releaseDeletedBlobs } from "./release";
import { notifyOtherTabs } from "./tabs";
import { useWorkspace } from "./workspace";
import type { StoredBlob } from "./workspaceTypes";

const METADATA = /\.json$|\/_delta_log\//;

let wasFull = false;

/** Loads what other tabs have committed, and returns the current revision. */
export async function refreshCatalog(): Promise<string> {
  try {
    const connection = database();
    // Any write transaction applies the journal first. If storage is still full, the journal stays pending.
    if (connection && hasJournal(connection.name))
      await inTransaction(["catalog", "meta"], async () => {}).catch(() => {});
    if (connection && (await revisionOf(connection.transaction(["meta"]))) !== useWorkspace.getState().revision) {
      const [{ records, revision }] = await Promise.all([readAll("catalog"), loadFiles()]);
      useWorkspace.setState({ store: records, revision });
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
  const records = new Map([...changes].map(([key, blob]) => [key, blob && { id: newId(), blob }]));
  const added = [...kept].map(([path, blob]) => [path, { id: newId(), blob, size: blob.size }] as const);
  async function write(transaction: Writing): Promise<boolean> {
    if ((await revisionOf(transaction)) !== base) return false;
    await Promise.all([
      writeChanges(transaction, { revision, changes: records }),
      ...added.map(([path, file]) => transaction.objectStore("files").put(file, path)),
    ]);
    return true;
  }
  const deletes = [...changes.values()].includes(null);
  async function onWriteError(error: unknown): Promise<boolean> {
    wasFull ||= isFullError(error);
    // localStorage is not flushed at once, so it must never hold the only copy of any rows.
    const onlyFrees = deletes && kept.size === 0 && [...changes].every(([key, blob]) => !blob || METADATA.test(key));
    if (isFullError(error) && onlyFrees) return commitToJournal(records, base, revision);
    if (isFullError(error)) releaseDeletedBlobs();
    throw error;
  }
  const isSaved = database()
    ? await inTransaction(["catalog", "files", "meta"], write)
        .catch(onWriteError)
        .catch((error) => {
          throw storageError(error, "The run's tables were");
        })
    : useWorkspace.getState().revision === base;
  if (!isSaved) return false;
  await switchToStoredCopies(records).catch(() => {}); // the commit has succeeded either way
  const store = new Map(useWorkspace.getState().store);
  for (const [key, each] of records) {
    if (each) store.set(key, each);
    else store.delete(key);
  }
  useWorkspace.setState(({ files }) => ({ store, revision, files: kept.size ? new Map([...files, ...added]) : files }));
  if (kept.size > 0) notifyOtherTabs({ files: true });
  if (deletes && wasFull) releaseDeletedBlobs();
  return true;
}

/** The journal is saved first, so the catalog never names a file that is gone. A full storage still allows deleting. */
async function commitToJournal(
  records: Map<string, StoredBlob | null>,
  base: string,
  revision: string,
): Promise<boolean> {
  const connection = database() as Connection;
  const stored = (await connection.get("meta", "revision")) ?? "";
  const changes = new Map([...(readJournal(connection.name, stored)?.changes ?? []), ...records]);
  const saveJournal = await prepareJournal(connection.name, { base: stored, revision, changes });
  const transaction = connection.transaction(["catalog", "meta"], "readwrite", DURABLE);
  const isCurrent = ((await transaction.objectStore("meta").get("revision")) ?? "") === stored;
  if (!isCurrent || (await revisionOf(transaction)) !== base) return false;
  saveJournal();
  const deleting = [...changes].map(([key, each]) => each ?? transaction.objectStore("catalog").delete(key));
  await Promise.allSettled([...deleting, transaction.done]); // on failure, the journal still lists what to delete
  return true;
}

/** Switches to the Blobs in IndexedDB, so that the browser can free the ones in memory. */
async function switchToStoredCopies(records: Map<string, StoredBlob | null>): Promise<void> {
  const stored = database()?.transaction("catalog").store;
  const lookups = [...records].map(async ([key, each]) => {
    const copy = await stored?.get(key);
    if (copy && copy.id === each?.id) records.set(key, copy);
  });
  await Promise.all(lookups);
}
