/** DuckDB-Wasm as lite/runtime/browser.py calls it. */
import type { DuckDBBindingsBase } from "@duckdb/duckdb-wasm/blocking";
import type { PyBuffer } from "pyodide/ffi";
import type { CApi } from "../patches/duckdb/cApi";
import { createRuntime, registerFile } from "../patches/duckdb/filesystem";
import { instantiate } from "../patches/duckdb/loader";
import { enlargeStack } from "../patches/duckdb/memory";
import { deletedPaths, SPILL_FOLDER, SPILL_PATHS } from "../patches/duckdb/temporaryFiles";
import { type ArrowSources, registerArrowScan } from "./arrowScan";
import { readNow } from "./blobs";
import { withBytes } from "./buffers";
import { Connection } from "./connection";
import { Cursor, PAUSE_MS } from "./cursor";
import type { Disk } from "./disk";
import { BlobFile, MemoryFile, type SyncFile } from "./files";
import { withProgress } from "./progress";
import { SpillFile } from "./spill";

export class Database {
  /** Not every browser reports it. */
  readonly deviceGigabytes = (navigator as { deviceMemory?: number }).deviceMemory;
  spillFolder: string | undefined;
  private readonly mounted = new Map<string, Blob>();

  private constructor(
    private readonly duckdb: DuckDBBindingsBase,
    private readonly api: CApi,
    readonly module: WebAssembly.Module,
    private readonly files: Map<string, SyncFile>,
    private readonly onFatal: (error: unknown) => void,
  ) {}

  /** `onFatal` is called for an error after which DuckDB's results cannot be trusted. */
  static async start(compiled: Promise<WebAssembly.Module>, onFatal: (error: unknown) => void): Promise<Database> {
    const files = new Map<string, SyncFile>();
    const [duckdb, api] = await instantiate(compiled, createRuntime(files));
    enlargeStack(duckdb.mod);
    duckdb.open({ query: { queryPollingInterval: PAUSE_MS } });
    return new Database(duckdb, api, await compiled, files, onFatal);
  }

  spillTo(disk: Disk): void {
    for (const path of SPILL_PATHS) this.register(path, new SpillFile(disk));
    this.spillFolder = SPILL_FOLDER;
  }

  /** Adds the table function `name`, which reads `sources`. Its connection stays open. */
  registerArrowScan(name: string, sources: ArrowSources): void {
    const connection = this.api.connection(this.duckdb.connect().useUnsafe((_, id) => id));
    registerArrowScan(this.api, connection, name, sources, this.onFatal);
  }

  /** Releases the disk space of the temporary files that DuckDB has deleted. */
  freeSpill(): void {
    const filled = SPILL_PATHS.filter((path) => this.files.get(path)?.size);
    for (const path of deletedPaths(filled, (sql) => this.pieces(sql))) this.files.get(path)?.truncate(0);
  }

  execute(sql: string): void {
    this.pieces(sql);
  }

  syntaxError(sql: string): string {
    const connection = new Connection(this.duckdb, this.onFatal);
    try {
      return connection.syntaxError(sql);
    } finally {
      connection.close();
    }
  }

  query(sql: string): Cursor {
    return new Cursor(new Connection(this.duckdb, this.onFatal), sql);
  }

  pieces(sql: string): Uint8Array[] {
    const [cursor, pieces] = [this.query(sql), [] as Uint8Array[]];
    try {
      while (!cursor.done) {
        const size = cursor.fetch();
        if (size) pieces.push(cursor.writeTo(new Uint8Array(size)));
      }
      return pieces;
    } finally {
      cursor.close();
    }
  }

  insert(table: string, stream: PyBuffer): void {
    withBytes(stream, (bytes) => this.insertBytes(table, bytes));
  }

  insertBytes(table: string, stream: Uint8Array): void {
    const connection = new Connection(this.duckdb, this.onFatal);
    try {
      connection.insert(table, stream);
    } finally {
      connection.close();
    }
  }

  mount(path: string, blob: Blob, reportsProgress = true): void {
    this.mounted.set(path, blob);
    this.register(path, new BlobFile(reportsProgress ? withProgress(blob) : blob));
  }

  filesIn(sql: string): Array<[string, Blob]> {
    return [...this.mounted].filter(([path]) => sql.includes(path));
  }

  /** A copy of the blob that DuckDB can change, with an empty write-ahead log. */
  draft(path: string, blob: Blob): MemoryFile {
    const file = new MemoryFile(readNow(blob));
    this.register(path, file);
    this.register(`${path}.wal`, new MemoryFile(new Uint8Array()));
    return file;
  }

  unmount(path: string): void {
    this.mounted.delete(path);
    this.duckdb.dropFile(path);
    this.files.delete(path);
  }

  private register(path: string, file: SyncFile): void {
    this.files.set(path, file);
    registerFile(this.duckdb, path);
  }
}
