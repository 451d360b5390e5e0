/** A host adds a folder one file at a time. Each change redraws the page, so files in quick succession are added together. */

import { addTemporaryFiles } from "../storage/files";
import { trustForThisVisit } from "../storage/trust";

const INTERVAL_MS = 250;

const waiting = new Map<string, { path: string; blob: Blob; mayRun: boolean }>();
let timer: ReturnType<typeof setTimeout> | undefined;

export function addHostFile(path: string, blob: Blob, mayRun: boolean): void {
  waiting.set(path, { path, blob, mayRun });
  if (timer === undefined) flushHostFiles();
}

/** Call it before anything that may depend on the files. */
export function flushHostFiles(): void {
  const files = [...waiting.values()];
  waiting.clear();
  clearTimeout(timer);
  timer = files.length > 0 ? setTimeout(flushHostFiles, INTERVAL_MS) : undefined;
  if (files.length > 0) trustForThisVisit(addTemporaryFiles(files).filter((_, index) => files[index]?.mayRun));
}
