import type { PyBuffer } from "pyodide/ffi";

/** Passes a view of a Python buffer to `use`, which must not run Python: if its heap grows, the view becomes empty. */
export function withBytes<T>(buffer: PyBuffer, use: (bytes: Uint8Array) => T): T {
  const view = buffer.getBuffer("u8");
  try {
    return use(view.data as Uint8Array);
  } finally {
    view.release();
  }
}

export function joinInto(bytes: Uint8Array, parts: Uint8Array[]): Uint8Array {
  let offset = 0;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}

export function lengthOf(parts: Uint8Array[]): number {
  return parts.reduce((sum, { length }) => sum + length, 0);
}
