/** Compares an incoming file or folder with the stored one of the same name. */

import { hasSameBytes } from "../base/bytes";
import type { StoredFile } from "./database";
import { copiesOf, type IncomingFile, pathsWithin } from "./files";

/** Each list holds paths. Files with the same bytes are in none. */
export interface Difference {
  added: string[];
  changed: string[];
  /** Files that are stored, but are not among the incoming ones. */
  missing: string[];
  /** The two cannot be mixed: one is a file and the other a folder, or they hold different Delta tables. */
  mustReplaceAll: boolean;
}

/** A file that was too large to copy, and is not linked, is known only by its size and time. */
async function isSameFile({ blob, size, modified }: StoredFile, incoming: Blob): Promise<boolean> {
  if (blob) return hasSameBytes(blob, incoming).catch(() => false); // it was edited on disk, and has no copy
  return size === incoming.size && incoming instanceof File && incoming.lastModified === modified;
}

export async function compareWithStored(root: string, incomingFiles: IncomingFile[]): Promise<Difference> {
  const stored = await copiesOf(pathsWithin(root));
  const incoming = new Set(incomingFiles.map(({ path }) => path));
  const changed: string[] = [];
  for (const { path, blob } of incomingFiles) {
    const old = stored.get(path);
    if (old && !(await isSameFile(old, blob))) changed.push(path);
  }
  const added = [...incoming].filter((path) => !stored.has(path));
  const missing = [...stored.keys()].filter((path) => !incoming.has(path));
  const hasDeltaLog = [...incoming, ...missing].some((path) => path.includes("/_delta_log/"));
  const mustReplaceAll =
    stored.has(root) !== incoming.has(root) || (hasDeltaLog && changed.length + missing.length > 0);
  return { added, changed, missing, mustReplaceAll };
}
