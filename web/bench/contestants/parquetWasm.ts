/** It decodes the three columns of one row group while DuckDB's worker takes in the one before. */
import initialise, { ParquetFile } from "parquet-wasm/esm";
import wasm from "parquet-wasm/esm/parquet_wasm_bg.wasm?url";
import { chosenFile, timeEach } from "../timing";
import { connect, rowsOf } from "./duckdb";

const columns = ["region", "quantity", "amount"];

export async function run(queries: string[]) {
  const [connection] = await Promise.all([connect(), initialise({ module_or_path: wasm })]);
  return timeEach(queries, async (query) => {
    const file = await ParquetFile.fromFile(chosenFile());
    const groups = file.metadata().numRowGroups();
    let inserted: Promise<void> | undefined;
    for (let group = 0; group < groups; group++) {
      const stream = (await file.read({ columns, rowGroups: [group], batchSize: 2 ** 17 })).intoIPCStream();
      await inserted;
      inserted = connection.insertArrowFromIPCStream(stream, { name: "orders", create: group === 0 });
    }
    await inserted;
    return rowsOf(connection, query);
  });
}
