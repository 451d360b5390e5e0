// node snapshot.mjs SCRIPT FOLDER EXTENSION… runs a Python script under Pyodide, with the packages of FOLDER/packages
// installed, and leaves Python's memory in FOLDER/snapshot. Each EXTENSION is a compiled module among those packages.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { loadPyodide } from "pyodide";
import { runnerImport } from "vite";

const importPatch = async (name) => (await runnerImport(`./src/engine/patches/pyodide/${name}.ts`)).module;
const { withLinkedExtensions, xorWithMemory } = await importPatch("linking");
const { checkFatalHook, checkNoLateLinks, withJspiReported } = await importPatch("build");
const [script, folder, ...extensions] = process.argv.slice(2);
const glue = readFileSync(new URL(import.meta.resolve("pyodide/pyodide.asm.mjs")), "utf8");

const env = { PYTHONNODEBUGRANGES: "1" };

/** In another Python, since the compiler leaves the memory full of holes, which make the snapshot larger. */
async function compilePackages() {
  const compiler = await loadPyodide({ env });
  compiler.mountNodeFS("/mounted", folder);
  compiler.runPython(`
    from compileall import compile_dir
    from py_compile import PycInvalidationMode
    assert compile_dir("/mounted/packages", quiet=1, invalidation_mode=PycInvalidationMode.UNCHECKED_HASH)
  `);
}

/** Freed memory still holds what Python's compiler left there, which would be downloaded for nothing. */
function zeroFreeMemory({ _malloc, _free, HEAPU8 }) {
  const end = HEAPU8.length - 2 ** 18; // An allocation beyond this could make the memory grow.
  const taken = [];
  for (let size = 2 ** 16; size >= 16; size = Math.floor(size * 0.8)) {
    let address = _malloc(size);
    for (; address < end; address = _malloc(size)) {
      HEAPU8.fill(0, address, address + size);
      taken.push(address);
    }
    _free(address);
  }
  for (const address of taken) _free(address);
}

try {
  checkFatalHook(glue);
  await compilePackages();
  writeFileSync(`${folder}/with-jspi.mjs`, withJspiReported(glue));
  const createModule = (await import(pathToFileURL(`${folder}/with-jspi.mjs`))).default;
  let linked, slots;
  const pyodide = await loadPyodide({
    _makeSnapshot: true,
    _sysExecutable: "/python",
    env,
    createPyodideModule: withLinkedExtensions(
      createModule,
      extensions.map((path) => [path, WebAssembly.compile(readFileSync(`${folder}/packages/${path}`))]),
      (runtime, pyodideSlots) => {
        writeFileSync(`${folder}/pyodide-slots`, String(pyodideSlots));
        [linked, slots] = [runtime.HEAPU32.slice(), runtime.wasmTable.length];
      },
    ),
  });
  pyodide.mountNodeFS("/mounted", folder);
  pyodide.runPython(readFileSync(script, "utf8"), { globals: pyodide.toPy({ __name__: "__main__" }) });
  checkNoLateLinks(pyodide._module, slots);
  zeroFreeMemory(pyodide._module);
  const snapshot = pyodide.makeMemorySnapshot();
  xorWithMemory(snapshot, linked);
  writeFileSync(`${folder}/snapshot`, gzipSync(snapshot, { level: 9 }));
} catch (error) {
  // Left to Node, the report would quote a megabyte of minified source.
  console.error(error.message);
  process.exitCode = 1;
}
