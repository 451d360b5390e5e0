/** The catalog's files in IndexedDB. */
import { DURABLE, database, readAll, storageError } from "./database";
import { newId } from "./ids";
import { useWorkspace } from "./workspace";

/** Takes in what other tabs have committed, and gives the revision. */
export async function refreshCatalog(): Promise<string> {
  const connection = database();
  if (connection && ((await connection.get("meta", "revision")) ?? "") !== useWorkspace.getState().revision) {
    const { held, revision } = await readAll("catalog");
    useWorkspace.setState({ store: held, revision });
  }
  return useWorkspace.getState().revision;
}

/** Keeps other tabs from committing meanwhile. Plain HTTP has no Web Locks; `commitCatalog` is safe without. */
export function withCatalogLock<T>(work: () => Promise<T>): Promise<T> {
  const name = database()?.name;
  return name && navigator.locks ? navigator.locks.request(name, work) : work();
}

/** Saves all the changes in one durable transaction, unless the catalog has moved on from the revision `base`. */
export async function commitCatalog(changes: Map<string, Blob | null>, base: string): Promise<boolean> {
  const revision = newId();
  const store = new Map(useWorkspace.getState().store);
  for (const [key, blob] of changes) {
    if (blob) store.set(key, { id: newId(), blob });
    else store.delete(key);
  }
  const connection = database();
  if (!connection) {
    if (useWorkspace.getState().revision !== base) return false;
    useWorkspace.setState({ store, revision });
    return true;
  }
  try {
    const transaction = connection.transaction(["catalog", "meta"], "readwrite", DURABLE);
    const [files, meta] = [transaction.objectStore("catalog"), transaction.objectStore("meta")];
    if (((await meta.get("revision")) ?? "") !== base) return false;
    const writes = [...changes.keys()].map((key) => {
      const held = store.get(key);
      return held ? files.put(held, key) : files.delete(key);
    });
    await Promise.all([transaction.done, meta.put(revision, "revision"), ...writes]);
  } catch (error) {
    throw storageError(error, "The run's tables were");
  }
  // Handles to the stored copies let the browser free the ones in memory.
  const stored = connection.transaction("catalog").store;
  await Promise.all(
    [...changes.keys()].map(async (key) => {
      const held = await stored.get(key);
      if (held && held.id === store.get(key)?.id) store.set(key, held);
    }),
  );
  useWorkspace.setState({ store, revision });
  return true;
}
