declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

export function readNow(blob: Blob): Uint8Array {
  return new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
}

export function endsWith(blob: Blob, tail: Uint8Array): boolean {
  try {
    const found = readNow(blob.slice(-tail.length));
    return found.length === tail.length && found.every((byte, at) => byte === tail[at]);
  } catch {
    return false; // its file is gone, or is shorter now
  }
}

/** The methods of a FileSystemSyncAccessHandle, over memory. DuckDB's own buffer files lose what is written to them. */
export class MemoryFile {
  private size: number;

  constructor(private bytes: Uint8Array) {
    this.size = bytes.length;
  }

  getSize(): number {
    return this.size;
  }

  read(target: Uint8Array, { at }: { at: number }): number {
    const part = this.bytes.subarray(at, Math.min(this.size, at + target.length));
    target.set(part);
    return part.length;
  }

  write(source: Uint8Array, { at }: { at: number }): number {
    this.truncate(Math.max(this.size, at + source.length));
    this.bytes.set(source, at);
    return source.length;
  }

  truncate(size: number): void {
    if (size > this.bytes.length) {
      const larger = new Uint8Array(Math.ceil(size * 1.5));
      larger.set(this.bytes);
      this.bytes = larger;
    }
    this.size = size;
  }

  flush(): void {}

  close(): void {}

  toBlob(): Blob {
    return new Blob([this.bytes.subarray(0, this.size) as Uint8Array<ArrayBuffer>]);
  }
}
