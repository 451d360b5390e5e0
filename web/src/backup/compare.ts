/** Compares the flows and files of a backup with the stored ones. The engine compares the catalog. */

import { hasSameBytes } from "../base/bytes";
import { rootOf } from "../flow/addFiles";
import { nameOf, sizeAndAge, withNewPaths } from "../flow/library";
import { isSame } from "../flow/merge";
import type { BackupItem } from "../generated/types";
import type { SavedFlow } from "../storage/flows";
import type { WorkspaceFile } from "../storage/workspaceTypes";
import { bytes, formatTimestamp, pluralize } from "../ui/words";
import type { UnpackedEntry } from "./archive";

const restoredSuffix = (number: number): string => (number > 1 ? ` (restored ${number})` : " (restored)");

function newItem(kind: "flow" | "file", id: string, name: string, backup: string): BackupItem {
  return { kind, key: `${kind} ${id}`, name, state: "added", here: "", backup, copy: "" };
}

/** Maps the id of a flow in the backup to the id of the copy that an earlier restore made of it. */
export function earlierCopies(backup: SavedFlow[], here: SavedFlow[]): Map<string, string> {
  const copies = new Map<string, string>();
  // A copy may run other copies, so repeat until no more are found.
  for (let before = -1; copies.size > before; ) {
    before = copies.size;
    for (const { id, flow } of backup) {
      const isCopy = ({ flow: other }: SavedFlow) =>
        nameOf(other).startsWith(`${nameOf(flow)} (restored`) &&
        [flow, withNewPaths(flow, copies)].some((each) => isSame(other, { ...each, name: other.name }));
      const copy = here.some((saved) => saved.id === id && !isSame(saved.flow, flow)) && here.find(isCopy);
      if (copy) copies.set(id, copy.id);
    }
  }
  return copies;
}

/** The copy that an earlier restore made counts as the same, so that restoring twice adds nothing. */
export function compareFlows(backup: SavedFlow[], here: SavedFlow[]): BackupItem[] {
  const names = new Set([...here, ...backup].map(({ flow }) => nameOf(flow)));
  const copies = earlierCopies(backup, here);
  return backup.map(({ id, flow, modified }) => {
    const item = newItem("flow", id, nameOf(flow), sizeAndAge(flow, modified));
    const mine = here.find((saved) => saved.id === id);
    if (!mine) return item;
    if (copies.has(id) || [flow, withNewPaths(flow, copies)].some((each) => isSame(mine.flow, each)))
      return { ...item, state: "same" };
    for (let number = 1; ; number++) {
      const copy = item.name + restoredSuffix(number);
      if (names.has(copy)) continue;
      names.add(copy);
      const renamed = nameOf(mine.flow) === item.name ? "" : `Now “${nameOf(mine.flow)}” · `;
      return { ...item, state: "differs", here: renamed + sizeAndAge(mine.flow, mine.modified), copy };
    }
  });
}

type Files = Array<Omit<WorkspaceFile, "id"> & { key: string }>;

/** A file that the backup left out can be compared only by size. */
async function hasSameFiles(backup: Files, here: Files): Promise<boolean> {
  const within = (key: string) => key.slice(rootOf(key).length);
  const mine = new Map(here.map((file) => [within(file.key), file]));
  if (mine.size !== backup.length || backup.some(({ key, size }) => mine.get(within(key))?.size !== size)) return false;
  for (const { key, blob } of backup) {
    const own = mine.get(within(key))?.blob;
    if (blob && !(own && (await hasSameBytes(blob, own).catch(() => false)))) return false;
  }
  return true;
}

function describeFiles(root: string, files: Files): string {
  const size = bytes(files.reduce((sum, file) => sum + file.size, 0));
  const latest = files.reduce((time, { modified = 0 }) => Math.max(time, modified), 0);
  return [files[0]?.key !== root && pluralize(files.length, "file"), size, formatTimestamp(latest)]
    .filter(Boolean)
    .join(" · ");
}

export const byRoot = <File extends { key: string }>(files: File[]): Map<string, File[]> =>
  Map.groupBy(files, ({ key }) => rootOf(key));

/**
 * A folder is compared as one item. If a copy of one file were put inside it, flows that read the whole folder would
 * get duplicate rows.
 */
export async function compareFiles(backup: UnpackedEntry[], stored: Map<string, WorkspaceFile>): Promise<BackupItem[]> {
  const [theirs, here] = [byRoot(backup), byRoot([...stored].map(([key, file]) => ({ ...file, key })))];
  async function compare(root: string, files: UnpackedEntry[]): Promise<BackupItem> {
    const [item, mine] = [newItem("file", root, root, describeFiles(root, files)), here.get(root)];
    if (!mine) return item;
    if (await hasSameFiles(files, mine)) return { ...item, state: "same" };
    for (let number = 1; ; number++) {
      const copy = root.replace(/(?<=.)(?=\.|$)/, restoredSuffix(number));
      const earlier = here.get(copy);
      if (earlier && (await hasSameFiles(files, earlier))) return { ...item, state: "same" };
      if (!earlier && !theirs.has(copy)) return { ...item, state: "differs", here: describeFiles(root, mine), copy };
    }
  }
  const items: BackupItem[] = [];
  for (const [root, files] of theirs) {
    // A file that the backup lists without its content must not replace a stored file.
    if (!here.has(root) || files.some(({ blob }) => blob)) items.push(await compare(root, files));
  }
  return items;
}
