import { AsyncDuckDB, type AsyncDuckDBConnection, DuckDBDataProtocol, VoidLogger } from "@duckdb/duckdb-wasm";
import duckdbWorker from "@duckdb/duckdb-wasm/dist/duckdb-browser-eh.worker.js?url";
import duckdbWasm from "@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url";
import { chosenFiles, timeEach } from "../timing";

export async function connect(): Promise<AsyncDuckDBConnection> {
  const database = new AsyncDuckDB(new VoidLogger(), new Worker(duckdbWorker));
  await database.instantiate(duckdbWasm);
  for (const file of chosenFiles())
    await database.registerFileHandle(file.name, file, DuckDBDataProtocol.BROWSER_FILEREADER, true);
  return database.connect();
}

export async function rowsOf(connection: AsyncDuckDBConnection, query: string): Promise<object[]> {
  return (await connection.query(query)).toArray().map((row) => row.toJSON());
}

export async function run(queries: string[]) {
  const connection = await connect();
  return timeEach(queries, (query) => rowsOf(connection, query));
}
