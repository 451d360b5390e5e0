/**
 * A full IndexedDB aborts any transaction that writes, even one that deletes far more. So the small records of a commit
 * that frees space are kept in localStorage, which has its own quota. They count as committed, and move to IndexedDB
 * once it has room.
 */
import { fromBase64, toBase64 } from "../base/packed";
import type { Writing } from "./database";
import type { StoredBlob } from "./workspaceTypes";

export interface Journal {
  /** It applies only while the stored revision is this one. */
  base: string;
  revision: string;
  changes: Map<string, StoredBlob | null>;
}

type Encoded = Omit<Journal, "changes"> & { changes: Array<[string, { id: string; text: string } | null]> };

const keyOf = (databaseName: string): string => `${databaseName} journal`;

function journalText(databaseName: string): string | null {
  try {
    return localStorage.getItem(keyOf(databaseName));
  } catch {
    return null; // the browser blocks localStorage, so no journal was ever written
  }
}

export const hasJournal = (databaseName: string): boolean => journalText(databaseName) !== null;

export function readJournal(databaseName: string, storedRevision: string): Journal | undefined {
  const found: Encoded | null = JSON.parse(journalText(databaseName) ?? "null");
  if (found?.base !== storedRevision) return undefined;
  const blobOf = (text: string) => new Blob([fromBase64(text)]);
  const changes = found.changes.map(([key, each]) => [key, each && { id: each.id, blob: blobOf(each.text) }] as const);
  return { ...found, changes: new Map(changes) };
}

/**
 * Returns a function that saves the journal. That function is synchronous, so it can be called inside a transaction.
 */
export async function prepareJournal(databaseName: string, journal: Journal): Promise<() => void> {
  const changes: Encoded["changes"] = [];
  for (const [key, each] of journal.changes)
    changes.push([key, each && { id: each.id, text: await toBase64(each.blob) }]);
  return () => localStorage.setItem(keyOf(databaseName), JSON.stringify({ ...journal, changes }));
}

export function writeChanges(transaction: Writing, { revision, changes }: Omit<Journal, "base">): Promise<unknown> {
  const catalog = transaction.objectStore("catalog");
  return Promise.all([
    transaction.objectStore("meta").put(revision, "revision"),
    ...[...changes].map(([key, each]) => (each ? catalog.put(each, key) : catalog.delete(key))),
  ]);
}

/** Moves the journal into IndexedDB, as part of this transaction. */
export async function applyJournal(transaction: Writing): Promise<void> {
  const { name } = transaction.db;
  const text = journalText(name);
  if (text === null) return;
  const journal = readJournal(name, (await transaction.objectStore("meta").get("revision")) ?? "");
  if (journal) await writeChanges(transaction, journal);
  transaction.addEventListener("complete", () => journalText(name) === text && localStorage.removeItem(keyOf(name)));
}
