import type { PyBuffer } from "pyodide/ffi";

/** Lends a Python buffer's own bytes. `use` must not run Python, whose heap may grow and leave them empty. */
export function withBytes<T>(buffer: PyBuffer, use: (bytes: Uint8Array) => T): T {
  const view = buffer.getBuffer("u8");
  try {
    return use(view.data as Uint8Array);
  } finally {
    view.release();
  }
}
