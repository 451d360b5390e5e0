const CHUNK_BYTES = 1 << 22;

export async function hasSameBytes(one: Blob, other: Blob): Promise<boolean> {
  if (one.size !== other.size) return false;
  for (let offset = 0; offset < one.size; offset += CHUNK_BYTES) {
    const readChunk = async (blob: Blob) =>
      new Uint8Array(await blob.slice(offset, offset + CHUNK_BYTES).arrayBuffer());
    const [a, b] = await Promise.all([readChunk(one), readChunk(other)]);
    if (indexedDB.cmp(a, b) !== 0) return false; // the only native way to compare bytes
  }
  return true;
}
