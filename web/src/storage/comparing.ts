/** How a file or folder that the user brings differs from the stored one of its name. */

import { hasSameBytes } from "../base/bytes";
import type { StoredFile } from "./database";
import { copiesOf, type IncomingFile, pathsWithin } from "./files";

/** Each list holds paths. Files with the same bytes are in none. */
export interface Difference {
  added: string[];
  changed: string[];
  /** They are stored, but were not brought. */
  lacking: string[];
  /** The two cannot be mixed: one is a file and the other a folder, or they hold different Delta tables. */
  isIndivisible: boolean;
}

/** A file that was too large to copy, and is not linked, is known only by its size and time. */
async function isSameFile({ blob, size, modified }: StoredFile, brought: Blob): Promise<boolean> {
  if (blob) return hasSameBytes(blob, brought).catch(() => false); // it was edited on disk, and has no copy
  return size === brought.size && brought instanceof File && brought.lastModified === modified;
}

export async function compareWithStored(root: string, arrivals: IncomingFile[]): Promise<Difference> {
  const stored = await copiesOf(pathsWithin(root));
  const brought = new Set(arrivals.map(({ path }) => path));
  const changed: string[] = [];
  for (const { path, blob } of arrivals) {
    const old = stored.get(path);
    if (old && !(await isSameFile(old, blob))) changed.push(path);
  }
  const added = [...brought].filter((path) => !stored.has(path));
  const lacking = [...stored.keys()].filter((path) => !brought.has(path));
  const hasDeltaLog = [...brought, ...lacking].some((path) => path.includes("/_delta_log/"));
  const isIndivisible = stored.has(root) !== brought.has(root) || (hasDeltaLog && changed.length + lacking.length > 0);
  return { added, changed, lacking, isIndivisible };
}
