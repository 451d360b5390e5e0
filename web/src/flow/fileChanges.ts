/** Replaces and removes stored files so that it can be undone. The old content is held until the page is closed. */

import { create } from "zustand";
import { EngineError } from "../base/errors";
import type { StoredFile } from "../storage/database";
import { addFiles, copiesOf, type IncomingFile, MAX_STORED_BYTES, putBack } from "../storage/files";
import { useWorkspace } from "../storage/workspace";
import { type Action, showError, showMessage } from "../ui/toasts";
import { tracked } from "./autosave";
import { assertAllowed } from "./limits";

const MOST_REMEMBERED = 20;

export interface FileChange {
  text: string;
  before: Map<string, StoredFile>;
  /** The id that it left at each path that it touched, or undefined for no file. */
  after: Map<string, string | undefined>;
  onUndone?(): void;
}

/** The latest first. */
export const useFileChanges = create<{ changes: FileChange[] }>(() => ({ changes: [] }));

/** A stored blob counts against the site's quota for as long as the page holds it, so removing it would free nothing. */
async function detached(file: StoredFile): Promise<StoredFile> {
  if (!file.blob || file.size > MAX_STORED_BYTES) return file;
  return { ...file, blob: await new Response(file.blob.stream()).blob().catch(() => file.blob) };
}

export async function changeFiles(text: string, arrivals: IncomingFile[], removed: string[]): Promise<FileChange> {
  const touched = [...arrivals.map(({ path }) => path), ...removed];
  const before = await copiesOf(touched);
  for (const [path, file] of before) before.set(path, await detached(file));
  void tracked(addFiles(arrivals, removed));
  const { files } = useWorkspace.getState();
  const change = { text, before, after: new Map(touched.map((path) => [path, files.get(path)?.id])) };
  useFileChanges.setState(({ changes }) => ({ changes: [change, ...changes].slice(0, MOST_REMEMBERED) }));
  return change;
}

/** Not once one of its files has changed again, since that later content would be lost. */
export const canUndo = ({ after }: FileChange, files = useWorkspace.getState().files): boolean =>
  [...after].every(([path, id]) => files.get(path)?.id === id);

/** `others` are stored in the same transaction. */
export function takeBackChange(change: FileChange, others: IncomingFile[] = []): void {
  assertAllowed();
  if (!canUndo(change)) throw EngineError.of("refused", "That cannot be undone, as the files have changed again.");
  void tracked(putBack(change.before, [...change.after.keys()], others));
  useFileChanges.setState(({ changes }) => ({ changes: changes.filter((other) => other !== change) }));
}

export function undoChange(change: FileChange): void {
  try {
    takeBackChange(change);
    change.onUndone?.();
  } catch (error) {
    showError(error);
  }
}

export function offerUndo(change: FileChange, ...others: Action[]): void {
  showMessage(change.text, { label: "Undo", act: () => undoChange(change) }, ...others);
}
