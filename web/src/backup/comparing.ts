/** How the flows and files of a backup stand to those here. The engine compares the catalog. */

import { hasSameBytes } from "../base/bytes";
import { rootOf } from "../flow/addFiles";
import { nameOf, sizeAndAge, withNewPaths } from "../flow/library";
import { isSame } from "../flow/merge";
import type { BackupItem } from "../generated/types";
import type { SavedFlow } from "../storage/flows";
import type { WorkspaceFile } from "../storage/held";
import { bytes, counted, moment } from "../ui/words";
import type { Unpacked } from "./archive";

const mark = (number: number): string => (number > 1 ? ` (restored ${number})` : " (restored)");

function added(kind: "flow" | "file", id: string, name: string, backup: string): BackupItem {
  return { kind, key: `${kind} ${id}`, name, state: "added", here: "", backup, copy: "" };
}

/** By the id of a flow in the backup, the id of the copy that an earlier restore made of it. */
export function earlierCopies(backup: SavedFlow[], here: SavedFlow[]): Map<string, string> {
  const copies = new Map<string, string>();
  // A copy may run other copies, so each that is found may show up more.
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
    const item = added("flow", id, nameOf(flow), sizeAndAge(flow, modified));
    const mine = here.find((saved) => saved.id === id);
    if (!mine) return item;
    if (copies.has(id) || [flow, withNewPaths(flow, copies)].some((each) => isSame(mine.flow, each)))
      return { ...item, state: "same" };
    for (let number = 1; ; number++) {
      const copy = item.name + mark(number);
      if (names.has(copy)) continue;
      names.add(copy);
      const renamed = nameOf(mine.flow) === item.name ? "" : `Now “${nameOf(mine.flow)}” · `;
      return { ...item, state: "differs", here: renamed + sizeAndAge(mine.flow, mine.modified), copy };
    }
  });
}

type Files = Array<Omit<WorkspaceFile, "id"> & { key: string }>;

/** The size is all that a backup knows of a file that it left out. */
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

function told(root: string, files: Files): string {
  const size = bytes(files.reduce((sum, file) => sum + file.size, 0));
  const latest = files.reduce((time, { modified = 0 }) => Math.max(time, modified), 0);
  return [files[0]?.key !== root && counted(files.length, "file"), size, moment(latest)].filter(Boolean).join(" · ");
}

export const byRoot = <File extends { key: string }>(files: File[]): Map<string, File[]> =>
  Map.groupBy(files, ({ key }) => rootOf(key));

/** A folder is one item. A copy of one file put within it would be read as more rows by the flows that stack it. */
export async function compareFiles(backup: Unpacked[], held: Map<string, WorkspaceFile>): Promise<BackupItem[]> {
  const [theirs, here] = [byRoot(backup), byRoot([...held].map(([key, file]) => ({ ...file, key })))];
  async function compare(root: string, files: Unpacked[]): Promise<BackupItem> {
    const [item, mine] = [added("file", root, root, told(root, files)), here.get(root)];
    if (!mine) return item;
    if (await hasSameFiles(files, mine)) return { ...item, state: "same" };
    for (let number = 1; ; number++) {
      const copy = root.replace(/(?<=.)(?=\.|$)/, mark(number));
      const earlier = here.get(copy);
      if (earlier && (await hasSameFiles(files, earlier))) return { ...item, state: "same" };
      if (!earlier && !theirs.has(copy)) return { ...item, state: "differs", here: told(root, mine), copy };
    }
  }
  const items: BackupItem[] = [];
  for (const [root, files] of theirs) {
    // A mere name must not take the place of a file.
    if (!here.has(root) || files.some(({ blob }) => blob)) items.push(await compare(root, files));
  }
  return items;
}
