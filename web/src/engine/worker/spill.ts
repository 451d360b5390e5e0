/** DuckDB's temporary files, which hold what does not fit its memory. lite/engine/failures.py words the refusals. */
import { BROWSER_RUNTIME, type DuckDBBindings, DuckDBDataProtocol } from "@duckdb/duckdb-wasm/blocking";
import { type Disk, DiskFile } from "./disk";

type Module = Parameters<typeof BROWSER_RUNTIME.openFile>[0];

export const SPILL_FOLDER = "spill";
const BLOCK_SIZES = ["DEFAULT", "S32K", "S64K", "S96K", "S128K", "S160K", "S192K", "S224K"];
// Each file of a block size is twice as large as the one before, and DuckDB-Wasm counts a file's bytes in 32 bits.
const FILES_OF_A_SIZE = 6;
const MOST_FILE_BYTES = 2 ** 32 - 1;

/** A file that is not registered beforehand goes through a page buffer, which corrupts it. So no other is allowed. */
export function spillTo(disk: Disk, duckdb: DuckDBBindings): Map<string, DiskFile> {
  const files = new Map<string, DiskFile>();
  for (const size of BLOCK_SIZES) {
    for (let number = 0; number < FILES_OF_A_SIZE; number++) {
      const [path, file] = [`${SPILL_FOLDER}/duckdb_temp_storage_${size}-${number}`, new DiskFile(disk)];
      files.set(path, file);
      duckdb.registerFileHandle(path, file, DuckDBDataProtocol.BROWSER_FSACCESS, true);
    }
  }

  const stock = { ...BROWSER_RUNTIME };
  const opened = new Map<number, DiskFile>();
  let refusal: string | undefined;

  /** Throws inside DuckDB, which then unwinds. After one failure, nothing on the disk is trusted again. */
  function refuse(module: Module, reason: string): never {
    refusal ??= reason;
    module.ccall("duckdb_web_fail_with", null, ["string"], [refusal]);
    throw new Error(refusal);
  }

  const moving =
    (way: "read" | "write"): typeof stock.readFile =>
    (module, id, address, count, at) => {
      const file = opened.get(id);
      if (!file) return stock[`${way}File`](module, id, address, count, at);
      if (refusal || at + count > MOST_FILE_BYTES) refuse(module, "lite:too much to spill");
      try {
        return file[way](module.HEAPU8.subarray(address, address + count), { at });
      } catch (error) {
        return refuse(module, `lite:no room to spill (${error})`);
      }
    };

  Object.assign(BROWSER_RUNTIME, {
    readFile: moving("read"),
    writeFile: moving("write"),
    checkDirectory: () => true,
    listDirectoryEntries: () => false,
    openFile(module, id, flags) {
      const path = stock.getFileInfo(module, id)?.fileName ?? "";
      const file = files.get(path);
      if (file) opened.set(id, file);
      else if (path.startsWith(`${SPILL_FOLDER}/duckdb_temp_`)) refuse(module, `lite:too much to spill (${path})`);
      return stock.openFile(module, id, flags);
    },
  } satisfies Partial<typeof BROWSER_RUNTIME>);
  return files;
}
