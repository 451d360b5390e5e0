/**
 * DuckDB's calls to the platform, over our files. Its own browser runtime loses the size of a file that is opened once
 * the heap has passed 2 GiB, matches names by their start, and makes up an empty file for one that it lacks.
 */
import { BROWSER_RUNTIME, DEFAULT_RUNTIME, type DuckDBRuntime, FileFlags } from "@duckdb/duckdb-wasm/blocking";
import { messageOf } from "../../base/errors";
import type { SyncFile } from "./files";

export type Module = Parameters<DuckDBRuntime["openFile"]>[0];

export function allocate(module: Module, bytes: number): number {
  const address = module._malloc(bytes);
  if (address === 0) throw new Error(`Out of Memory Error: failed to allocate ${bytes} bytes`);
  return address;
}

export function runtimeOver(files: ReadonlyMap<string, SyncFile>): DuckDBRuntime {
  const pathOf = (module: Module, id: number): string => BROWSER_RUNTIME.getFileInfo(module, id)?.fileName ?? "";

  function using<T>(module: Module, id: number, use: (file: SyncFile) => T): T {
    try {
      const path = pathOf(module, id);
      const file = files.get(path);
      if (!file) throw new Error(`lite:no file ${path}`);
      return use(file);
    } catch (error) {
      // This throws an exception of C++, which DuckDB can catch.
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
      return using(module, id, (file) => {
        // Its size, the address of a copy of it, and its time. DuckDB frees them.
        const opened = [file.size, 0, 0];
        const address = allocate(module, opened.length * Float64Array.BYTES_PER_ELEMENT);
        new Float64Array(module.HEAPU8.buffer, address).set(opened);
        return address;
      });
    },
    closeFile: (_, id) => BROWSER_RUNTIME._fileInfoCache.delete(id),
    readFile: (module, id, address, count, at) =>
      using(module, id, (file) => file.read(module.HEAPU8.subarray(address, address + count), at)),
    writeFile(module, id, address, count, at) {
      using(module, id, (file) => file.write(module.HEAPU8.subarray(address, address + count), at));
      return count;
    },
    truncateFile: (module, id, size) => using(module, id, (file) => file.truncate(size)),
  };
}
