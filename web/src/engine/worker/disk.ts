/** Working space on the user's disk: one file in the origin's private file system for each engine. */

const FOLDER = "lite-flows-spill";
export const PAGE_BYTES = 1 << 20;
const REMOVAL_ATTEMPTS = 5;

interface AccessHandle {
  read(target: Uint8Array, where: { at: number }): number;
  write(source: Uint8Array, where: { at: number }): number;
  truncate(size: number): void;
}

/** Opening a file takes an await, which DuckDB cannot make, so its many files share the pages of one. */
export class Disk {
  private readonly isTaken: boolean[] = [];
  private failure: Error | undefined;

  private constructor(
    private readonly handle: AccessHandle,
    /** Held because Chromium never finishes opening a file whose object is collected meanwhile. */
    readonly file: FileSystemFileHandle,
  ) {}

  /** There is none on file://, on plain HTTP, or where storage is blocked. */
  static async open(): Promise<Disk | undefined> {
    try {
      const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle(FOLDER, { create: true });
      const name = crypto.randomUUID();
      await holdForLife(name);
      const file = await folder.getFileHandle(name, { create: true });
      const handle = await (file as unknown as { createSyncAccessHandle(): AccessHandle }).createSyncAccessHandle();
      removeOthersOnceEnded(folder, name).catch(() => {}); // the next engine tries again
      return new Disk(handle, file);
    } catch {
      return undefined;
    }
  }

  takePage(): number {
    const free = this.isTaken.indexOf(false);
    const page = free < 0 ? this.isTaken.length : free;
    this.isTaken[page] = true;
    return page;
  }

  giveBack(pages: number[]): void {
    for (const page of pages) this.isTaken[page] = false;
    const needed = this.isTaken.lastIndexOf(true) + 1;
    if (needed === this.isTaken.length) return;
    this.isTaken.length = needed;
    this.handle.truncate(needed * PAGE_BYTES);
  }

  /** After one failure, nothing on the disk is trusted again. lite/engine/failures.py words it. */
  transfer(way: "read" | "write", bytes: Uint8Array, page: number, within: number): void {
    try {
      if (!this.failure && this.handle[way](bytes, { at: page * PAGE_BYTES + within }) !== bytes.length)
        throw new Error(`a ${way} was cut short`);
    } catch (error) {
      this.failure = new Error(`lite:no room to spill (${error})`);
    }
    if (this.failure) throw this.failure;
  }
}

function holdForLife(name: string): Promise<void> {
  return new Promise((held, refused) => {
    navigator.locks.request(`${FOLDER} ${name}`, () => new Promise(() => held())).catch(refused);
  });
}

/** An engine that is stopped, or whose tab is killed, cannot tidy up. Its lock comes free, and then another does. */
async function removeOthersOnceEnded(folder: FileSystemDirectoryHandle, own: string): Promise<void> {
  for await (const name of (folder as unknown as { keys(): AsyncIterable<string> }).keys()) {
    if (name !== own) navigator.locks.request(`${FOLDER} ${name}`, () => remove(folder, name)).catch(() => {});
  }
}

async function remove(folder: FileSystemDirectoryHandle, name: string): Promise<void> {
  for (let attempt = 1; attempt <= REMOVAL_ATTEMPTS; attempt++) {
    try {
      return await folder.removeEntry(name);
    } catch (error) {
      if ((error as DOMException).name === "NotFoundError") return;
      // The file may close a moment after the lock.
      await new Promise((resolve) => setTimeout(resolve, attempt * 500));
    }
  }
}
