import type { PyBuffer } from "pyodide/ffi";
import { joinInto, lengthOf, withBytes } from "./buffers";
import type { Connection } from "./connection";

/** A query pauses about this often. */
export const PAUSE_MS = 10;
const PIECE_BYTES = 8 << 20;
// Without it, DuckDB would wait for more of a stream, and insert nothing.
const END_OF_STREAM = new Uint8Array([255, 255, 255, 255, 0, 0, 0, 0]);

/** Reads a query's result in pieces, each of which is a complete Arrow IPC stream. */
export class Cursor {
  done = false;
  private schema: Uint8Array | null;
  private batches: Uint8Array[] = [];
  private size = 0;
  private piece: Uint8Array[] = [];

  constructor(
    private readonly connection: Connection,
    sql: string,
  ) {
    try {
      this.schema = connection.start(sql);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Fetches the next piece, and returns its size in bytes. It returns 0 if it pauses before the piece is complete. */
  fetch(): number {
    this.schema ??= this.connection.poll();
    if (!this.schema) return 0;
    const pauseAt = performance.now() + PAUSE_MS;
    while (!this.done && this.size < PIECE_BYTES) {
      const batch = performance.now() < pauseAt && this.connection.fetch();
      if (!batch) return 0;
      this.done = batch.length === 0;
      this.batches.push(batch);
      this.size += batch.length;
    }
    this.piece = [this.schema, ...this.batches.splice(0), END_OF_STREAM];
    this.size = 0;
    return lengthOf(this.piece);
  }

  copyTo(target: PyBuffer): void {
    withBytes(target, (bytes) => this.writeTo(bytes));
  }

  writeTo(bytes: Uint8Array): Uint8Array {
    return joinInto(bytes, this.piece.splice(0));
  }

  close(): void {
    this.connection.close();
  }
}
