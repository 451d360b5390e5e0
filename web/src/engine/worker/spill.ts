/** DuckDB's temporary files, which hold what does not fit its memory. lite/engine/failures.py explains the errors. */
import { MAX_FILE_BYTES } from "../patches/duckdb/temporaryFiles";
import { type Disk, PAGE_BYTES } from "./disk";
import type { SyncFile } from "./files";

export class SpillFile implements SyncFile {
  size = 0;
  private readonly pages: number[] = [];

  constructor(private readonly disk: Disk) {}

  read(target: Uint8Array, offset: number): number {
    if (offset + target.length > this.size) throw new Error("A read went past the end of a temporary file.");
    this.transfer("read", target, offset);
    return target.length;
  }

  write(source: Uint8Array, offset: number): void {
    this.truncate(Math.max(this.size, offset + source.length));
    this.transfer("write", source, offset);
  }

  truncate(size: number): void {
    if (size > MAX_FILE_BYTES) throw new Error("lite:too much to spill");
    const count = Math.ceil(size / PAGE_BYTES);
    while (this.pages.length < count) this.pages.push(this.disk.allocatePage());
    if (this.pages.length > count) this.disk.freePages(this.pages.splice(count));
    this.size = size;
  }

  private transfer(direction: "read" | "write", bytes: Uint8Array, offset: number): void {
    for (let done = 0; done < bytes.length; ) {
      const pageOffset = (offset + done) % PAGE_BYTES;
      const part = bytes.subarray(done, done + PAGE_BYTES - pageOffset);
      this.disk.transfer(direction, part, this.pages[Math.floor((offset + done) / PAGE_BYTES)] as number, pageOffset);
      done += part.length;
    }
  }
}
