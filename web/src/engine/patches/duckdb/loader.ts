/** Instantiates DuckDB-Wasm from a module that we compiled. */
import { createDuckDB, type DuckDBBindingsBase, type DuckDBRuntime, VoidLogger } from "@duckdb/duckdb-wasm/blocking";
import { CApi } from "./cApi";

/** DuckDB's own loader copies the download to count its bytes, which stops the browser from caching the compiled code. */
export async function instantiate(
  compiled: Promise<WebAssembly.Module>,
  runtime: DuckDBRuntime,
): Promise<[DuckDBBindingsBase, CApi]> {
  const bundle = { mainModule: "duckdb.wasm", mainWorker: "" };
  const duckdb = (await createDuckDB({ mvp: bundle, eh: bundle }, new VoidLogger(), runtime)) as DuckDBBindingsBase;
  Object.assign(globalThis, { DUCKDB_RUNTIME: runtime });
  return new Promise((resolve, reject) => {
    let exports: WebAssembly.Exports;
    let table: WebAssembly.Table;
    const instantiateWasm = (imports: WebAssembly.Imports, receive: (...results: object[]) => void) =>
      compiled
        .then(async (module) => {
          const instance = await WebAssembly.instantiate(module, imports);
          [exports, table] = [instance.exports, imports.env?.__indirect_function_table as WebAssembly.Table];
          receive(instance, module);
        })
        .catch(reject);
    Object.assign(duckdb, { instantiateWasm })
      .instantiate()
      .then(() => resolve([duckdb, new CApi(duckdb.mod, exports, table)]), reject);
  });
}
