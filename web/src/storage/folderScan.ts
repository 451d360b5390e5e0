/** Keeps the workspace's files the same as the linked folders. Nothing is copied: the engine reads the files in place. */
import { failureOf } from "../base/errors";
import { queue } from "../base/queue";
import { isLinked, LINKED_PREFIX, loadFiles } from "./files";
import { isError, listFolder, versionOf } from "./folderHandles";
import { type FolderLink, type FolderState, linkAt, loadLinks, useFolders } from "./folderLinks";
import { useWorkspace } from "./workspace";
import type { WorkspaceFile } from "./workspaceTypes";

/** A file is taken to be finished once it has not changed for this long. */
const QUIET_MS = 2000;
const SCAN_EVERY_MS = 1000;

/** A new file is left out until it is finished. One that is seen to change is listed, so that reading it says why not. */
interface Sighting {
  file: File | null;
  since: number;
  state: "new" | "changing" | "finished" | "gone";
}

/** By the id of the link, and then by path. */
const sightings = new Map<string, Map<string, Sighting>>();
const enqueue = queue();

export const linkedFileId = ({ id }: FolderLink, path: string, file: File): string =>
  `${LINKED_PREFIX}${id} ${versionOf(file)} ${path}`;

// Windows gives a file its full size before it copies the content, and keeps it locked meanwhile.
const isReadable = (file: File): Promise<boolean> =>
  file
    .slice(0, 1)
    .arrayBuffer()
    .then(Boolean, () => false);

async function sight(file: File | null, before: Sighting | undefined, isFirstScan: boolean): Promise<Sighting> {
  const now = Date.now();
  if (!file) return { file, since: now, state: "changing" };
  if (!before)
    return { file, since: now, state: isFirstScan && now - file.lastModified > QUIET_MS ? "finished" : "new" };
  if (!before.file || versionOf(before.file) !== versionOf(file)) return { file, since: now, state: "changing" };
  if (before.state === "finished" || now - before.since < QUIET_MS) return before;
  return { file, since: before.since, state: (await isReadable(file)) ? "finished" : "changing" };
}

async function scan(link: FolderLink): Promise<FolderState> {
  const before = sightings.get(link.id);
  try {
    if ((await link.handle.queryPermission({ mode: "read" })) !== "granted") return { status: "locked", waiting: [] };
    const seen = new Map<string, Sighting>();
    for (const [path, file] of await listFolder(link.handle, link.name))
      seen.set(path, await sight(file, before?.get(path), !before));
    // Some programs replace a file by deleting it first.
    for (const [path, last] of before ?? []) {
      const gone: Sighting = last.state === "gone" ? last : { file: null, since: Date.now(), state: "gone" };
      if (!seen.has(path) && Date.now() - gone.since < QUIET_MS) seen.set(path, gone);
    }
    sightings.set(link.id, seen);
    return { status: "ready", waiting: [...seen].flatMap(([path, { state }]) => (state === "finished" ? [] : path)) };
  } catch (error) {
    const isGone = isError(error, "NotFoundError");
    const problem = isGone ? `The linked folder ${link.name} was moved or deleted.` : failureOf(error).message;
    return { status: "failed", problem, waiting: [] };
  }
}

function filesOf(link: FolderLink): Array<[string, WorkspaceFile]> {
  return [...(sightings.get(link.id) ?? [])].flatMap(([path, { file, state }]): Array<[string, WorkspaceFile]> => {
    if (state === "new" || state === "gone") return [];
    if (state === "changing" || !file) return [[path, { id: `${LINKED_PREFIX}busy ${path}`, size: 0, isBusy: true }]];
    return [[path, { id: linkedFileId(link, path, file), blob: file, size: file.size, modified: file.lastModified }]];
  });
}

/** Leaves the workspace alone if nothing has changed, since any change makes the page compute its previews again. */
function publish(linked: Map<string, WorkspaceFile>): void {
  const { files } = useWorkspace.getState();
  const others = [...files].filter(([path, file]) => !isLinked(file) && !linkAt(path));
  const isSame =
    files.size === others.length + linked.size && [...linked].every(([path, { id }]) => files.get(path)?.id === id);
  if (!isSame) useWorkspace.setState({ files: new Map([...others, ...linked]) });
}

async function scanAll(): Promise<void> {
  const { links } = useFolders.getState();
  const states = new Map<string, FolderState>();
  for (const link of links) states.set(link.name, await scan(link));
  const ready = links.filter(({ name }) => states.get(name)?.status === "ready");
  publish(new Map(ready.flatMap(filesOf)));
  if (JSON.stringify([...states]) !== JSON.stringify([...useFolders.getState().states]))
    useFolders.setState({ states });
}

export const scanFolders = (): Promise<void> => enqueue(scanAll);

/** No scan sees what `work` does to the folders until it is done. It reports each file that it has finished. */
export function betweenScans<T>(
  work: (finished: (link: FolderLink, path: string, file: File) => void) => Promise<T>,
): Promise<T> {
  return enqueue(() =>
    work((link, path, file) => sightings.get(link.id)?.set(path, { file, since: 0, state: "finished" })),
  );
}

/** After the links have changed. A link hides the stored files of the same name for as long as it lasts. */
export async function reloadFolders(): Promise<void> {
  await loadLinks();
  await loadFiles();
  await scanFolders();
}

export async function watchFolders(): Promise<void> {
  useFolders.setState({ isOffered: true });
  await loadLinks();
  async function poll(): Promise<void> {
    const started = performance.now();
    if (useFolders.getState().links.length > 0) await scanFolders();
    // A large folder is listed less often, so that it takes a small share of the time.
    setTimeout(poll, Math.max(SCAN_EVERY_MS, 10 * (performance.now() - started)));
  }
  addEventListener("focus", scanFolders);
  void poll();
}
