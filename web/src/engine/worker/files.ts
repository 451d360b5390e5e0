/** The files that DuckDB is given. spill.ts has a third kind. */
import { readNow } from "./blobs";

export interface SyncFile {
  readonly size: number;
  /** Gives the number of bytes, which is less at the end of the file. */
  read(target: Uint8Array, at: number): number;
  write(source: Uint8Array, at: number): void;
  truncate(size: number): void;
}

export class BlobFile implements SyncFile {
  readonly size: number;

  constructor(private readonly blob: Pick<Blob, "size" | "slice">) {
    this.size = blob.size;
  }

  read(target: Uint8Array, at: number): number {
    const part = readNow(this.blob.slice(at, at + target.length));
    target.set(part);
    return part.length;
  }

  write(): never {
    throw new Error("The file is read-only.");
  }

  truncate(): never {
    this.write();
  }
}

/** DuckDB's own buffer files lose what is written to them. */
export class MemoryFile implements SyncFile {
  size: number;

  constructor(private bytes: Uint8Array) {
    this.size = bytes.length;
  }

  read(target: Uint8Array, at: number): number {
    const part = this.bytes.subarray(at, Math.min(this.size, at + target.length));
    target.set(part);
    return part.length;
  }

  write(source: Uint8Array, at: number): void {
    this.truncate(Math.max(this.size, at + source.length));
    this.bytes.set(source, at);
  }

  truncate(size: number): void {
    if (size > this.bytes.length) {
      const larger = new Uint8Array(Math.ceil(size * 1.5));
      larger.set(this.bytes);
      this.bytes = larger;
    }
    this.size = size;
  }

  toBlob(): Blob {
    return new Blob([this.bytes.subarray(0, this.size) as Uint8Array<ArrayBuffer>]);
  }
}
