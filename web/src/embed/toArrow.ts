/** A host's columns as Arrow. A type comes from the values' own JavaScript types, never from what text looks like. */
import * as arrow from "@uwdata/flechette";
import { isObject, liteError } from "./protocol";
import { type Columns, columnsOf } from "./serialize";

const MAX_DEPTH = 32;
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

/** The column or nested field being converted. `mixed` collects the paths whose values had no common type. */
interface ValueContext {
  path: string;
  depth: number;
  mixed: Set<string>;
}

const within = (context: ValueContext, step = ""): ValueContext => ({
  ...context,
  path: context.path + step,
  depth: context.depth + 1,
});
const columnError = ({ path }: ValueContext, cause: string) => liteError("data", `Column "${path}" ${cause}.`);

function kindOf(value: unknown): string {
  if (typeof value === "number") return Number.isSafeInteger(value) && !Object.is(value, -0) ? "integer" : "number";
  if (!isObject(value)) return typeof value;
  if (value instanceof Date) return "date";
  if (value instanceof Map) return "map";
  if (value instanceof Uint8Array) return "bytes";
  return Symbol.iterator in value ? "list" : "record";
}

const flatBatch = (values: Values, type: arrow.DataType) => arrow.columnFromValues(values, type).data[0] as Batch;

function buildBatch(values: Values, type: arrow.DataType, parts: object): Batch {
  const { length } = values;
  const validity = new Uint8Array(Math.ceil(length / 8));
  let nullCount = 0;
  for (let index = 0; index < length; index++) {
    if (values[index] == null) nullCount++;
    else (validity[index >> 3] as number) |= 1 << (index & 7);
  }
  return { type, length, nullCount, validity, ...parts } as Batch;
}

/** Encodes all strings at once, which is several times faster than the library's encoding of one value at a time. */
function texts(values: Array<string | null>, context: ValueContext): Batch {
  const bytes = new TextEncoder().encode(values.join(""));
  const offsets = new Int32Array(values.length + 1);
  let end = 0;
  for (let index = 0; index < values.length; index++) {
    const text = values[index] ?? "";
    if (!text.isWellFormed()) throw columnError(context, "contains half of a Unicode character");
    for (let units = text.length; units > 0; ) {
      const lead = bytes[end] as number;
      end += lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
      units -= lead < 0xf0 ? 1 : 2;
    }
    offsets[index + 1] = end;
  }
  return buildBatch(values, arrow.utf8(), { offsets, values: bytes });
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

function bigIntegers(values: Values): Batch | undefined {
  const numbers = Array.from(values, (value) => (value == null ? null : BigInt(value as bigint)));
  const fit = (min: bigint, limit: bigint) => numbers.every((n) => n === null || (n >= min && n < limit));
  if (fit(-(2n ** 63n), 2n ** 63n)) return flatBatch(numbers, arrow.int64());
  if (fit(0n, 2n ** 64n)) return flatBatch(numbers, arrow.uint64());
  return fit(1n - 10n ** 38n, 10n ** 38n) ? flatBatch(numbers, arrow.decimal(38, 0)) : undefined;
}

function itemsOf(lists: Values): { items: unknown[]; offsets: Int32Array } {
  const [items, offsets] = [[] as unknown[], new Int32Array(lists.length + 1)];
  for (let index = 0; index < lists.length; index++) {
    for (const item of (lists[index] ?? []) as Iterable<unknown>) items.push(item);
    offsets[index + 1] = items.length;
  }
  return { items, offsets };
}

function lists(values: Values, context: ValueContext): Batch {
  const { items, offsets } = itemsOf(values);
  const child = batchOf(items, within(context));
  return buildBatch(values, arrow.list(child.type), { offsets, children: [child] });
}

function maps(values: Values, context: ValueContext): Batch | undefined {
  const { items, offsets } = itemsOf(values);
  const side = (index: number) => items.map((entry) => (entry as unknown[])[index]);
  const [key, value] = [batchOf(side(0), within(context)), batchOf(side(1), within(context))];
  const type = arrow.map(key.type, value.type);
  const entries = buildBatch(items, type.children[0]?.type as arrow.DataType, { children: [key, value] });
  return key.nullCount > 0 ? undefined : buildBatch(values, type, { offsets, children: [entries] });
}

function records(values: Values, context: ValueContext): Batch | undefined {
  const columns = [...columnsOf(values)];
  const names = new Set(columns.map(([name]) => name.toLowerCase()));
  if (names.size === 0 || names.size < columns.length || names.has("")) return undefined; // DuckDB has no such struct
  const children = columns.map(([name, column]) => batchOf(column, within(context, `.${name}`)));
  const fields = columns.map(([name], index) => arrow.field(name, children[index]?.type as arrow.DataType));
  return buildBatch(values, arrow.struct(fields), { children });
}

function ofKinds(kinds: string, values: Values, context: ValueContext): Batch | undefined {
  switch (kinds) {
    case "":
    case "string":
      return texts(values as Array<string | null>, context);
    case "boolean":
      return flatBatch(values, arrow.bool());
    case "integer":
      return flatBatch(values, arrow.int64());
    case "number":
    case "integer number":
      return flatBatch(values, arrow.float64());
    case "bigint":
    case "bigint integer":
      return bigIntegers(values);
    case "date":
      return flatBatch(values, arrow.timestamp(arrow.TimeUnit.MILLISECOND, "UTC"));
    case "bytes":
      return flatBatch(values, arrow.binary());
    case "list":
      return lists(values, context);
    case "map":
      return maps(values, context);
    case "record":
      return records(values, context);
  }
}

function batchOf(values: Values, context: ValueContext): Batch {
  if (context.depth > MAX_DEPTH)
    throw columnError(context, `nests more than ${MAX_DEPTH} levels deep, which is the limit`);
  const declared = ArrayBuffer.isView(values) && TYPED_ARRAYS[values.constructor.name];
  if (declared) return buildBatch(values, declared(), { values });
  const kinds = new Set<string>();
  for (const value of values) {
    if (value != null) kinds.add(kindOf(value));
    if (value instanceof Date && Number.isNaN(value.getTime())) throw columnError(context, "contains an invalid Date");
  }
  const batch = ofKinds([...kinds].sort().join(" "), values, context);
  if (!batch) context.mixed.add(context.path);
  return batch ?? texts(Array.from(values, asText), context);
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
    const context = { path, depth: 0, mixed };
    if (!Array.isArray(values) && !(ArrayBuffer.isView(values) && "length" in values)) {
      throw columnError(context, "is not an array");
    }
    if (values.length !== first?.length) throw columnError(context, "differs in length from the first");
    return batchOf(values as Values, context);
  });
  const fields = [...columns.keys()].map((name, index) =>
    arrow.field(String(name), batches[index]?.type as arrow.DataType),
  );
  function stream(hasRows: boolean): Blob {
    const metadata = hasRows && mixed.size > 0 ? new Map([[MIXED, JSON.stringify([...mixed])]]) : null;
    const children = batches.map((batch) => new arrow.Column(hasRows ? [batch] : [], batch.type));
    const table = new arrow.Table({ fields, metadata }, children);
    return new Blob([arrow.tableToIPC(table, { format: "stream" }) as Uint8Array<ArrayBuffer>]);
  }
  return { blob: stream(Boolean(first?.length)), emptied: stream(false) };
}
