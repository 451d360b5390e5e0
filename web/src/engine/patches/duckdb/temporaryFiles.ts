/** Lets DuckDB-Wasm spill to disk. This depends on how DuckDB names its temporary files. */

export const SPILL_FOLDER = "spill";
const BLOCK_SIZES = ["DEFAULT", "S32K", "S64K", "S96K", "S128K", "S160K", "S192K", "S224K"];
// Each file of a block size is twice as large as the one before, and DuckDB-Wasm counts a file's bytes in 32 bits.
const FILES_PER_BLOCK_SIZE = 6;
export const MAX_FILE_BYTES = 2 ** 32 - 1;

/**
 * Every temporary file that DuckDB may use. All are registered at the start, because DuckDB-Wasm sends an unregistered
 * file through a page buffer that corrupts it.
 */
export const SPILL_PATHS = BLOCK_SIZES.flatMap((size) =>
  Array.from({ length: FILES_PER_BLOCK_SIZE }, (_, index) => `${SPILL_FOLDER}/duckdb_temp_storage_${size}-${index}`),
);

/** DuckDB-Wasm does not tell its file system when it deletes a file, so ask DuckDB which ones it still has. */
export function deletedPaths(paths: string[], query: (sql: string) => Uint8Array[]): string[] {
  if (paths.length === 0) return [];
  const listing = query("SELECT path FROM duckdb_temporary_files()");
  const inUse = listing.map((chunk) => new TextDecoder("latin1").decode(chunk)).join();
  return paths.filter((path) => !inUse.includes(path));
}
