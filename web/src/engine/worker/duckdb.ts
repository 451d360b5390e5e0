/** DuckDB-Wasm as lite/runtime/browser.py calls it. */
import {
  BROWSER_RUNTIME,
  createDuckDB,
  type DuckDBBindings,
  DuckDBDataProtocol,
  VoidLogger,
} from "@duckdb/duckdb-wasm/blocking";
import type { PyBuffer } from "pyodide/ffi";
import { MemoryFile, readNow } from "./blobs";
import { withBytes } from "./buffers";
import type { Disk, DiskFile } from "./disk";
import { watched } from "./progress";
import { SPILL_FOLDER, spillTo } from "./spill";

const PIECE_BYTES = 8 << 20;
// Without it, DuckDB would wait for more of a stream, and insert nothing.
const END_OF_STREAM = new Uint8Array([255, 255, 255, 255, 0, 0, 0, 0]);

/** Each statement has a connection of its own: a failed insert poisons one, and a stream occupies one. */
function connect(duckdb: DuckDBBindings): number {
  return duckdb.connect().useUnsafe((_, connection) => connection);
}

/** A result in pieces, each of which is a whole Arrow IPC stream. */
class Cursor {
  done = false;
  private readonly connection: number;
  private readonly schema: Uint8Array;
  private piece: Uint8Array[] = [];

  constructor(
    private readonly duckdb: DuckDBBindings,
    sql: string,
  ) {
    this.connection = connect(duckdb);
    try {
      let schema = duckdb.startPendingQuery(this.connection, sql, true);
      while (!schema) schema = duckdb.pollPendingQuery(this.connection);
      this.schema = schema;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Gathers the next piece, and gives its size. */
  fetch(): number {
    this.piece = [this.schema];
    let size = this.schema.length + END_OF_STREAM.length;
    while (!this.done && size < this.schema.length + PIECE_BYTES) {
      const batch = this.duckdb.fetchQueryResults(this.connection);
      if (!batch) continue;
      this.done = batch.length === 0;
      this.piece.push(batch);
      size += batch.length;
    }
    this.piece.push(END_OF_STREAM);
    return size;
  }

  copyTo(target: PyBuffer): void {
    withBytes(target, (bytes) => this.writeTo(bytes));
  }

  writeTo(bytes: Uint8Array): Uint8Array {
    let offset = 0;
    for (const part of this.piece.splice(0)) {
      bytes.set(part, offset);
      offset += part.length;
    }
    return bytes;
  }

  close(): void {
    this.duckdb.disconnect(this.connection);
  }
}

export class Database {
  /** Not every browser tells. */
  readonly deviceGigabytes = (navigator as { deviceMemory?: number }).deviceMemory;
  spillFolder: string | undefined;
  private spillFiles = new Map<string, DiskFile>();
  private readonly mounted = new Map<string, Blob>();

  private constructor(
    private readonly duckdb: DuckDBBindings,
    readonly module: WebAssembly.Module,
  ) {}

  static async start(compiled: Promise<WebAssembly.Module>): Promise<Database> {
    const bundle = { mainModule: "duckdb.wasm", mainWorker: "" };
    const duckdb = await createDuckDB({ mvp: bundle, eh: bundle }, new VoidLogger(), BROWSER_RUNTIME);
    // DuckDB's own loader copies the download to count its bytes, so the browser cannot keep the compiled code.
    Object.assign(globalThis, { DUCKDB_RUNTIME: BROWSER_RUNTIME });
    Object.assign(duckdb, {
      async instantiateWasm(imports: WebAssembly.Imports, receive: (...made: object[]) => void) {
        receive(await WebAssembly.instantiate(await compiled, imports), await compiled);
      },
    });
    await duckdb.instantiate(() => {});
    duckdb.open({});
    return new Database(duckdb, await compiled);
  }

  spillTo(disk: Disk): void {
    this.spillFiles = spillTo(disk, this.duckdb);
    this.spillFolder = SPILL_FOLDER;
  }

  /** DuckDB-Wasm does not pass on the removal of a file, so it is asked which it still has. */
  freeSpill(): void {
    const filled = [...this.spillFiles].filter(([, file]) => file.getSize() > 0);
    if (filled.length === 0) return;
    const listing = this.pieces("SELECT path FROM duckdb_temporary_files()");
    const inUse = listing.map((piece) => new TextDecoder("latin1").decode(piece)).join();
    for (const [path, file] of filled) if (!inUse.includes(path)) file.truncate(0);
  }

  execute(sql: string): void {
    const cursor = this.query(sql);
    try {
      while (!cursor.done) cursor.fetch();
    } finally {
      cursor.close();
    }
  }

  query(sql: string): Cursor {
    return new Cursor(this.duckdb, sql);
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
    const connection = connect(this.duckdb);
    try {
      this.duckdb.insertArrowFromIPCStream(connection, stream, { name: table, create: false });
    } finally {
      this.duckdb.disconnect(connection);
    }
  }

  mount(path: string, blob: Blob, tellsProgress = true): void {
    this.mounted.set(path, blob);
    const file = tellsProgress ? watched(blob) : blob;
    this.duckdb.registerFileHandle(path, file, DuckDBDataProtocol.BROWSER_FILEREADER, true);
  }

  filesIn(sql: string): Array<[string, Blob]> {
    return [...this.mounted].filter(([path]) => sql.includes(path));
  }

  /** A copy of the blob that DuckDB can change, with room for its log. */
  draft(path: string, blob: Blob): MemoryFile {
    const [file, log] = [new MemoryFile(readNow(blob)), new MemoryFile(new Uint8Array())];
    this.duckdb.registerFileHandle(path, file, DuckDBDataProtocol.BROWSER_FSACCESS, true);
    this.duckdb.registerFileHandle(`${path}.wal`, log, DuckDBDataProtocol.BROWSER_FSACCESS, true);
    return file;
  }

  unmount(path: string): void {
    this.mounted.delete(path);
    this.duckdb.dropFile(path);
  }
}
