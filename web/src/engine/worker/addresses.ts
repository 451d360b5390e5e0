/**
 * WebAssembly hands JavaScript an address above 2 GiB as a negative number. These functions of Pyodide's forget that, so
 * a Python string or buffer up there would silently arrive as other bytes.
 */
import type { CreateModule } from "./linking";

const ADDRESS_ARGUMENTS = {
  _python2js_ascii: 0,
  _python2js_buffer_inner: 0,
  JsvBuffer_assignToPtr: 1,
  JsvBuffer_assignFromPtr: 1,
};

function mend(imports: Record<string, (...given: number[]) => unknown>): void {
  for (const [name, position] of Object.entries(ADDRESS_ARGUMENTS)) {
    const stock = imports[name];
    if (!stock) throw new Error(`Pyodide no longer has ${name}.`);
    const mended = (...given: number[]) => stock(...given.with(position, (given[position] as number) >>> 0));
    imports[name] = Object.assign(mended, stock);
  }
}

export function withUnsignedAddresses(create: CreateModule): CreateModule {
  return (settings) =>
    create({
      ...settings,
      instantiateWasm(imports, receive) {
        mend(imports.env);
        return settings.instantiateWasm?.(imports, receive);
      },
    });
}
