/** Starts Pyodide from a snapshot of its memory, in which our engine is already imported. */
import "./classic";
import { loadPyodide, type PyodideAPI } from "pyodide";
// @ts-expect-error This generated module has no type declarations.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import lock from "pyodide/pyodide-lock.json";
import manifest from "../../generated/assets.json";
import { withUnsignedAddresses } from "./addresses";
import type { Assets } from "./assets";
import { linking, type Runtime, toggleDifference } from "./linking";

async function unzipInto(target: Uint8Array, response: Response): Promise<void> {
  let filled = 0;
  const write = (part: Uint8Array) => {
    target.set(part, filled);
    filled += part.length;
  };
  await response.body?.pipeThrough(new DecompressionStream("gzip")).pipeTo(new WritableStream({ write }));
}

/** The C library asks for the zone only once, and did so in the build. */
function readTimeZone(c: Runtime): void {
  c.__tzset_js(c._timezone, c._daylight, ...new Uint32Array(c.HEAPU32.buffer, Number(c._tzname), 2));
}

/** Of a download that breaks off, or a lack of memory, Pyodide only warns, and then waits for ever. */
function watchInstantiation(onFailure: (error: unknown) => void): void {
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...given) => {
    const made = instantiateStreaming(...given);
    made.catch(onFailure);
    return made;
  };
}

export async function startPython(assets: Assets, onFatal: (error: unknown) => void): Promise<PyodideAPI> {
  watchInstantiation(onFatal);
  // It is handed over empty, because Pyodide would not compile while it waited.
  const snapshot = new Uint8Array(manifest.snapshotBytes);
  const isFilled = assets.load(manifest.snapshot).then((response) => unzipInto(snapshot, response));
  const pyodide = await loadPyodide({
    indexURL: assets.url(manifest.pyodide),
    packageBaseUrl: assets.url(manifest.pyodide),
    // Pyodide insists on one. lite/runtime/wheels.py fetches the real one when it is needed.
    stdLibURL: assets.url(manifest.noStdlib),
    lockFileContents: JSON.stringify({ info: lock.info, packages: {} }),
    _loadSnapshot: snapshot,
    createPyodideModule: linking(
      withUnsignedAddresses(createPyodideModule),
      Object.entries(manifest.extensions).map(([path, name]) => [
        path,
        WebAssembly.compileStreaming(assets.load(name)),
      ]),
      async (runtime, ownSlots) => {
        // Python would call the wrong functions, and might give wrong results before it crashed.
        if (ownSlots !== manifest.ownSlots) throw new Error("This browser links WebAssembly in an unsupported way.");
        await isFilled;
        toggleDifference(snapshot, runtime.HEAPU32);
        runtime.growMemory(snapshot.length);
      },
    ),
  });
  // Pyodide would hold on to this copy for good.
  structuredClone(snapshot.buffer, { transfer: [snapshot.buffer] });
  const { _api, _module } = pyodide as unknown as { _api: object; _module: Runtime };
  // Some damaged files kill Pyodide for good, and this private hook is what tells.
  Object.assign(_api, { on_fatal: onFatal });
  readTimeZone(_module);
  pyodide.pyimport("lite.runtime.restored").catch_up();
  return pyodide;
}
