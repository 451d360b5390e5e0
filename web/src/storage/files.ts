/** The user's files, by path. Folders are not stored: they are only path prefixes. */

import { newId } from "../base/ids";
import { DURABLE, database, readAll, type StoredFile, storageError, withRoom } from "./database";
import { linkAt } from "./folderLinks";
import { snapshotFiles } from "./pinning";
import { notifyOtherTabs } from "./tabs";
import { useWorkspace } from "./workspace";
import type { WorkspaceFile } from "./workspaceTypes";

/** A larger file is read where it is, and must be linked again after a reload. */
export const MAX_STORED_BYTES = 256 * 2 ** 20;

export interface IncomingFile {
  path: string;
  blob: Blob;
  handle?: FileSystemFileHandle;
}

const TEMPORARY_PREFIX = "temporary ";
/** The files of a linked folder are temporary too: they are neither stored nor backed up. */
export const LINKED_PREFIX = `${TEMPORARY_PREFIX}linked `;
/** The ids of the files that could not be stored. */
const unsaved = new Set<string>();
/** The ids of the files that are still being copied to IndexedDB. */
const beingCopied = new Set<string>();

export const isTemporary = (file: WorkspaceFile): boolean => file.id.startsWith(TEMPORARY_PREFIX);

export const isLinked = (file: WorkspaceFile): boolean => file.id.startsWith(LINKED_PREFIX);

export const unsavedFiles = (): Array<[string, WorkspaceFile]> =>
  [...useWorkspace.getState().files].filter(([, file]) => unsaved.has(file.id));

/** The user's files, without the hidden temporary files that an import or a restore passes to the engine. */
export function useUserFiles(): Map<string, WorkspaceFile> {
  const files = useWorkspace((state) => state.files);
  return new Map([...files].filter(([path, file]) => !(isTemporary(file) && path.startsWith("."))));
}

export function isWithin(path: string, root: string): boolean {
  return path === root || path.startsWith(`${root}/`);
}

export async function loadFiles(): Promise<void> {
  const { records } = await readAll("files");
  useWorkspace.setState(({ files }) => {
    const inPlace = [...files].filter(
      ([path, file]) => isTemporary(file) || beingCopied.has(file.id) || records.get(path)?.id === file.id,
    );
    const visible = [...records].filter(([path]) => !linkAt(path));
    return { files: new Map([...visible, ...unsavedFiles(), ...inPlace]) };
  });
}

export const pathsWithin = (root: string): string[] =>
  [...useWorkspace.getState().files.keys()].filter((path) => isWithin(path, root));

/**
 * Returns the files at these paths. It prefers their stored copies, because a file on disk may have been edited since.
 */
export async function copiesOf(paths: string[]): Promise<Map<string, StoredFile>> {
  const { records } = await readAll("files").catch(() => ({ records: new Map<string, StoredFile>() }));
  const copies = new Map<string, StoredFile>();
  for (const path of paths) {
    const [file, stored] = [useWorkspace.getState().files.get(path), records.get(path)];
    if (file) copies.set(path, stored?.id === file.id ? { ...stored, blob: stored.blob ?? file.blob } : file);
  }
  return copies;
}

function filesOf(incomingFiles: IncomingFile[], idPrefix = ""): Map<string, StoredFile> {
  return new Map(
    incomingFiles.map(({ path, blob, handle }) => {
      const modified = blob instanceof File ? blob.lastModified : undefined;
      return [path, { id: idPrefix + newId(), blob, size: blob.size, modified, handle }];
    }),
  );
}

/** Updates the files in memory, and returns the paths that were removed. */
function updateWorkspaceFiles(added: Map<string, StoredFile>, replaced: string[]): string[] {
  const files = new Map(useWorkspace.getState().files);
  const removed = replaced.flatMap((root) => (files.has(root) ? [root] : pathsWithin(root)));
  for (const path of removed) files.delete(path);
  for (const [path, { handle: _, ...file }] of added) files.set(path, file);
  useWorkspace.setState({ files });
  return removed;
}

/** Adds files for this visit only, replacing any with the same path. Returns their ids. */
export function addTemporaryFiles(incomingFiles: IncomingFile[]): string[] {
  const temporary = filesOf(incomingFiles, TEMPORARY_PREFIX);
  updateWorkspaceFiles(temporary, []);
  return [...temporary.values()].map(({ id }) => id);
}

export const addTemporaryFile = (path: string, blob: Blob): string => addTemporaryFiles([{ path, blob }])[0] as string;

export function removeTemporaryFiles(temporary: string): void {
  updateWorkspaceFiles(new Map(), [temporary]);
}

/**
 * The files can be used at once, and the promise resolves when they are stored. Everything under `replaced` is removed.
 */
export const addFiles = (incomingFiles: IncomingFile[], replaced: string[] = []): Promise<void> =>
  storeFiles(filesOf(incomingFiles), replaced);

/** Like `addFiles`, with files from `copiesOf` too, which keep their ids and times. */
export const restoreFiles = (
  copies: Map<string, StoredFile>,
  replaced: string[],
  incomingFiles: IncomingFile[],
): Promise<void> => storeFiles(new Map([...copies, ...filesOf(incomingFiles)]), replaced);

function asStored({ id, blob, size, modified, handle }: StoredFile): StoredFile {
  return size > MAX_STORED_BYTES ? { id, size, modified, handle } : { id, size, modified, blob: blob?.slice() };
}

async function storeFiles(files: Map<string, StoredFile>, replaced: string[]): Promise<void> {
  const removed = updateWorkspaceFiles(files, replaced);
  const added = new Map(
    [...files].flatMap(([path, file]) => (isTemporary(file) ? [] : [[path, asStored(file)] as const])),
  );
  const connection = database();
  const markUnsaved = () => {
    for (const { id } of added.values()) unsaved.add(id);
  };
  if (!connection) return void [markUnsaved(), snapshotFiles([...added.keys()])];
  const write = async (put: (file: StoredFile) => StoredFile) => {
    const transaction = connection.transaction("files", "readwrite", DURABLE);
    // A second attempt must not undo what the user has done to a path since the first.
    const isCurrent = (path: string) => useWorkspace.getState().files.get(path)?.id === files.get(path)?.id;
    const deletions = removed.filter(isCurrent).map((path) => transaction.store.delete(path));
    const puts = [...added].flatMap(([path, file]) => (isCurrent(path) ? transaction.store.put(put(file), path) : []));
    await Promise.all([transaction.done, ...deletions, ...puts]).catch((error) => {
      throw transaction.error ?? error;
    });
  };
  // Stubs go first: if the copies do not fit, a reload must not bring back the old content.
  const copying = withRoom(() => Promise.all([write((file) => ({ ...file, blob: undefined })), write((file) => file)]));
  snapshotFiles([...added.keys()], copying);
  for (const { id } of added.values()) beingCopied.add(id);
  try {
    await copying;
  } catch (error) {
    markUnsaved();
    throw storageError(error, "The files can be used now, but were");
  } finally {
    for (const { id } of added.values()) beingCopied.delete(id);
    notifyOtherTabs({ files: true });
  }
}

type Permitted = FileSystemFileHandle & { requestPermission(): Promise<PermissionState> };

/** The file of a stored handle, if the user lets the page read it again. */
export async function reopenFile(path: string): Promise<IncomingFile | undefined> {
  const handle = (await database()?.get("files", path))?.handle as Permitted | undefined;
  try {
    return handle && (await handle.requestPermission()) === "granted"
      ? { path, handle, blob: await handle.getFile() }
      : undefined;
  } catch {
    return undefined; // it was moved or deleted, so the user must pick it again
  }
}
