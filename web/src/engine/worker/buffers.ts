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
