/** The user's files, by path. */
import type { Held } from "../engine/protocol";
import { DURABLE, database, readAll, storageError } from "./database";
import { newId } from "./ids";
import { useWorkspace } from "./workspace";

/** A larger file is read where it is, and must be added again after a reload. */
export const MOST_BYTES_KEPT = 256 * 2 ** 20;

function hold(path: string, held: Held): void {
  useWorkspace.setState(({ files }) => ({ files: new Map(files).set(path, held) }));
}

export async function loadFiles(): Promise<void> {
  useWorkspace.setState({ files: (await readAll("files")).held });
}

/** Usable at once, and for this visit only. It replaces any file of that path. */
export function lendFile(path: string, blob: Blob): Held {
  const held = { id: newId(), blob };
  hold(path, held);
  return held;
}

/** Usable at once. The promise is for the copy that outlives the tab. */
export async function addFile(path: string, blob: Blob): Promise<void> {
  const held = lendFile(path, blob);
  const connection = database();
  if (!connection) return;
  try {
    // The older copy goes first: if this one is not kept, a reload must not bring back stale content.
    await connection.delete("files", path);
    if (blob.size > MOST_BYTES_KEPT) return;
    const transaction = connection.transaction("files", "readwrite", DURABLE);
    await Promise.all([transaction.done, transaction.store.put({ id: held.id, blob: blob.slice() }, path)]);
  } catch (error) {
    throw storageError(error, `${path} can be used now, but was`);
  }
}
