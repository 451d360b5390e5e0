/** Starts Pyodide from the memory snapshot that web/snapshot.mjs took, through its private `_loadSnapshot` option. */
import "./classicWorker";
import { loadPyodide, type PyodideAPI, type PyodideConfig } from "pyodide";
// @ts-expect-error This generated module has no type declarations.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { withUnsignedAddresses } from "./addresses";
import { exposeHeap } from "./heap";
import { type EmscriptenModule, type Extension, withLinkedExtensions, xorWithMemory } from "./linking";

export interface Snapshot {
  /** The gzipped snapshot, and its size once it is unpacked. */
  download: Promise<Response>;
  size: number;
  /** The compiled modules that were linked when it was taken, in the same order. */
  extensions: Extension[];
  /** How many slots of the function table Pyodide itself used in the build. */
  pyodideSlots: number;
}

async function unzipInto(target: Uint8Array, response: Response): Promise<void> {
  let offset = 0;
  const write = (chunk: Uint8Array) => {
    target.set(chunk, offset);
    offset += chunk.length;
  };
  await response.body?.pipeThrough(new DecompressionStream("gzip")).pipeTo(new WritableStream({ write }));
}

/** The C library reads the time zone only once, and did so in the build. */
function readTimeZone(c: EmscriptenModule): void {
  c.__tzset_js(c._timezone, c._daylight, ...new Uint32Array(c.HEAPU32.buffer, Number(c._tzname), 2));
}

export async function loadFromSnapshot(snapshot: Snapshot, config: PyodideConfig): Promise<PyodideAPI> {
  // Pyodide gets the buffer while it is still empty. Given a promise, it would not compile until the download ended.
  const memory = new Uint8Array(snapshot.size);
  const unzipping = snapshot.download.then((response) => unzipInto(memory, response));
  const pyodide = await loadPyodide({
    ...config,
    _loadSnapshot: memory,
    createPyodideModule: withLinkedExtensions(
      withUnsignedAddresses(createPyodideModule),
      snapshot.extensions,
      async (module, pyodideSlots) => {
        // With another layout, Python would call the wrong functions, and might give wrong results before it crashed.
        if (pyodideSlots !== snapshot.pyodideSlots)
          throw new Error("This browser links WebAssembly in an unsupported way.");
        await unzipping;
        xorWithMemory(memory, module.HEAPU32);
        module.growMemory(memory.length);
      },
    ),
  });
  // Pyodide never releases its reference to the buffer, so detach the buffer to free it.
  structuredClone(memory.buffer, { transfer: [memory.buffer] });
  const module = (pyodide as unknown as { _module: EmscriptenModule })._module;
  readTimeZone(module);
  exposeHeap(module);
  pyodide.pyimport("lite.runtime.patches.pyodide").refresh_after_snapshot();
  return pyodide;
}
