/** Instantiates DuckDB-Wasm from a module that we compiled. */
import { createDuckDB, type DuckDBBindingsBase, type DuckDBRuntime, VoidLogger } from "@duckdb/duckdb-wasm/blocking";

/** DuckDB's own loader copies the download to count its bytes, which stops the browser from caching the compiled code. */
export async function instantiate(
  compiled: Promise<WebAssembly.Module>,
  runtime: DuckDBRuntime,
): Promise<DuckDBBindingsBase> {
  const bundle = { mainModule: "duckdb.wasm", mainWorker: "" };
  const duckdb = (await createDuckDB({ mvp: bundle, eh: bundle }, new VoidLogger(), runtime)) as DuckDBBindingsBase;
  Object.assign(globalThis, { DUCKDB_RUNTIME: runtime });
  return new Promise((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, receive: (...results: object[]) => void) =>
      compiled.then(async (module) => receive(await WebAssembly.instantiate(module, imports), module)).catch(reject);
    Object.assign(duckdb, { instantiateWasm }).instantiate().then(resolve, reject);
  });
}
