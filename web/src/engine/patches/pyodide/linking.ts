/**
 * A snapshot holds Python's memory, but not the compiled modules that the memory points into. So the build, which takes
 * it, and the worker, which restores it, both link those modules here, before Python starts, to the same addresses.
 */
import type { PyodideConfig } from "pyodide";

export type CreateModule = NonNullable<PyodideConfig["createPyodideModule"]>;

/** A compiled Python module, with its path under site-packages. */
export type Extension = [path: string, compiled: Promise<WebAssembly.Module>];

/** What we use of Emscripten's module, for which Pyodide declares no types. */
export interface EmscriptenModule {
  API: { sitePackages: string };
  LDSO: { loadedLibsByName: Record<string, { exports: object }> };
  HEAPU32: Uint32Array;
  wasmTable: WebAssembly.Table;
  FS: { preloadFile(...args: [string, string, WebAssembly.Module, boolean, boolean, boolean]): Promise<void> };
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
 * snapshot's pointers called other functions. A WebAssembly function's name is its index, which matches the two.
 */
function putExportsInTable({ exports }: WebAssembly.Instance): WebAssembly.Table {
  const table = exports.__indirect_function_table as WebAssembly.Table;
  const functions = Object.values(exports).filter(
    (each): each is () => unknown => each instanceof Function && !!each.name,
  );
  const exported = new Map(functions.map((each) => [each.name, each]));
  for (let slot = 0; slot < table.length; slot++) {
    const entry = table.get(slot);
    const sameFunction = exported.get(entry?.name);
    if (sameFunction && sameFunction !== entry) table.set(slot, sameFunction);
  }
  return table;
}

/**
 * Links `extensions` in order, and then waits for `whenLinked`. That callback receives the number of table slots that
 * Pyodide's own module uses, which must be the same in the build and in the browser.
 */
export function withLinkedExtensions(
  create: CreateModule,
  extensions: Extension[],
  whenLinked: (runtime: EmscriptenModule, pyodideSlots: number) => void | Promise<void>,
): CreateModule {
  let pyodideSlots = 0;
  async function link(runtime: EmscriptenModule): Promise<void> {
    runtime.addRunDependency("linking");
    const modules = await Promise.all(extensions.map(async ([path, compiled]) => [path, await compiled] as const));
    runtime.wasmTable.grow(FIRST_SLOT - runtime.wasmTable.length);
    for (const [path, module] of modules)
      await runtime.FS.preloadFile(runtime.API.sitePackages, path, module, true, false, true);
    await whenLinked(runtime, pyodideSlots);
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
          pyodideSlots = table.length;
        }),
    });
}

/**
 * Turns a snapshot into its difference from freshly linked memory, and back. The modules' constants then need not be
 * downloaded twice, and what Pyodide has stored in memory about this browser is preserved.
 */
export function xorWithMemory(snapshot: Uint8Array, linked: Uint32Array): void {
  const headerBytes = new DataView(snapshot.buffer).getUint32(4, true);
  const words = new Uint32Array(snapshot.buffer, headerBytes);
  for (let i = 0; i < linked.length; i++) words[i] = (words[i] as number) ^ (linked[i] as number);
}
