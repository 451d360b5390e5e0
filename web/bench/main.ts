/** The contestants of tools/bench. Each starts its engine, and then times what a user would wait for. */
import { AsyncDuckDB, DuckDBDataProtocol, VoidLogger } from "@duckdb/duckdb-wasm";
import duckdbWorker from "@duckdb/duckdb-wasm/dist/duckdb-browser-eh.worker.js?url";
import duckdbWasm from "@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url";
import type * as Embed from "../src/embed/embed";

interface Timed {
  seconds: number;
  rows: unknown[][];
}

const chosenFiles = () => [...(document.querySelector("input")?.files ?? [])];

async function timed(work: () => Promise<object[]>): Promise<Timed> {
  const started = performance.now();
  const rows = await work();
  const seconds = (performance.now() - started) / 1000;
  return { seconds, rows: rows.map((row) => Object.values(row).map((v) => (typeof v === "bigint" ? Number(v) : v))) };
}

/** Runs each flow in turn on one engine. */
async function lite(flows: object[]): Promise<Timed[]> {
  const url = "/lite/embed.js";
  const { embed }: typeof Embed = await import(/* @vite-ignore */ url);
  const engine = await embed(document.getElementById("lite") as Element);
  const results = [];
  for (const flow of flows) {
    const first = results.length === 0;
    results.push(
      await timed(async () => {
        for (const file of first ? chosenFiles() : []) await engine.addFile(file.name, file);
        await engine.loadFlow(flow);
        return (await engine.run()).outputs.result?.toRows() ?? [];
      }),
    );
  }
  return results;
}

/** Runs each query in turn on one engine, as DuckDB-Wasm's own docs set it up. */
async function duckdb(queries: string[]): Promise<Timed[]> {
  const database = new AsyncDuckDB(new VoidLogger(), new Worker(duckdbWorker));
  await database.instantiate(duckdbWasm);
  const connection = await database.connect();
  for (const file of chosenFiles())
    await database.registerFileHandle(file.name, file, DuckDBDataProtocol.BROWSER_FILEREADER, true);
  const results = [];
  for (const query of queries) {
    results.push(await timed(async () => (await connection.query(query)).toArray().map((row) => row.toJSON())));
  }
  return results;
}

Object.assign(window, { contestants: { lite, duckdb } });
