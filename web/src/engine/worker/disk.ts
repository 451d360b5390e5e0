/** Working space on the user's disk: one file in the origin's private file system for each engine. */

const FOLDER = "lite-flows-spill";
const PAGE_BYTES = 1 << 20;
const REMOVAL_ATTEMPTS = 5;

interface AccessHandle {
  read(target: Uint8Array, where: { at: number }): number;
  write(source: Uint8Array, where: { at: number }): number;
  truncate(size: number): void;
}

/** Opening a file takes an await, which DuckDB cannot make, so its many files share the pages of one. */
export class Disk {
  private readonly isTaken: boolean[] = [];

  private constructor(readonly handle: AccessHandle) {}

  /** There is none on file://, on plain HTTP, or where storage is blocked. */
  static async open(): Promise<Disk | undefined> {
    try {
      const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle(FOLDER, { create: true });
      const name = crypto.randomUUID();
      await holdForLife(name);
      const file = await folder.getFileHandle(name, { create: true });
      const handle = await (file as unknown as { createSyncAccessHandle(): AccessHandle }).createSyncAccessHandle();
      removeOthersOnceEnded(folder, name).catch(() => {}); // the next engine tries again
      return new Disk(handle);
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

/** The methods of a FileSystemSyncAccessHandle, over pages of the disk. */
export class DiskFile {
  private size = 0;
  private readonly pages: number[] = [];

  constructor(private readonly disk: Disk) {}

  getSize(): number {
    return this.size;
  }

  read(target: Uint8Array, { at }: { at: number }): number {
    if (at + target.length > this.size) throw new Error("a read went past the end");
    return this.transfer("read", target, at);
  }

  write(source: Uint8Array, { at }: { at: number }): number {
    this.truncate(Math.max(this.size, at + source.length));
    return this.transfer("write", source, at);
  }

  truncate(size: number): void {
    const count = Math.ceil(size / PAGE_BYTES);
    while (this.pages.length < count) this.pages.push(this.disk.takePage());
    if (this.pages.length > count) this.disk.giveBack(this.pages.splice(count));
    this.size = size;
  }

  flush(): void {}

  private transfer(way: "read" | "write", bytes: Uint8Array, at: number): number {
    for (let done = 0; done < bytes.length; ) {
      const within = (at + done) % PAGE_BYTES;
      const page = this.pages[Math.floor((at + done) / PAGE_BYTES)] as number;
      const part = bytes.subarray(done, done + PAGE_BYTES - within);
      const count = this.disk.handle[way](part, { at: page * PAGE_BYTES + within });
      if (count !== part.length) throw new Error(`a ${way} was cut short`);
      done += count;
    }
    return bytes.length;
  }
}
