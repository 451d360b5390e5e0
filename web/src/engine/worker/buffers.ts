import type { PyBuffer } from "pyodide/ffi";

/** Lends a Python buffer's own bytes. Pyodide's copying conversions go wrong above the 2 GiB address. */
export function withBytes<T>(buffer: PyBuffer, use: (bytes: Uint8Array) => T): T {
  const view = buffer.getBuffer("u8");
  try {
    return use(view.data as Uint8Array);
  } finally {
    view.release();
  }
}
