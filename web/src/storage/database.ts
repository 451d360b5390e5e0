/** The IndexedDB layout. docs/contributing/formats.md describes it; a change needs a new version and a migration. */
import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { create } from "zustand";
import { IS_WEBKIT } from "../base/browser";
import { demoId } from "../base/demo";
import { EngineError } from "../base/errors";
import type { FlowDocument } from "../generated/types";
import { applyJournal, readJournal } from "./journal";
import { emptyParseCaches } from "./parseFolder";
import { isBlobRefusal, refusesBlobs, wrapConnection } from "./withoutBlobs";
import type { StoredBlob, WorkspaceFile } from "./workspaceTypes";

const LAYOUT_VERSION = 2;

/** Where the browser supports file handles, `handle` reopens a file that was too large to copy. */
export interface StoredFile extends WorkspaceFile {
  handle?: FileSystemFileHandle;
}

interface Layout extends DBSchema {
  flows: { key: string; value: FlowDocument };
  files: { key: string; value: StoredFile };
  catalog: { key: string; value: StoredBlob };
  meta: { key: string; value: string };
}

export type Connection = IDBPDatabase<Layout>;
export const STORES = ["flows", "files", "catalog", "meta"] as const;
type StoreName = (typeof STORES)[number];
export type Reading = IDBPTransaction<Layout, ArrayLike<StoreName>, "readonly" | "readwrite">;
export type Writing = IDBPTransaction<Layout, ArrayLike<StoreName>, "readwrite">;
export const DURABLE = { durability: "strict" } as const;

/** Identifies an embed's storage, together with the folder that the page is served from. */
export interface Tenant {
  hostOrigin: string;
  storage: string;
}

let connection: Connection | undefined;
let isPrivate = false;

/** The connection was closed under us: by a newer release in another tab, or as the site's data was cleared. */
export const useStorageLost = create(() => false);

/** Undefined where the browser allows no storage: then everything lives in memory. */
export function database(): Connection | undefined {
  return connection;
}

/** In Safari's private windows, storage is in memory and ends with the tab. Other browsers do not reveal this. */
export const isPrivateWindow = (): boolean => isPrivate;

/** What is stored will be there on the next visit. */
export const isDurable = (): boolean => connection !== undefined && !isPrivate;

function closeDatabase(): void {
  connection?.close();
  useStorageLost.setState(true);
}

async function adaptToWebKit(opened: IDBPDatabase): Promise<IDBPDatabase> {
  if (!IS_WEBKIT) return opened;
  isPrivate = await refusesBlobs(opened);
  // Records stored as bytes must stay readable, even if the browser accepts Blobs on a later visit.
  if (isPrivate) await opened.put("meta", "", "bytes");
  const storesBytes = await opened.count("meta", "bytes");
  // WebKit never ends a transaction whose Blob it has refused, and every later one would wait for ever.
  opened.addEventListener("error", ({ target }) => isBlobRefusal((target as IDBRequest).error) && closeDatabase());
  return storesBytes ? wrapConnection(opened) : opened;
}

export async function openDatabase(tenant: Tenant | null, onOutdated: () => void): Promise<void> {
  // A demo has storage of its own, wherever its file is moved.
  const owner = [
    demoId ?? new URL(".", location.href).pathname,
    ...(tenant ? [tenant.hostOrigin, tenant.storage] : []),
  ];
  try {
    const opened = await openDB<Layout>(`lite-flows ${JSON.stringify(owner)}`, LAYOUT_VERSION, {
      // Version 2 has the stores of version 1. flow/migration.ts updates what they hold.
      upgrade(created, oldVersion) {
        if (oldVersion === 0) for (const name of STORES) created.createObjectStore(name);
      },
      blocking() {
        closeDatabase();
        onOutdated();
      },
      terminated: () => useStorageLost.setState(true),
    });
    connection = (await adaptToWebKit(opened as IDBPDatabase)) as Connection;
  } catch (error) {
    if (error instanceof DOMException && error.name === "VersionError") {
      throw EngineError.of(
        "storage",
        "This browser holds work saved by a newer Lite Flows. Reload to get that version.",
      );
    }
  }
}

export const isFullError = (error: unknown): boolean =>
  error instanceof DOMException && error.name === "QuotaExceededError";

export function storageError(error: unknown, what: string): EngineError {
  if (error instanceof EngineError) return error;
  if (useStorageLost.getState()) {
    return EngineError.of(
      "storage",
      `${what} not saved: the browser has closed its storage. Back up, and then reload.`,
    );
  }
  const cause = isFullError(error) ? "the browser's storage is full." : String(error);
  return EngineError.of("storage", `${what} not saved: ${cause}`);
}

/** If the storage is full, the parse cache gives way, and `write` is tried again. */
export async function withRoom<Result>(write: () => Promise<Result>): Promise<Result> {
  try {
    return await write();
  } catch (error) {
    if (isFullError(error) && (await emptyParseCaches())) return write();
    throw error;
  }
}

/** All that `work` writes is durable when this resolves, and none of it if this rejects. It may be called twice. */
export const inTransaction: typeof tryTransaction = (names, work) => withRoom(() => tryTransaction(names, work));

async function tryTransaction<Result>(
  names: readonly StoreName[],
  work: (transaction: Writing) => Promise<Result>,
): Promise<Result> {
  const transaction: Writing = (connection as Connection).transaction<ArrayLike<StoreName>, "readwrite">(
    names,
    "readwrite",
    DURABLE,
  );
  try {
    const working = names.includes("catalog")
      ? applyJournal(transaction).then(() => work(transaction))
      : work(transaction);
    return (await Promise.all([working, transaction.done]))[0];
  } catch (error) {
    // When storage is full, the requests report only an abort. The transaction has the real error.
    if (transaction.error) throw transaction.error;
    try {
      transaction.abort();
    } catch {
      // It has ended already.
    }
    throw error;
  }
}

async function journalOf(transaction: Reading) {
  const stored = (await transaction.objectStore("meta").get("revision")) ?? "";
  return readJournal(transaction.db.name, stored) ?? { revision: stored, changes: [] };
}

export const revisionOf = async (transaction: Reading): Promise<string> => (await journalOf(transaction)).revision;

export async function entriesOf<Name extends "files" | "catalog">(transaction: Reading, name: Name) {
  const store = transaction.objectStore(name);
  const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()]);
  const entries = new Map(keys.map((key, index) => [key as string, values[index] as Layout[Name]["value"]]));
  for (const [key, each] of name === "catalog" ? (await journalOf(transaction)).changes : []) {
    if (each) entries.set(key, each);
    else entries.delete(key);
  }
  return entries;
}

export async function readAll<Name extends "files" | "catalog">(name: Name) {
  if (!connection) return { records: new Map<string, Layout[Name]["value"]>(), revision: "" };
  const transaction = connection.transaction<ArrayLike<StoreName>>([name, "meta"]);
  const [records, revision] = await Promise.all([entriesOf(transaction, name), revisionOf(transaction)]);
  return { records, revision };
}
