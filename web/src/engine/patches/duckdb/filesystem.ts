/**
 * Replaces DuckDB-Wasm's file system with one over our own files. Its browser runtime loses the size of a file that is
 * opened after the heap has passed 2 GiB, matches names by prefix, and invents an empty file for one that is missing.
 */
import {
  BROWSER_RUNTIME,
  DEFAULT_RUNTIME,
  type DuckDBBindingsBase,
  DuckDBDataProtocol,
  type DuckDBRuntime,
  FileFlags,
} from "@duckdb/duckdb-wasm/blocking";
import { messageOf } from "../../../base/errors";
import type { SyncFile } from "../../worker/files";
import { allocate, type Module } from "./memory";

/** With this protocol and direct I/O, DuckDB-Wasm passes each read and write of the file to our runtime unbuffered. */
export function registerFile(duckdb: DuckDBBindingsBase, path: string): void {
  duckdb.registerFileURL(path, path, DuckDBDataProtocol.BROWSER_FSACCESS, true);
}

export function createRuntime(files: ReadonlyMap<string, SyncFile>): DuckDBRuntime {
  const pathOf = (module: Module, id: number): string => BROWSER_RUNTIME.getFileInfo(module, id)?.fileName ?? "";

  function withFile<T>(module: Module, id: number, use: (file: SyncFile) => T): T {
    try {
      const path = pathOf(module, id);
      const file = files.get(path);
      if (!file) throw new Error(`lite:no file ${path}`);
      return use(file);
    } catch (error) {
      // This throws a C++ exception, which DuckDB can catch.
      module.ccall("duckdb_web_fail_with", null, ["string"], [messageOf(error)]);
      throw error;
    }
  }

  return {
    ...DEFAULT_RUNTIME,
    testPlatformFeature: BROWSER_RUNTIME.testPlatformFeature,
    getDefaultDataProtocol: BROWSER_RUNTIME.getDefaultDataProtocol,
    checkDirectory: () => true,
    openFile(module, id, flags) {
      if (flags & FileFlags.FILE_FLAGS_NULL_IF_NOT_EXISTS && !files.has(pathOf(module, id))) return 0;
      return withFile(module, id, (file) => {
        // DuckDB expects the file's size, the address of an in-memory copy, and a modification time. It frees them.
        const opened = [file.size, 0, 0];
        const address = allocate(module, opened.length * Float64Array.BYTES_PER_ELEMENT);
        new Float64Array(module.HEAPU8.buffer, address).set(opened);
        return address;
      });
    },
    closeFile: (_, id) => BROWSER_RUNTIME._fileInfoCache.delete(id),
    readFile: (module, id, address, count, offset) =>
      withFile(module, id, (file) => file.read(module.HEAPU8.subarray(address, address + count), offset)),
    writeFile(module, id, address, count, offset) {
      withFile(module, id, (file) => file.write(module.HEAPU8.subarray(address, address + count), offset));
      return count;
    },
    truncateFile: (module, id, size) => withFile(module, id, (file) => file.truncate(size)),
  };
}
