/** Picking, dropping and downloading files. */
import { type IncomingFile, MAX_STORED_BYTES } from "../storage/files";

export function pickFiles(what: "one" | "many" | "folder"): Promise<File[]> {
  const options = { type: "file", multiple: what !== "one", webkitdirectory: what === "folder" };
  const input = Object.assign(document.createElement("input"), options);
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

export async function pickIncomingFiles(what: "one" | "many" | "folder"): Promise<IncomingFile[]> {
  return (await pickFiles(what)).map((file) => ({ path: file.webkitRelativePath || file.name, blob: file }));
}

async function filesUnder(entry: FileSystemEntry): Promise<IncomingFile[]> {
  if (entry.isFile) {
    const blob = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), blob }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: IncomingFile[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    for (const child of batch) found.push(...(await filesUnder(child)));
  }
}

type DroppedItem = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemFileHandle | null> };

/** Must be called during the drop event, after which the items are gone. */
export async function droppedFiles(items: DataTransferItemList): Promise<IncomingFile[]> {
  const found = [...items].map(async (item: DroppedItem) => {
    const [entry, blob] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesUnder(entry);
    if (!blob) return [];
    const handle = blob.size > MAX_STORED_BYTES ? await item.getAsFileSystemHandle?.().catch(() => null) : null;
    return [{ path: blob.name, blob, handle: handle ?? undefined }];
  });
  return (await Promise.all(found)).flat();
}

export function download(name: string, blob: Blob): void {
  // Given a type, the browser adds no extension of its own.
  const href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name.split("/").at(-1) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
