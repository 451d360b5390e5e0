import type { PyBuffer } from "pyodide/ffi";
import { withBytes } from "./buffers";
import type { Connection } from "./connection";

const PIECE_BYTES = 8 << 20;
// Without it, DuckDB would wait for more of a stream, and insert nothing.
const END_OF_STREAM = new Uint8Array([255, 255, 255, 255, 0, 0, 0, 0]);

/** Reads a query's result in pieces, each of which is a complete Arrow IPC stream. */
export class Cursor {
  done = false;
  private readonly schema: Uint8Array;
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

  /** Fetches the next piece, and returns its size in bytes. */
  fetch(): number {
    this.piece = [this.schema];
    let size = 0;
    while (!this.done && size < PIECE_BYTES) {
      const batch = this.connection.fetch();
      this.done = batch.length === 0;
      this.piece.push(batch);
      size += batch.length;
    }
    this.piece.push(END_OF_STREAM);
    return this.schema.length + size + END_OF_STREAM.length;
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
    this.connection.close();
  }
}
