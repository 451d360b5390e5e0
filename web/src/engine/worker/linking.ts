/**
 * A snapshot holds Python's memory, but not the compiled modules that the memory points into. So the build, which takes
 * it, and the worker, which restores it, both link those modules here, before Python starts, to the same addresses.
 */
import type { PyodideConfig } from "pyodide";

export type CreateModule = NonNullable<PyodideConfig["createPyodideModule"]>;

/** What we use of Emscripten's module, for which Pyodide declares no types. */
export interface Runtime {
  API: { sitePackages: string };
  HEAPU32: Uint32Array;
  wasmTable: WebAssembly.Table;
  FS: { preloadFile(...given: [string, string, WebAssembly.Module, boolean, boolean, boolean]): Promise<void> };
  addRunDependency(name: string): void;
  removeRunDependency(name: string): void;
  growMemory(bytes: number): void;
  _timezone: number;
  _daylight: number;
  _tzname: number;
  __tzset_js(...addresses: number[]): void;
}

// Pyodide's functions end below this, at a slot that depends on what the browser supports.
const FIRST_SLOT = 16_384;

/**
 * A C function pointer is a slot in the table. Emscripten appends each export that it does not find there, and WebKit
 * gives the table and the exports different objects for one function. That would shift the appended slots, so that the
 * snapshot's pointers called other functions. A WebAssembly function's name is its index, which tells the twins.
 */
function putExportsInTable({ exports }: WebAssembly.Instance): WebAssembly.Table {
  const table = exports.__indirect_function_table as WebAssembly.Table;
  const functions = Object.values(exports).filter(
    (each): each is () => unknown => each instanceof Function && !!each.name,
  );
  const exported = new Map(functions.map((each) => [each.name, each]));
  for (let slot = 0; slot < table.length; slot++) {
    const entry = table.get(slot);
    const twin = exported.get(entry?.name);
    if (twin && twin !== entry) table.set(slot, twin);
  }
  return table;
}

/**
 * Links `extensions` in order, by their paths under site-packages, and then waits for `whenLinked`. That is told how
 * many slots Pyodide's own module took, which must be the same in the build and in the browser.
 */
export function linking(
  create: CreateModule,
  extensions: [path: string, compiled: Promise<WebAssembly.Module>][],
  whenLinked: (runtime: Runtime, ownSlots: number) => void | Promise<void>,
): CreateModule {
  let ownSlots = 0;
  async function link(runtime: Runtime): Promise<void> {
    runtime.addRunDependency("linking");
    const modules = await Promise.all(extensions.map(async ([path, compiled]) => [path, await compiled] as const));
    runtime.wasmTable.grow(FIRST_SLOT - runtime.wasmTable.length);
    for (const [path, module] of modules)
      await runtime.FS.preloadFile(runtime.API.sitePackages, path, module, true, false, true);
    await whenLinked(runtime, ownSlots);
    runtime.removeRunDependency("linking");
  }
  return (settings) =>
    create({
      ...settings,
      preRun: [...settings.preRun, link as never],
      instantiateWasm: (imports, receive) =>
        settings.instantiateWasm?.(imports, (instance, module) => {
          const table = putExportsInTable(instance);
          receive(instance, module);
          ownSlots = table.length;
        }),
    });
}

/**
 * Turns a snapshot into its difference from freshly linked memory, and back. The modules' constants then need not be
 * downloaded twice, and what Pyodide has noted there about this browser survives.
 */
export function toggleDifference(snapshot: Uint8Array, linked: Uint32Array): void {
  const headerBytes = new DataView(snapshot.buffer).getUint32(4, true);
  const words = new Uint32Array(snapshot.buffer, headerBytes);
  for (let at = 0; at < linked.length; at++) words[at] = (words[at] as number) ^ (linked[at] as number);
}
