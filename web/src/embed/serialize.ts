/**
 * Converts a host's values to the forms that postMessage copies fastest. The frame uses it too, since a host may send
 * any form.
 */
import { isObject, liteError } from "./protocol";

export type Columns = Map<string, ArrayLike<unknown>>;

/** A framework's proxy cannot be posted, and an instance of a class, such as a decimal, would lose its meaning. */
export function toCloneable<T>(value: T): T {
  if (!isObject(value) || value instanceof Date) return value;
  if (value instanceof ArrayBuffer) return new Uint8Array(value) as T;
  if (ArrayBuffer.isView(value) && "length" in value) return value;
  if (typeof value.toJSON === "function") return value.toJSON();
  if (value instanceof Map) return new Map([...value].map(toCloneable)) as T;
  if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, toCloneable) as T;
  if (!isRecord(value)) throw liteError("request", `${Object.prototype.toString.call(value)} cannot be sent.`);
  return Object.fromEntries(Object.entries(value).map(toCloneable)) as T;
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  Object.prototype.toString.call(value) === "[object Object]";

export function asBlob(data: unknown): Blob {
  if (data instanceof Blob) return data;
  if (typeof data === "string" || [ArrayBuffer, Uint8Array, DataView].some((kind) => data instanceof kind)) {
    return new Blob([data as BlobPart]);
  }
  throw liteError("request", "Data must be row objects, columns by name, text, bytes or a Blob.");
}

/** Every key of any row is a column. A null row has no values. */
export function columnsOf(rows: ArrayLike<unknown>): Map<string, unknown[]> {
  const columns = new Map<string, unknown[]>();
  for (let index = 0; index < rows.length; index++) {
    const row = (rows[index] ?? {}) as Record<string, unknown>;
    for (const name of Object.keys(row)) {
      let column = columns.get(name);
      if (!column) {
        column = Array(rows.length).fill(null);
        columns.set(name, column);
      }
      column[index] = toCloneable(row[name]);
    }
  }
  return columns;
}

/** Columns are posted several times faster than rows. */
export function asDataset(data: unknown): Columns | Blob {
  if (data instanceof Map) return data;
  if (isRecord(data)) return new Map(Object.entries(toCloneable(data))) as Columns;
  if (!Array.isArray(data)) return asBlob(data);
  const badRow = data.findIndex((row) => !isRecord(row));
  if (badRow >= 0) throw liteError("request", `Row ${badRow + 1} is not an object.`);
  const columns = columnsOf(data);
  if (data.length > 0 && columns.size === 0) throw liteError("request", "The rows have no keys.");
  return columns;
}
