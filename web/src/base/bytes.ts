const PIECE_BYTES = 1 << 22;

export async function hasSameBytes(one: Blob, other: Blob): Promise<boolean> {
  if (one.size !== other.size) return false;
  for (let at = 0; at < one.size; at += PIECE_BYTES) {
    const piece = async (blob: Blob) => new Uint8Array(await blob.slice(at, at + PIECE_BYTES).arrayBuffer());
    const [a, b] = await Promise.all([piece(one), piece(other)]);
    if (indexedDB.cmp(a, b) !== 0) return false; // the one native comparison of bytes
  }
  return true;
}
