/** Working space on the user's disk: one file in the origin's private file system for each engine. */

const FOLDER = "lite-flows-spill";
export const PAGE_BYTES = 1 << 20;
const REMOVAL_ATTEMPTS = 5;

interface AccessHandle {
  read(target: Uint8Array, where: { at: number }): number;
  write(source: Uint8Array, where: { at: number }): number;
  truncate(size: number): void;
}

/** Opening a file is asynchronous and DuckDB cannot wait, so all its temporary files share the pages of one file. */
export class Disk {
  private readonly isUsed: boolean[] = [];
  private failure: Error | undefined;

  private constructor(
    private readonly handle: AccessHandle,
    /** Chromium never finishes opening a file whose handle is garbage-collected meanwhile, so keep a reference. */
    readonly file: FileSystemFileHandle,
  ) {}

  /** Returns undefined on file://, on plain HTTP, or where storage is blocked. */
  static async open(): Promise<Disk | undefined> {
    try {
      const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle(FOLDER, { create: true });
      const name = crypto.randomUUID();
      await lockUntilExit(name);
      const file = await folder.getFileHandle(name, { create: true });
      const handle = await (file as unknown as { createSyncAccessHandle(): AccessHandle }).createSyncAccessHandle();
      removeAbandonedFiles(folder, name).catch(() => {}); // the next engine tries again
      return new Disk(handle, file);
    } catch {
      return undefined;
    }
  }

  allocatePage(): number {
    const free = this.isUsed.indexOf(false);
    const page = free < 0 ? this.isUsed.length : free;
    this.isUsed[page] = true;
    return page;
  }

  freePages(pages: number[]): void {
    for (const page of pages) this.isUsed[page] = false;
    const needed = this.isUsed.lastIndexOf(true) + 1;
    if (needed === this.isUsed.length) return;
    this.isUsed.length = needed;
    this.handle.truncate(needed * PAGE_BYTES);
  }

  /** After one failure, every later transfer fails too. lite/engine/failures.py explains the error to the user. */
  transfer(direction: "read" | "write", bytes: Uint8Array, page: number, pageOffset: number): void {
    try {
      if (!this.failure && this.handle[direction](bytes, { at: page * PAGE_BYTES + pageOffset }) !== bytes.length)
        throw new Error(`a ${direction} was cut short`);
    } catch (error) {
      this.failure = new Error(`lite:no room to spill (${error})`);
    }
    if (this.failure) throw this.failure;
  }
}

function lockUntilExit(name: string): Promise<void> {
  return new Promise((resolve, reject) => {
    navigator.locks.request(`${FOLDER} ${name}`, () => new Promise(() => resolve())).catch(reject);
  });
}

/** An engine that is stopped, or whose tab is killed, cannot delete its file. Another does once its lock is released. */
async function removeAbandonedFiles(folder: FileSystemDirectoryHandle, ownName: string): Promise<void> {
  for await (const name of (folder as unknown as { keys(): AsyncIterable<string> }).keys()) {
    if (name !== ownName) navigator.locks.request(`${FOLDER} ${name}`, () => remove(folder, name)).catch(() => {});
  }
}

async function remove(folder: FileSystemDirectoryHandle, name: string): Promise<void> {
  for (let attempt = 1; attempt <= REMOVAL_ATTEMPTS; attempt++) {
    try {
      return await folder.removeEntry(name);
    } catch (error) {
      if ((error as DOMException).name === "NotFoundError") return;
      // The file may close shortly after its lock is released.
      await new Promise((resolve) => setTimeout(resolve, attempt * 500));
    }
  }
}
