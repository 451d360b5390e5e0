/** A host's columns as Arrow. A type comes from the values' own JavaScript types, never from what text looks like. */
import * as arrow from "@uwdata/flechette";
import { isObject, liteError } from "./protocol";
import { type Columns, columnsOf } from "./sending";

const MOST_DEPTH = 32;
/** lite/formats/codecs/arrow/ipc.py turns this key of the schema's metadata into a notice. */
const MIXED = "lite.mixed";

const TYPED_ARRAYS: Record<string, () => arrow.DataType> = {
  Int8Array: arrow.int8,
  Int16Array: arrow.int16,
  Int32Array: arrow.int32,
  BigInt64Array: arrow.int64,
  Uint8Array: arrow.uint8,
  Uint16Array: arrow.uint16,
  Uint32Array: arrow.uint32,
  BigUint64Array: arrow.uint64,
  Float32Array: arrow.float32,
  Float64Array: arrow.float64,
};

type Values = ArrayLike<unknown> & Iterable<unknown>;
type Batch = arrow.Batch<unknown>;

/** Where some values are. `mixed` gathers the places whose values had no common type. */
interface Place {
  path: string;
  depth: number;
  mixed: Set<string>;
}

const within = (place: Place, step = ""): Place => ({ ...place, path: place.path + step, depth: place.depth + 1 });
const refusal = ({ path }: Place, cause: string) => liteError("data", `Column "${path}" ${cause}.`);

function kindOf(value: unknown): string {
  if (typeof value === "number") return Number.isSafeInteger(value) && !Object.is(value, -0) ? "integer" : "number";
  if (!isObject(value)) return typeof value;
  if (value instanceof Date) return "date";
  if (value instanceof Map) return "map";
  if (value instanceof Uint8Array) return "bytes";
  return Symbol.iterator in value ? "list" : "record";
}

const flat = (values: Values, type: arrow.DataType) => arrow.columnFromValues(values, type).data[0] as Batch;

function assembled(values: Values, type: arrow.DataType, parts: object): Batch {
  const { length } = values;
  const validity = new Uint8Array(Math.ceil(length / 8));
  let nullCount = 0;
  for (let at = 0; at < length; at++) {
    if (values[at] == null) nullCount++;
    else (validity[at >> 3] as number) |= 1 << (at & 7);
  }
  return { type, length, nullCount, validity, ...parts } as Batch;
}

/** All encoded at once, which is several times faster than the library's way of one value at a time. */
function texts(values: Array<string | null>, place: Place): Batch {
  const bytes = new TextEncoder().encode(values.join(""));
  const offsets = new Int32Array(values.length + 1);
  let end = 0;
  for (let at = 0; at < values.length; at++) {
    const text = values[at] ?? "";
    if (!text.isWellFormed()) throw refusal(place, "holds half of a Unicode character");
    for (let units = text.length; units > 0; ) {
      const lead = bytes[end] as number;
      end += lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
      units -= lead < 0xf0 ? 1 : 2;
    }
    offsets[at + 1] = end;
  }
  return assembled(values, arrow.utf8(), { offsets, values: bytes });
}

/** JSON.stringify would refuse a BigInt, empty a Map, and turn NaN and the infinities into null. */
function asJson(value: unknown): string {
  if (typeof value === "bigint" || typeof value === "number") return String(value);
  if (!isObject(value) || value instanceof Date) return JSON.stringify(value ?? null);
  if (!(value instanceof Map) && Symbol.iterator in value) return `[${Array.from(value as never, asJson).join()}]`;
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return `{${entries.map(([key, item]) => `${JSON.stringify(String(key))}:${asJson(item)}`).join()}}`;
}

function asText(value: unknown): string | null {
  if (value == null || typeof value === "string") return value ?? null;
  return value instanceof Date ? value.toISOString() : asJson(value);
}

function wide(values: Values): Batch | undefined {
  const numbers = Array.from(values, (value) => (value == null ? null : BigInt(value as bigint)));
  const fit = (least: bigint, limit: bigint) => numbers.every((n) => n === null || (n >= least && n < limit));
  if (fit(-(2n ** 63n), 2n ** 63n)) return flat(numbers, arrow.int64());
  if (fit(0n, 2n ** 64n)) return flat(numbers, arrow.uint64());
  return fit(1n - 10n ** 38n, 10n ** 38n) ? flat(numbers, arrow.decimal(38, 0)) : undefined;
}

function itemsOf(lists: Values): { items: unknown[]; offsets: Int32Array } {
  const [items, offsets] = [[] as unknown[], new Int32Array(lists.length + 1)];
  for (let at = 0; at < lists.length; at++) {
    for (const item of (lists[at] ?? []) as Iterable<unknown>) items.push(item);
    offsets[at + 1] = items.length;
  }
  return { items, offsets };
}

function lists(values: Values, place: Place): Batch {
  const { items, offsets } = itemsOf(values);
  const child = batchOf(items, within(place));
  return assembled(values, arrow.list(child.type), { offsets, children: [child] });
}

function maps(values: Values, place: Place): Batch | undefined {
  const { items, offsets } = itemsOf(values);
  const side = (at: number) => items.map((entry) => (entry as unknown[])[at]);
  const [key, value] = [batchOf(side(0), within(place)), batchOf(side(1), within(place))];
  const type = arrow.map(key.type, value.type);
  const entries = assembled(items, type.children[0]?.type as arrow.DataType, { children: [key, value] });
  return key.nullCount > 0 ? undefined : assembled(values, type, { offsets, children: [entries] });
}

function records(values: Values, place: Place): Batch | undefined {
  const columns = [...columnsOf(values)];
  const names = new Set(columns.map(([name]) => name.toLowerCase()));
  if (names.size === 0 || names.size < columns.length || names.has("")) return undefined; // DuckDB has no such struct
  const children = columns.map(([name, column]) => batchOf(column, within(place, `.${name}`)));
  const fields = columns.map(([name], at) => arrow.field(name, children[at]?.type as arrow.DataType));
  return assembled(values, arrow.struct(fields), { children });
}

function ofKinds(kinds: string, values: Values, place: Place): Batch | undefined {
  switch (kinds) {
    case "":
    case "string":
      return texts(values as Array<string | null>, place);
    case "boolean":
      return flat(values, arrow.bool());
    case "integer":
      return flat(values, arrow.int64());
    case "number":
    case "integer number":
      return flat(values, arrow.float64());
    case "bigint":
    case "bigint integer":
      return wide(values);
    case "date":
      return flat(values, arrow.timestamp(arrow.TimeUnit.MILLISECOND, "UTC"));
    case "bytes":
      return flat(values, arrow.binary());
    case "list":
      return lists(values, place);
    case "map":
      return maps(values, place);
    case "record":
      return records(values, place);
  }
}

function batchOf(values: Values, place: Place): Batch {
  if (place.depth > MOST_DEPTH) throw refusal(place, `nests more than ${MOST_DEPTH} levels deep, which is the limit`);
  const declared = ArrayBuffer.isView(values) && TYPED_ARRAYS[values.constructor.name];
  if (declared) return assembled(values, declared(), { values });
  const kinds = new Set<string>();
  for (const value of values) {
    if (value != null) kinds.add(kindOf(value));
    if (value instanceof Date && Number.isNaN(value.getTime())) throw refusal(place, "holds an invalid Date");
  }
  const batch = ofKinds([...kinds].sort().join(" "), values, place);
  if (!batch) place.mixed.add(place.path);
  return batch ?? texts(Array.from(values, asText), place);
}

export interface ArrowDataset {
  blob: Blob;
  /** The same columns with no rows. */
  emptied: Blob;
}

export function toArrow(columns: Columns): ArrowDataset {
  const mixed = new Set<string>();
  const [first] = columns.values();
  const batches = [...columns].map(([path, values]) => {
    const place = { path, depth: 0, mixed };
    if (!Array.isArray(values) && !(ArrayBuffer.isView(values) && "length" in values)) {
      throw refusal(place, "is not an array");
    }
    if (values.length !== first?.length) throw refusal(place, "differs in length from the first");
    return batchOf(values as Values, place);
  });
  const fields = [...columns.keys()].map((name, at) => arrow.field(String(name), batches[at]?.type as arrow.DataType));
  function stream(hasRows: boolean): Blob {
    const metadata = hasRows && mixed.size > 0 ? new Map([[MIXED, JSON.stringify([...mixed])]]) : null;
    const children = batches.map((batch) => new arrow.Column(hasRows ? [batch] : [], batch.type));
    const table = new arrow.Table({ fields, metadata }, children);
    return new Blob([arrow.tableToIPC(table, { format: "stream" }) as Uint8Array<ArrayBuffer>]);
  }
  return { blob: stream(Boolean(first?.length)), emptied: stream(false) };
}
