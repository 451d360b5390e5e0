declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** A slice is one more round trip to the browser's blob store, which takes longer than reading all of a small blob. */
export const isSmall = (blob: Blob): boolean => blob.size <= 16 << 10;

export function readNow(blob: Blob): Uint8Array {
  return new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
}

/** `ranges` is JSON of the start and end of each. */
export function readRanges(blob: Pick<Blob, "slice">, ranges: string): Promise<Uint8Array[]> {
  const read = async ([start, end]: number[]) => new Uint8Array(await blob.slice(start, end).arrayBuffer());
  return Promise.all((JSON.parse(ranges) as number[][]).map(read));
}

export function endsWith(blob: Blob, tail: Uint8Array): boolean {
  try {
    const found = readNow(blob.slice(-tail.length));
    return found.length === tail.length && found.every((byte, index) => byte === tail[index]);
  } catch {
    return false; // its file is gone, or is shorter now
  }
}
