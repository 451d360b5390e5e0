/** Reading and writing a folder on the user's computer, through the File System Access API. */
import { EngineError } from "../base/errors";

export type Access = "read" | "readwrite";

/** The parts of the API that only Chromium has, and that TypeScript therefore does not declare. */
export interface FolderHandle extends FileSystemDirectoryHandle {
  queryPermission(wanted: { mode: Access }): Promise<PermissionState>;
  requestPermission(wanted: { mode: Access }): Promise<PermissionState>;
}
const browser = window as { showDirectoryPicker?(options: { id: string }): Promise<FolderHandle> };

export const MAX_LINKED_FILES = 10_000;
/** What browsers and other programs call a file until they have finished it. */
const UNFINISHED = /\.(crswap|crdownload|download|part|partial|filepart|tmp)$|^~\$/i;

export const canPickFolders = (): boolean => browser.showDirectoryPicker !== undefined;

export const isError = (error: unknown, name: string): boolean => error instanceof DOMException && error.name === name;

/** Undefined if the user cancels. */
export async function pickFolder(): Promise<FolderHandle | undefined> {
  try {
    return await browser.showDirectoryPicker?.({ id: "linked-folder" });
  } catch (error) {
    if (isError(error, "AbortError")) return undefined;
    throw error;
  }
}

/** Differs for each version of a file. */
export const versionOf = (file: File): string => `${file.size} ${file.lastModified}`;

/** The folder's files by their paths under `name`. A file that another program has locked is null. */
export async function listFolder(folder: FileSystemDirectoryHandle, name: string): Promise<Map<string, File | null>> {
  const handles = new Map<string, FileSystemFileHandle>();
  const folders = new Map([[name, folder]]);
  for (const [path, each] of folders) {
    for await (const entry of each.values()) {
      if (entry.name.startsWith(".") || UNFINISHED.test(entry.name)) continue;
      if (entry.kind === "directory") folders.set(`${path}/${entry.name}`, entry as FileSystemDirectoryHandle);
      else handles.set(`${path}/${entry.name}`, entry as FileSystemFileHandle);
      if (handles.size + folders.size - 1 > MAX_LINKED_FILES) {
        const limit = MAX_LINKED_FILES.toLocaleString("en");
        throw EngineError.of(
          "limit",
          `${name} holds more than ${limit} files, which is the limit. Link a folder within it.`,
        );
      }
    }
  }
  const opened = [...handles].map(([path, handle]) =>
    handle.getFile().then(
      (file): Array<[string, File | null]> => [[path, file]],
      (error): Array<[string, File | null]> => (isError(error, "NotFoundError") ? [] : [[path, null]]),
    ),
  );
  return new Map((await Promise.all(opened)).flat());
}

/** The folder that holds a path, and the file's name in it. The path starts with the name of `root`. */
async function parentOf(
  root: FolderHandle,
  path: string,
  create: boolean,
): Promise<[FileSystemDirectoryHandle, string]> {
  const [, ...names] = path.split("/");
  let folder: FileSystemDirectoryHandle = root;
  for (const name of names.slice(0, -1)) folder = await folder.getDirectoryHandle(name, { create });
  return [folder, names.at(-1) ?? ""];
}

export async function fileAt(root: FolderHandle, path: string): Promise<File | undefined> {
  try {
    const [folder, name] = await parentOf(root, path, false);
    return await (await folder.getFileHandle(name)).getFile();
  } catch (error) {
    if (isError(error, "NotFoundError")) return undefined;
    throw error;
  }
}

/** New content for a file, which the browser keeps beside it until `publish`. */
export interface Draft {
  write(content: Blob): Promise<void>;
  publish(): Promise<File>;
  discard(): Promise<void>;
}

export async function draftAt(root: FolderHandle, path: string): Promise<Draft> {
  const isNew = !(await fileAt(root, path));
  const [folder, name] = await parentOf(root, path, true);
  const handle = await folder.getFileHandle(name, { create: true });
  let stream: FileSystemWritableFileStream | undefined;
  return {
    async write(content) {
      stream = await handle.createWritable();
      await stream.write(content);
    },
    async publish() {
      await stream?.close();
      return handle.getFile();
    },
    async discard() {
      await stream?.abort();
      if (isNew) await folder.removeEntry(name);
    },
  };
}
