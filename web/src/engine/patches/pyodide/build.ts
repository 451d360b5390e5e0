/** The patches to Pyodide that apply at build time. web/snapshot.mjs and web/vite.config.ts use them. */
import type { Plugin } from "vite";
import type { EmscriptenModule } from "./linking.ts";

/** Pyodide's script names its .wasm file, so Vite would emit a second copy. The worker loads the one in runtime/. */
export const dropDuplicateWasm: Plugin = {
  name: "drop-duplicate-pyodide-wasm",
  generateBundle(_, bundle) {
    for (const name of Object.keys(bundle)) if (/pyodide\.asm.*\.wasm$/.test(name)) delete bundle[name];
  },
};

/**
 * Python asks once whether it can be suspended (JSPI). Node says no, and the snapshot would keep that answer for every
 * browser. This returns the source of pyodide.asm.mjs with the answer changed to yes.
 */
export function withJspiReported(source: string): string {
  const [before, after] = source.split(":()=>jspiSupported};");
  if (!after) throw new Error("Pyodide has changed how it checks for JSPI.");
  return `${before}:()=>true};${after}`;
}

/** failures.ts sets this private hook. Without it, the worker could wait for ever for a Python that has crashed. */
export function checkFatalHook(source: string): void {
  if (!source.includes("API.on_fatal(")) throw new Error("Pyodide no longer calls on_fatal.");
}

/**
 * The worker's function table ends at `slots`. Only modules' entry points may lie beyond, since they have already run.
 * An empty slot does no harm either: importing ctypes takes one and frees it again.
 */
export function checkNoLateLinks({ LDSO, wasmTable }: EmscriptenModule, slots: number): void {
  const exported = Object.values(LDSO.loadedLibsByName).flatMap((library) => Object.entries(library.exports));
  const entryPoints = exported.filter(([name]) => name.startsWith("PyInit_")).map(([, entry]) => entry);
  for (let slot = slots; slot < wasmTable.length; slot++)
    if (![null, ...entryPoints].includes(wasmTable.get(slot)))
      throw new Error("An import added a function to the table, which the worker would not have.");
}
