/** Undoable replacement and removal of stored files. The old content is kept until the page is closed. */

import { create } from "zustand";
import { EngineError } from "../base/errors";
import type { StoredFile } from "../storage/database";
import { addFiles, copiesOf, type IncomingFile, MAX_STORED_BYTES, restoreFiles } from "../storage/files";
import { useWorkspace } from "../storage/workspace";
import { type Action, showError, showMessage } from "../ui/toasts";
import { trackSave } from "./autosave";
import { assertAllowed } from "./limits";

const MAX_UNDOABLE_CHANGES = 20;

export interface FileChange {
  text: string;
  before: Map<string, StoredFile>;
  /** The file id at each affected path after the change, or undefined if the file was removed. */
  after: Map<string, string | undefined>;
  onUndone?(): void;
}

/** The latest first. */
export const useFileChanges = create<{ changes: FileChange[] }>(() => ({ changes: [] }));

/** A stored blob counts against the site's quota for as long as the page holds it, so removing it would free nothing. */
async function copyToMemory(file: StoredFile): Promise<StoredFile> {
  if (!file.blob || file.size > MAX_STORED_BYTES) return file;
  return { ...file, blob: await new Response(file.blob.stream()).blob().catch(() => file.blob) };
}

export async function changeFiles(text: string, incomingFiles: IncomingFile[], removed: string[]): Promise<FileChange> {
  const touched = [...incomingFiles.map(({ path }) => path), ...removed];
  const before = await copiesOf(touched);
  for (const [path, file] of before) before.set(path, await copyToMemory(file));
  void trackSave(addFiles(incomingFiles, removed));
  const { files } = useWorkspace.getState();
  const change = { text, before, after: new Map(touched.map((path) => [path, files.get(path)?.id])) };
  useFileChanges.setState(({ changes }) => ({ changes: [change, ...changes].slice(0, MAX_UNDOABLE_CHANGES) }));
  return change;
}

/** A change cannot be undone once one of its files has changed again, because the later content would be lost. */
export const canUndo = ({ after }: FileChange, files = useWorkspace.getState().files): boolean =>
  [...after].every(([path, id]) => files.get(path)?.id === id);

/** `others` are stored in the same transaction. */
export function revertChange(change: FileChange, others: IncomingFile[] = []): void {
  assertAllowed();
  if (!canUndo(change)) throw EngineError.of("refused", "That cannot be undone, as the files have changed again.");
  void trackSave(restoreFiles(change.before, [...change.after.keys()], others));
  useFileChanges.setState(({ changes }) => ({ changes: changes.filter((other) => other !== change) }));
}

export function undoChange(change: FileChange): void {
  try {
    revertChange(change);
    change.onUndone?.();
  } catch (error) {
    showError(error);
  }
}

export function offerUndo(change: FileChange, ...others: Action[]): void {
  showMessage(change.text, { label: "Undo", act: () => undoChange(change) }, ...others);
}
