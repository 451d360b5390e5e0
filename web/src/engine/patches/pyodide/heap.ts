/** Pyodide shows Python's memory only buffer by buffer, but the Arrow C data interface is a tree of addresses. */
import type { EmscriptenModule } from "./linking";

let python: EmscriptenModule;

export function exposeHeap(module: EmscriptenModule): void {
  python = module;
}

/** Valid until Python runs again, since its heap may then grow. */
export function pythonHeap(): ArrayBufferLike {
  return python.HEAPU32.buffer;
}
