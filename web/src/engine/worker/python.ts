/** Starts Pyodide with our engine in it. */
import "./classic";
import { loadPyodide, type PyodideAPI } from "pyodide";
// @ts-expect-error This generated module has no type declarations.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import lock from "pyodide/pyodide-lock.json";
import manifest from "../../generated/assets.json";
import type { Assets } from "./assets";

export async function startPython(assets: Assets, onFatal: (error: unknown) => void): Promise<PyodideAPI> {
  const archives = Promise.all(manifest.packages.map(async (name) => (await assets.load(name)).arrayBuffer()));
  const pyodide = await loadPyodide({
    indexURL: assets.url(manifest.pyodide),
    stdLibURL: assets.url(manifest.stdlib),
    packageBaseUrl: assets.url(manifest.pyodide),
    lockFileContents: JSON.stringify({ info: lock.info, packages: {} }),
    createPyodideModule,
  });
  // Some damaged files kill Pyodide for good, and this private hook is what tells.
  Object.assign((pyodide as unknown as { _api: object })._api, { on_fatal: onFatal });
  const extractDir = pyodide.pyimport("site").getsitepackages()[0];
  for (const archive of await archives) pyodide.unpackArchive(archive, "zip", { extractDir });
  return pyodide;
}
