/** One statement's talk with DuckDB-Wasm. Each has its own: a failed insert poisons a connection, and a stream occupies one. */
import type { DuckDBBindingsBase } from "@duckdb/duckdb-wasm/blocking";
import { messageOf } from "../../base/errors";
import { allocate } from "./filesystem";

const MOST_BYTES_OF_A_CHARACTER = 3;

/** DuckDB reports what it can go on from as a plain Error. A browser's own are of other kinds. */
function isFatal(error: unknown): boolean {
  if (!(error instanceof Error) || error instanceof WebAssembly.RuntimeError) return true;
  return error.message.startsWith("FATAL Error");
}

export class Connection {
  private readonly id: number;

  constructor(
    private readonly duckdb: DuckDBBindingsBase,
    private readonly onFatal: (error: unknown) => void,
  ) {
    this.id = this.guarded(() => duckdb.connect().useUnsafe((_, id) => id));
  }

  /** Gives the result's schema, as an Arrow IPC message. */
  start(sql: string): Uint8Array {
    return this.guarded(() => {
      this.requireRoom(sql.length * MOST_BYTES_OF_A_CHARACTER + 1);
      let schema = this.duckdb.startPendingQuery(this.id, sql, true);
      while (!schema) schema = this.duckdb.pollPendingQuery(this.id);
      return schema;
    });
  }

  /** Gives the next batch, which is empty after the last. */
  fetch(): Uint8Array {
    return this.guarded(() => {
      let batch: Uint8Array | null = null;
      while (!batch) batch = this.duckdb.fetchQueryResults(this.id);
      return batch;
    });
  }

  insert(table: string, stream: Uint8Array): void {
    this.guarded(() => {
      this.requireRoom(stream.length);
      this.duckdb.insertArrowFromIPCStream(this.id, stream, { name: table, create: false });
    });
  }

  /** DuckDB-Wasm has no call that only parses. getTableNames parses first, and never runs the statement. */
  syntaxError(sql: string): string {
    try {
      this.guarded(() => {
        this.requireRoom(sql.length * MOST_BYTES_OF_A_CHARACTER + 1);
        this.duckdb.getTableNames(this.id, sql);
      });
      return "";
    } catch (error) {
      return messageOf(error);
    }
  }

  close(): void {
    this.guarded(() => this.duckdb.disconnect(this.id));
  }

  /** DuckDB-Wasm does not look whether it got the memory for a copy, and would write over the start of its heap. */
  private requireRoom(bytes: number): void {
    this.duckdb.mod._free(allocate(this.duckdb.mod, bytes));
  }

  private guarded<T>(work: () => T): T {
    const stack = this.duckdb.mod.stackSave();
    try {
      return work();
    } catch (error) {
      // When the browser's stack overflows, nothing else winds back DuckDB's own.
      this.duckdb.mod.stackRestore(stack);
      if (isFatal(error)) this.onFatal(error);
      throw error;
    }
  }
}
