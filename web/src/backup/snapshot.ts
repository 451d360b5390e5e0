/** A consistent snapshot of all flows, files and tables. */

import { useLibrary } from "../flow/library";
import { saveUnsaved, unsavedFlows } from "../flow/saving";
import { database, entriesOf, type Reading, revisionOf, STORES, useStorageLost } from "../storage/database";
import { isTemporary, MAX_STORED_BYTES, unsavedFiles } from "../storage/files";
import { getFlows } from "../storage/flows";
import type { Contents } from "../storage/safety";
import { useWorkspace } from "../storage/workspace";
import type { StoredBlob } from "../storage/workspaceTypes";

export interface Snapshot extends Contents {
  store: Map<string, StoredBlob>;
}

/** A stored Blob stays readable while we have a reference to it, whatever another tab commits or deletes afterwards. */
export async function readStored(transaction: Reading): Promise<Snapshot> {
  const [flows, files, store, revision] = await Promise.all([
    getFlows(transaction),
    entriesOf(transaction, "files"),
    entriesOf(transaction, "catalog"),
    revisionOf(transaction),
  ]);
  return { flows, files, store, revision };
}

export async function storedWork(): Promise<Snapshot | undefined> {
  await saveUnsaved().catch(() => {}); // autosave has already reported the error
  const transaction = database()?.transaction(STORES);
  return transaction && readStored(transaction);
}

/**
 * Includes work that could not be saved because storage is full, blocked or closed. That is when a backup matters most.
 */
export async function allWork(): Promise<Snapshot> {
  const stored = useStorageLost.getState() ? undefined : await storedWork();
  const { store, revision } = stored ?? useWorkspace.getState();
  const flows = new Map(
    [...(stored ?? useLibrary.getState()).flows, ...unsavedFlows()].map((saved) => [saved.id, saved]),
  );
  const files = new Map(stored?.files);
  for (const [path, file] of stored
    ? unsavedFiles()
    : [...useWorkspace.getState().files].filter(([, file]) => !isTemporary(file)))
    files.set(path, { ...file, blob: file.size > MAX_STORED_BYTES ? undefined : file.blob });
  return { flows: [...flows.values()], files, store, revision };
}
