/**
 * Keeps a file that is edited on disk from being misread. Chromium and WebKit refuse to read it, but Firefox gives the
 * new bytes, cut to the old size. There the engine reads a copy, and engine/worker/edits.ts compares it with the file.
 */

import { readAll } from "./database";
import type { WorkspaceFile } from "./held";
import { useWorkspace } from "./workspace";

const REFUSES_EDITED_FILES = navigator.userAgent.includes("AppleWebKit/");
const TAIL_BYTES = 2 ** 16;

const underWay = new Set<Promise<unknown>>();

/** The engine waits for this, since it would remember the file that it saw first. */
export const pinning = (): Promise<unknown> | undefined => [...underWay][0];

async function pinned(file: WorkspaceFile, stored: WorkspaceFile | undefined): Promise<WorkspaceFile> {
  if (stored?.id === file.id && stored.blob) return { ...file, original: file.blob, blob: stored.blob };
  const tail = await file.blob?.slice(-TAIL_BYTES).arrayBuffer();
  return { ...file, original: file.blob, tail: tail && new Uint8Array(tail) };
}

async function pin(paths: string[]): Promise<void> {
  const { held } = await readAll("files");
  const after = new Map<string, WorkspaceFile>();
  for (const path of paths) {
    const file = useWorkspace.getState().files.get(path);
    if (file) after.set(path, await pinned(file, held.get(path)));
  }
  useWorkspace.setState(({ files }) => ({
    files: new Map([...files, ...[...after].filter(([path, file]) => files.get(path)?.id === file.id)]),
  }));
}

/** Once `copying` has ended, each is read from its copy. Of one that has none, the worker checks the last bytes. */
export function pinFiles(paths: string[], copying?: Promise<unknown>): void {
  if (REFUSES_EDITED_FILES) return;
  const work: Promise<unknown> = Promise.allSettled([copying])
    .then(() => pin(paths))
    .catch(() => {}) // the engine names a file that cannot be read
    .finally(() => underWay.delete(work));
  underWay.add(work);
}
