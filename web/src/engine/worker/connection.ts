/** A DuckDB-Wasm connection. Each statement has its own, since a failed insert breaks one, and a stream occupies one. */
import type { DuckDBBindingsBase } from "@duckdb/duckdb-wasm/blocking";
import { messageOf } from "../../base/errors";
import { checkFreeMemory, restoreStackOnError } from "../patches/duckdb/memory";

const MAX_BYTES_PER_CHARACTER = 3;

/** DuckDB throws a plain Error when it can recover. Anything else, such as a WebAssembly trap, is fatal. */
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
    this.id = this.guard(() => duckdb.connect().useUnsafe((_, id) => id));
  }

  /** Returns the result's schema, as an Arrow IPC message, or null if the query needs more time. */
  start(sql: string): Uint8Array | null {
    return this.guard(() => {
      checkFreeMemory(this.duckdb.mod, sql.length * MAX_BYTES_PER_CHARACTER + 1);
      return this.duckdb.startPendingQuery(this.id, sql, true);
    });
  }

  /** Goes on after `start`, and returns the same. */
  poll(): Uint8Array | null {
    return this.guard(() => this.duckdb.pollPendingQuery(this.id));
  }

  /** Returns the next batch, which is empty after the last, or null if it needs more time. */
  fetch(): Uint8Array | null {
    return this.guard(() => this.duckdb.fetchQueryResults(this.id));
  }

  insert(table: string, stream: Uint8Array): void {
    this.guard(() => {
      checkFreeMemory(this.duckdb.mod, stream.length);
      this.duckdb.insertArrowFromIPCStream(this.id, stream, { name: table, create: false });
    });
  }

  /** DuckDB-Wasm has no call that only parses. getTableNames parses first, and never runs the statement. */
  syntaxError(sql: string): string {
    try {
      this.guard(() => {
        checkFreeMemory(this.duckdb.mod, sql.length * MAX_BYTES_PER_CHARACTER + 1);
        this.duckdb.getTableNames(this.id, sql);
      });
      return "";
    } catch (error) {
      return messageOf(error);
    }
  }

  close(): void {
    this.guard(() => this.duckdb.disconnect(this.id));
  }

  private guard<T>(work: () => T): T {
    try {
      return restoreStackOnError(this.duckdb.mod, work);
    } catch (error) {
      if (isFatal(error)) this.onFatal(error);
      throw error;
    }
  }
}
