/** DuckDB's temporary files, which hold what does not fit its memory. lite/engine/failures.py words the refusals. */
import { type Disk, PAGE_BYTES } from "./disk";
import type { SyncFile } from "./files";

export const SPILL_FOLDER = "spill";
const BLOCK_SIZES = ["DEFAULT", "S32K", "S64K", "S96K", "S128K", "S160K", "S192K", "S224K"];
// Each file of a block size is twice as large as the one before, and DuckDB-Wasm counts a file's bytes in 32 bits.
const FILES_OF_A_SIZE = 6;
const MOST_FILE_BYTES = 2 ** 32 - 1;

/** A file that is not registered beforehand goes through a page buffer, which corrupts it. So there are no others. */
export const SPILL_PATHS = BLOCK_SIZES.flatMap((size) =>
  Array.from({ length: FILES_OF_A_SIZE }, (_, number) => `${SPILL_FOLDER}/duckdb_temp_storage_${size}-${number}`),
);

export class SpillFile implements SyncFile {
  size = 0;
  private readonly pages: number[] = [];

  constructor(private readonly disk: Disk) {}

  read(target: Uint8Array, at: number): number {
    if (at + target.length > this.size) throw new Error("A read went past the end of a temporary file.");
    this.transfer("read", target, at);
    return target.length;
  }

  write(source: Uint8Array, at: number): void {
    this.truncate(Math.max(this.size, at + source.length));
    this.transfer("write", source, at);
  }

  truncate(size: number): void {
    if (size > MOST_FILE_BYTES) throw new Error("lite:too much to spill");
    const count = Math.ceil(size / PAGE_BYTES);
    while (this.pages.length < count) this.pages.push(this.disk.takePage());
    if (this.pages.length > count) this.disk.giveBack(this.pages.splice(count));
    this.size = size;
  }

  private transfer(way: "read" | "write", bytes: Uint8Array, at: number): void {
    for (let done = 0; done < bytes.length; ) {
      const within = (at + done) % PAGE_BYTES;
      const part = bytes.subarray(done, done + PAGE_BYTES - within);
      this.disk.transfer(way, part, this.pages[Math.floor((at + done) / PAGE_BYTES)] as number, within);
      done += part.length;
    }
  }
}
