// node snapshot.mjs SCRIPT FOLDER EXTENSION… runs a Python script under Pyodide, with the packages of FOLDER/packages
// installed, and leaves Python's memory in FOLDER/snapshot. Each EXTENSION is a compiled module among those packages.
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { runnerImport } from "vite";

const { linking, toggleDifference } = (await runnerImport("./src/engine/worker/linking.ts")).module;
const [script, folder, ...extensions] = process.argv.slice(2);

/** The worker's table of functions ends at `slots`. It can do without the entry points, which have been run. */
function refuseLateLinks({ LDSO, wasmTable }, slots) {
  const exported = Object.values(LDSO.loadedLibsByName).flatMap((library) => Object.entries(library.exports));
  const entryPoints = exported.filter(([name]) => name.startsWith("PyInit_")).map(([, entry]) => entry);
  for (let slot = slots; slot < wasmTable.length; slot++)
    if (!entryPoints.includes(wasmTable.get(slot))) throw new Error("An import made code that the worker would lack.");
}

try {
  let linked, slots;
  const pyodide = await loadPyodide({
    _makeSnapshot: true,
    _sysExecutable: "/python",
    env: { PYTHONNODEBUGRANGES: "1" },
    createPyodideModule: linking(
      createPyodideModule,
      extensions.map((path) => [path, WebAssembly.compile(readFileSync(`${folder}/packages/${path}`))]),
      (runtime) => {
        [linked, slots] = [runtime.HEAPU32.slice(), runtime.wasmTable.length];
      },
    ),
  });
  pyodide.mountNodeFS("/mounted", folder);
  pyodide.runPython(readFileSync(script, "utf8"), { globals: pyodide.toPy({ __name__: "__main__" }) });
  refuseLateLinks(pyodide._module, slots);
  const snapshot = pyodide.makeMemorySnapshot();
  toggleDifference(snapshot, linked);
  writeFileSync(`${folder}/snapshot`, gzipSync(snapshot, { level: 9 }));
} catch (error) {
  // Left to Node, the report would quote a megabyte of minified source.
  console.error(error.message);
  process.exitCode = 1;
}
