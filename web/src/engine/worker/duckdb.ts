/** DuckDB-Wasm as lite/runtime/browser.py calls it. */
import {
  createDuckDB,
  type DuckDBBindingsBase,
  DuckDBDataProtocol,
  type DuckDBRuntime,
  VoidLogger,
} from "@duckdb/duckdb-wasm/blocking";
import type { PyBuffer } from "pyodide/ffi";
import { readNow } from "./blobs";
import { withBytes } from "./buffers";
import { Connection } from "./connection";
import { Cursor } from "./cursor";
import type { Disk } from "./disk";
import { BlobFile, MemoryFile, type SyncFile } from "./files";
import { allocate, runtimeOver } from "./filesystem";
import { watched } from "./progress";
import { SPILL_FOLDER, SPILL_PATHS, SpillFile } from "./spill";

// DuckDB's own stack is 1 MiB, which some 400 chained steps fill, and nothing stops it from running into the data below.
// With this one, the browser's stack ends first, and that is an error.
const STACK_BYTES = 16 << 20;
const STACK_ALIGNMENT = 16;

/** DuckDB's own loader copies the download to count its bytes, so the browser cannot keep the compiled code. */
async function instantiate(compiled: Promise<WebAssembly.Module>, runtime: DuckDBRuntime): Promise<DuckDBBindingsBase> {
  const bundle = { mainModule: "duckdb.wasm", mainWorker: "" };
  const duckdb = (await createDuckDB({ mvp: bundle, eh: bundle }, new VoidLogger(), runtime)) as DuckDBBindingsBase;
  Object.assign(globalThis, { DUCKDB_RUNTIME: runtime });
  return new Promise((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, receive: (...made: object[]) => void) =>
      compiled.then(async (module) => receive(await WebAssembly.instantiate(module, imports), module)).catch(reject);
    Object.assign(duckdb, { instantiateWasm }).instantiate().then(resolve, reject);
  });
}

export class Database {
  /** Not every browser tells. */
  readonly deviceGigabytes = (navigator as { deviceMemory?: number }).deviceMemory;
  spillFolder: string | undefined;
  private readonly mounted = new Map<string, Blob>();

  private constructor(
    private readonly duckdb: DuckDBBindingsBase,
    readonly module: WebAssembly.Module,
    private readonly files: Map<string, SyncFile>,
    private readonly onFatal: (error: unknown) => void,
  ) {}

  /** `onFatal` hears of an error after which nothing that DuckDB says can be trusted. */
  static async start(compiled: Promise<WebAssembly.Module>, onFatal: (error: unknown) => void): Promise<Database> {
    const files = new Map<string, SyncFile>();
    const duckdb = await instantiate(compiled, runtimeOver(files));
    duckdb.mod.stackRestore((allocate(duckdb.mod, STACK_BYTES) + STACK_BYTES) & -STACK_ALIGNMENT);
    duckdb.open({});
    return new Database(duckdb, await compiled, files, onFatal);
  }

  spillTo(disk: Disk): void {
    for (const path of SPILL_PATHS) this.register(path, new SpillFile(disk));
    this.spillFolder = SPILL_FOLDER;
  }

  /** DuckDB-Wasm does not pass on the removal of a file, so it is asked which it still has. */
  freeSpill(): void {
    const filled = SPILL_PATHS.filter((path) => this.files.get(path)?.size);
    if (filled.length === 0) return;
    const listing = this.pieces("SELECT path FROM duckdb_temporary_files()");
    const inUse = listing.map((piece) => new TextDecoder("latin1").decode(piece)).join();
    for (const path of filled) if (!inUse.includes(path)) this.files.get(path)?.truncate(0);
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
      while (!cursor.done) pieces.push(cursor.writeTo(new Uint8Array(cursor.fetch())));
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

  mount(path: string, blob: Blob, tellsProgress = true): void {
    this.mounted.set(path, blob);
    this.register(path, new BlobFile(tellsProgress ? watched(blob) : blob));
  }

  filesIn(sql: string): Array<[string, Blob]> {
    return [...this.mounted].filter(([path]) => sql.includes(path));
  }

  /** A copy of the blob that DuckDB can change, with room for its log. */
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

  /** With this protocol and direct access, each read and write comes to filesystem.ts as it is. */
  private register(path: string, file: SyncFile): void {
    this.files.set(path, file);
    this.duckdb.registerFileURL(path, path, DuckDBDataProtocol.BROWSER_FSACCESS, true);
  }
}
