/** From files that the user brings to nodes that read them. */

import { type Arrival, addFiles, isWithin, reopenFile } from "../storage/files";
import { useWorkspace } from "../storage/workspace";
import { showMessage } from "../ui/toasts";
import { pickArrivals } from "../ui/transfer";
import { tracked } from "./autosave";
import { literally } from "./document";
import { goTo } from "./screen";
import { createNode, isRefused, select, useFlow } from "./store";

export const rootOf = (path: string): string => path.split("/")[0] as string;

/** Gives the files and folders that were added. Each replaces, whole, any of the same name. */
export function takeIn(arrivals: Arrival[]): string[] {
  if (isRefused()) return [];
  const roots = [...new Set(arrivals.map(({ path }) => rootOf(path)))];
  const before = [...useWorkspace.getState().files];
  void tracked(addFiles(arrivals, roots));
  for (const root of roots) {
    const old = before.flatMap(([path, { blob }]) => (blob && isWithin(path, root) ? [{ path, blob }] : []));
    const fresh = arrivals.filter(({ path }) => isWithin(path, root));
    if (old.length > 0) showMessage(`Replaced ${root}.`, { label: "Keep both", act: () => keepBoth(root, old, fresh) });
  }
  return roots;
}

function keepBoth(root: string, old: Arrival[], fresh: Arrival[]): void {
  if (isRefused()) return;
  const taken = new Set([...useWorkspace.getState().files.keys()].map(rootOf));
  let name = root;
  for (let copy = 2; taken.has(name); copy++) name = root.replace(/(?=\.|$)/, ` (${copy})`);
  const renamed = fresh.map((arrival) => ({ ...arrival, path: name + arrival.path.slice(root.length) }));
  void tracked(addFiles([...old, ...renamed], [root]));
  showFile(name);
}

/** Selects the node that reads this file or folder, or adds one. */
export function showFile(root: string): void {
  const { nodes } = useFlow.getState().flow;
  goTo("Flow");
  const reader = nodes.find(({ type, settings }) => type !== "write" && isWithin(String(settings?.path), root));
  if (reader) select(reader.id);
  else createNode("read", { settings: { path: root } });
}

/** For the file control of the selected step. */
export async function chooseFile(what: "one" | "folder", setPath: (path: string) => void): Promise<void> {
  const [root] = takeIn(await pickArrivals(what));
  if (root) setPath(literally(root));
}

/** For a file or folder that the workspace lacks, or kept no copy of. */
export async function relink(path: string): Promise<void> {
  if (isRefused()) return;
  const reopened = await reopenFile(path);
  if (reopened) return tracked(addFiles([reopened]));
  const root = rootOf(path);
  const isFolder = root !== path ? !root.toLowerCase().endsWith(".zip") : !root.includes(".");
  const picked = await pickArrivals(isFolder ? "folder" : "one");
  const underOldName = picked.map((arrival) => ({
    ...arrival,
    path: root + arrival.path.slice(rootOf(arrival.path).length),
  }));
  if (picked.length > 0) await tracked(addFiles(underOldName, [root]));
}
