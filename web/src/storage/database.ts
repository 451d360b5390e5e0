/** The IndexedDB layout. docs/formats.md describes it; a change needs a new version and a migration. */
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { EngineError } from "../engine/errors";
import type { Held, WorkspaceFile } from "../engine/protocol";
import type { FlowDocument } from "../generated/types";
import { demoId } from "../offline/demo/contents";

const LAYOUT_VERSION = 1;

/** Where the browser gives out handles, one reopens a file that was too large to copy. */
export interface StoredFile extends WorkspaceFile {
  handle?: FileSystemFileHandle;
}

interface Layout extends DBSchema {
  flows: { key: string; value: FlowDocument };
  files: { key: string; value: StoredFile };
  catalog: { key: string; value: Held };
  meta: { key: string; value: string };
}

export type Connection = IDBPDatabase<Layout>;
export const DURABLE = { durability: "strict" } as const;

/** Who the storage belongs to, beside the folder that the page is served from. */
export interface Tenant {
  hostOrigin: string;
  storage: string;
}

let connection: Connection | undefined;

/** Undefined where the browser allows no storage: then everything lives in memory. */
export function database(): Connection | undefined {
  return connection;
}

export async function openDatabase(tenant: Tenant | null, onOutdated: () => void): Promise<void> {
  // A demo has storage of its own, wherever its file is moved.
  const owner = [
    demoId ?? new URL(".", location.href).pathname,
    ...(tenant ? [tenant.hostOrigin, tenant.storage] : []),
  ];
  try {
    connection = await openDB<Layout>(`lite-flows ${JSON.stringify(owner)}`, LAYOUT_VERSION, {
      upgrade(fresh) {
        for (const name of ["flows", "files", "catalog", "meta"] as const) fresh.createObjectStore(name);
      },
      blocking() {
        connection?.close();
        onOutdated();
      },
    });
  } catch (error) {
    if (error instanceof DOMException && error.name === "VersionError") {
      throw EngineError.of(
        "storage",
        "This browser holds work saved by a newer Lite Flows. Reload to get that version.",
      );
    }
  }
}

export function storageError(error: unknown, what: string): EngineError {
  const full = error instanceof DOMException && error.name === "QuotaExceededError";
  return EngineError.of("storage", `${what} not saved: ${full ? "the browser's storage is full." : String(error)}`);
}

export async function readAll<Name extends "files" | "catalog">(name: Name) {
  const held = new Map<string, Layout[Name]["value"]>();
  if (!connection) return { held, revision: "" };
  const transaction = connection.transaction([name, "meta"]);
  const store = transaction.objectStore(name);
  const [keys, values, revision] = await Promise.all([
    store.getAllKeys(),
    store.getAll(),
    transaction.objectStore("meta").get("revision"),
  ]);
  for (const [index, key] of keys.entries()) held.set(key, values[index] as Layout[Name]["value"]);
  return { held, revision: revision ?? "" };
}
