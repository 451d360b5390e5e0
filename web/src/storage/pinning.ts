/**
 * Keeps a file that is edited on disk from being misread. Chromium and WebKit refuse to read it, but Firefox gives the
 * new bytes, cut to the old size. There the engine reads a copy, and engine/worker/edits.ts compares it with the file.
 */

import { readAll } from "./database";
import { useWorkspace } from "./workspace";
import type { WorkspaceFile } from "./workspaceTypes";

const REFUSES_EDITED_FILES = navigator.userAgent.includes("AppleWebKit/");
const TAIL_BYTES = 2 ** 16;

const pending = new Set<Promise<unknown>>();

/** The engine waits for this, because it caches the first version of a file that it sees. */
export const pendingPin = (): Promise<unknown> | undefined => [...pending][0];

async function pinFile(file: WorkspaceFile, stored: WorkspaceFile | undefined): Promise<WorkspaceFile> {
  if (stored?.id === file.id && stored.blob) return { ...file, original: file.blob, blob: stored.blob };
  const tail = await file.blob?.slice(-TAIL_BYTES).arrayBuffer();
  return { ...file, original: file.blob, tail: tail && new Uint8Array(tail) };
}

async function pin(paths: string[]): Promise<void> {
  const { records } = await readAll("files");
  const after = new Map<string, WorkspaceFile>();
  for (const path of paths) {
    const file = useWorkspace.getState().files.get(path);
    if (file) after.set(path, await pinFile(file, records.get(path)));
  }
  useWorkspace.setState(({ files }) => ({
    files: new Map([...files, ...[...after].filter(([path, file]) => files.get(path)?.id === file.id)]),
  }));
}

/**
 * Once `copying` has finished, each file is read from its copy. If a file has no copy, the worker checks its last
 * bytes.
 */
export function snapshotFiles(paths: string[], copying?: Promise<unknown>): void {
  if (REFUSES_EDITED_FILES) return;
  const work: Promise<unknown> = Promise.allSettled([copying])
    .then(() => pin(paths))
    .catch(() => {}) // the engine reports a file that cannot be read
    .finally(() => pending.delete(work));
  pending.add(work);
}
