/**
 * WebAssembly passes an address above 2 GiB to JavaScript as a negative number. These functions of Pyodide's do not
 * convert it back, so a Python string or buffer at such an address would silently arrive as other bytes.
 */
import type { CreateModule } from "./linking";

// Each function, with the position of its address argument.
const ADDRESS_ARGUMENTS = {
  _python2js_ascii: 0,
  _python2js_buffer_inner: 0,
  JsvBuffer_assignToPtr: 1,
  JsvBuffer_assignFromPtr: 1,
};

function patchImports(imports: Record<string, (...args: number[]) => unknown>): void {
  for (const [name, position] of Object.entries(ADDRESS_ARGUMENTS)) {
    const original = imports[name];
    if (!original) throw new Error(`Pyodide no longer has ${name}.`);
    const patched = (...args: number[]) => original(...args.with(position, (args[position] as number) >>> 0));
    imports[name] = Object.assign(patched, original);
  }
}

export function withUnsignedAddresses(create: CreateModule): CreateModule {
  return (settings) =>
    create({
      ...settings,
      instantiateWasm(imports, receive) {
        patchImports(imports.env);
        return settings.instantiateWasm?.(imports, receive);
      },
    });
}
