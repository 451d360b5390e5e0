/** Starts Pyodide from a snapshot of its memory, in which our engine is already imported. */
import type { PyodideAPI } from "pyodide";
import lock from "pyodide/pyodide-lock.json";
import manifest from "../../generated/assets.json";
import { reportFatalErrors, reportInstantiationErrors } from "../patches/pyodide/failures";
import { loadFromSnapshot } from "../patches/pyodide/snapshot";
import type { Assets } from "./assets";

export async function startPython(assets: Assets, onFatal: (error: unknown) => void): Promise<PyodideAPI> {
  reportInstantiationErrors(onFatal);
  const pyodide = await loadFromSnapshot(
    {
      download: assets.load(manifest.snapshot),
      size: manifest.snapshotBytes,
      extensions: Object.entries(manifest.extensions).map(([path, name]) => [
        path,
        WebAssembly.compileStreaming(assets.load(name)),
      ]),
      pyodideSlots: manifest.pyodideSlots,
    },
    {
      indexURL: assets.url(manifest.pyodide),
      packageBaseUrl: assets.url(manifest.pyodide),
      // Pyodide requires an archive, so it gets an empty one. lite/runtime/wheels.py fetches the real one on demand.
      stdLibURL: assets.url(manifest.noStdlib),
      lockFileContents: JSON.stringify({ info: lock.info, packages: {} }),
    },
  );
  reportFatalErrors(pyodide, onFatal);
  return pyodide;
}
