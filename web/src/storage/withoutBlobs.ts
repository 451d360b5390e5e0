/**
 * Wraps IndexedDB for Safari's private windows, which reject Blobs. A record's `blob` is transparently stored as bytes.
 */
import type { IDBPDatabase, IDBPObjectStore, IDBPTransaction } from "idb";
import { queue } from "../base/queue";

type Transaction = IDBPTransaction<unknown, string[], "readwrite">;
type Store = IDBPObjectStore<unknown, string[], string, "readwrite">;
type Key = IDBValidKey | IDBKeyRange;
type Stored = { blob?: Blob | ArrayBuffer } | undefined;

/** How WebKit refuses a Blob, whether in a private window or because it cannot read or write the bytes. */
export const isBlobRefusal = (error: unknown): boolean =>
  error instanceof DOMException && error.name === "UnknownError" && error.message.includes("Blob");

/** The Blob is the transaction's first request. WebKit never ends a transaction in which a later one is refused. */
export async function refusesBlobs(connection: IDBPDatabase): Promise<boolean> {
  const { store, done } = connection.transaction("meta", "readwrite");
  const trying = store.put(new Blob(["?"]), "probe").then(() => store.delete("probe"));
  const [tried] = await Promise.allSettled([trying, done]);
  return tried.status === "rejected" && isBlobRefusal(tried.reason);
}

function withOverrides<T extends object>(target: T, own: object): T {
  return new Proxy(target, {
    get(_, key) {
      const value = Reflect.get(Object.hasOwn(own, key) ? own : target, key);
      return typeof value === "function" ? value.bind(target) : value;
    },
  });
}

const withBlob = (value: Stored) =>
  value?.blob instanceof ArrayBuffer ? { ...value, blob: new Blob([value.blob]) } : value;

async function withBytes(value: Stored, store: Store): Promise<Stored> {
  if (!(value?.blob instanceof Blob)) return value;
  let isRead = false;
  const reading = value.blob.arrayBuffer();
  void Promise.allSettled([reading]).then(() => (isRead = true));
  // A transaction commits as soon as it has no request under way.
  while (!isRead) await store.getKey("");
  try {
    return { ...value, blob: await reading };
  } catch (error) {
    store.transaction.abort();
    throw error;
  }
}

function wrapTransaction(transaction: Transaction): Transaction {
  // Requests keep their order, though a put must wait for its bytes.
  const inOrder = queue();
  const wrap = (store: Store) =>
    withOverrides(store, {
      put: (value: Stored, key: IDBValidKey) => inOrder(async () => store.put(await withBytes(value, store), key)),
      get: (key: Key) => inOrder(async () => withBlob(await store.get(key))),
      getAll: (keys?: Key) => inOrder(async () => (await store.getAll(keys)).map(withBlob)),
      getAllKeys: (keys?: Key) => inOrder(() => store.getAllKeys(keys)),
      delete: (keys: Key) => inOrder(() => store.delete(keys)),
    });
  return withOverrides(transaction, {
    store: transaction.store && wrap(transaction.store),
    objectStore: (name: string) => wrap(transaction.objectStore(name)),
  });
}

export function wrapConnection(connection: IDBPDatabase): IDBPDatabase {
  const transaction = (names: string[], mode: "readwrite", options?: IDBTransactionOptions) =>
    wrapTransaction(connection.transaction(names, mode, options));
  return withOverrides(connection, {
    transaction,
    get: async (name: string, key: Key) => withBlob(await connection.get(name, key)),
    getAll: async (name: string, keys?: Key) => (await connection.getAll(name, keys)).map(withBlob),
    async put(name: string, value: Stored, key: IDBValidKey) {
      const writing = transaction([name], "readwrite");
      return (await Promise.all([writing.objectStore(name).put(value, key), writing.done]))[0];
    },
  });
}
