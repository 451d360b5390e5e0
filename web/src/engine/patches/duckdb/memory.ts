/** Protects DuckDB-Wasm's heap and stack, which it would otherwise overwrite without an error. */
import type { DuckDBRuntime } from "@duckdb/duckdb-wasm/blocking";

export type Module = Parameters<DuckDBRuntime["openFile"]>[0];

const STACK_BYTES = 16 << 20;
const STACK_ALIGNMENT = 16;

export function allocate(module: Module, bytes: number): number {
  const address = module._malloc(bytes);
  if (address === 0) throw new Error(`Out of Memory Error: failed to allocate ${bytes} bytes`);
  return address;
}

/** DuckDB-Wasm copies its input without checking that the allocation succeeded, and would write to address 0. */
export function checkFreeMemory(module: Module, bytes: number): void {
  module._free(allocate(module, bytes));
}

/**
 * DuckDB's own stack is 1 MiB, which about 400 chained steps fill, and nothing stops it from overwriting the data below.
 * With a larger one, the browser's stack overflows first, which raises an error.
 */
export function enlargeStack(module: Module): void {
  module.stackRestore((allocate(module, STACK_BYTES) + STACK_BYTES) & -STACK_ALIGNMENT);
}

/** When the browser's stack overflows, nothing resets DuckDB's stack pointer, so each overflow would shrink its stack. */
export function restoreStackOnError<T>(module: Module, work: () => T): T {
  const stack = module.stackSave();
  try {
    return work();
  } catch (error) {
    module.stackRestore(stack);
    throw error;
  }
}
