// node snapshot.mjs SCRIPT FOLDER EXTENSION… runs a Python script under Pyodide, with the packages of FOLDER/packages
// installed, and leaves Python's memory in FOLDER/snapshot. Each EXTENSION is a compiled module among those packages.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { loadPyodide } from "pyodide";
import { runnerImport } from "vite";

const { linking, toggleDifference } = (await runnerImport("./src/engine/worker/linking.ts")).module;
const [script, folder, ...extensions] = process.argv.slice(2);
const glue = readFileSync(new URL(import.meta.resolve("pyodide/pyodide.asm.mjs")), "utf8");

/** The worker's table of functions ends at `slots`. It can do without the entry points, which have been run. */
function refuseLateLinks({ LDSO, wasmTable }, slots) {
  const exported = Object.values(LDSO.loadedLibsByName).flatMap((library) => Object.entries(library.exports));
  const entryPoints = exported.filter(([name]) => name.startsWith("PyInit_")).map(([, entry]) => entry);
  for (let slot = slots; slot < wasmTable.length; slot++)
    if (!entryPoints.includes(wasmTable.get(slot))) throw new Error("An import made code that the worker would lack.");
}

/** Python asks once whether it can be suspended. Node says no, which the snapshot would then hold for every browser. */
async function suspendablePyodide() {
  const [before, after] = glue.split(":()=>jspiSupported};");
  if (!after) throw new Error("Pyodide no longer asks in this way whether it can be suspended.");
  writeFileSync(`${folder}/suspendable.mjs`, `${before}:()=>true};${after}`);
  return (await import(pathToFileURL(`${folder}/suspendable.mjs`))).default;
}

try {
  // The worker sets this private hook, and without it could wait for ever for a Python that has died.
  if (!glue.includes("API.on_fatal(")) throw new Error("Pyodide no longer calls on_fatal.");
  let linked, slots;
  const pyodide = await loadPyodide({
    _makeSnapshot: true,
    _sysExecutable: "/python",
    env: { PYTHONNODEBUGRANGES: "1" },
    createPyodideModule: linking(
      await suspendablePyodide(),
      extensions.map((path) => [path, WebAssembly.compile(readFileSync(`${folder}/packages/${path}`))]),
      (runtime, ownSlots) => {
        writeFileSync(`${folder}/own-slots`, String(ownSlots));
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
