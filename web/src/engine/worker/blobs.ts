declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

export function readNow(blob: Blob): Uint8Array {
  return new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
}

export function endsWith(blob: Blob, tail: Uint8Array): boolean {
  try {
    const found = readNow(blob.slice(-tail.length));
    return found.length === tail.length && found.every((byte, index) => byte === tail[index]);
  } catch {
    return false; // its file is gone, or is shorter now
  }
}
