/** The peer of our start: Pyodide, DuckDB-Wasm and the wheels named in the address, each as its own docs set it up. */
import { AsyncDuckDB, VoidLogger } from "@duckdb/duckdb-wasm";
import duckdbWorker from "@duckdb/duckdb-wasm/dist/duckdb-browser-eh.worker.js?url";
import duckdbWasm from "@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url";
import type * as Pyodide from "pyodide";

async function start(wheels: string[]): Promise<void> {
  const url = "/pyodide/pyodide.mjs";
  const { loadPyodide }: typeof Pyodide = await import(/* @vite-ignore */ url);
  const pyodide = await loadPyodide();
  const database = new AsyncDuckDB(new VoidLogger(), new Worker(duckdbWorker));
  await database.instantiate(duckdbWasm);
  await database.connect();
  await pyodide.loadPackage(wheels.map((name) => `${location.origin}/wheels/${name}`));
  pyodide.runPython("import arro3.core, arro3.io, msgspec");
  document.documentElement.dataset.engine = "ready";
}

const wheels = new URLSearchParams(location.search).getAll("wheel");
if (wheels.length > 0) void start(wheels);
