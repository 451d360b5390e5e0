/** The files that DuckDB is given. spill.ts has a third kind. */
import { readNow } from "./blobs";

export interface SyncFile {
  readonly size: number;
  /** Returns the number of bytes read, which is smaller when the file ends first. */
  read(target: Uint8Array, offset: number): number;
  write(source: Uint8Array, offset: number): void;
  truncate(size: number): void;
}

export class BlobFile implements SyncFile {
  readonly size: number;

  constructor(private readonly blob: Pick<Blob, "size" | "slice">) {
    this.size = blob.size;
  }

  read(target: Uint8Array, offset: number): number {
    const part = readNow(this.blob.slice(offset, offset + target.length));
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

/** A writable file in memory. DuckDB-Wasm's own buffer files lose what is written to them. */
export class MemoryFile implements SyncFile {
  size: number;

  constructor(private bytes: Uint8Array) {
    this.size = bytes.length;
  }

  read(target: Uint8Array, offset: number): number {
    const part = this.bytes.subarray(offset, Math.min(this.size, offset + target.length));
    target.set(part);
    return part.length;
  }

  write(source: Uint8Array, offset: number): void {
    this.truncate(Math.max(this.size, offset + source.length));
    this.bytes.set(source, offset);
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
