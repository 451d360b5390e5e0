/** Converts an Arrow output to row objects without losing precision. */
import { type Batch, type DataType, Type, tableFromIPC } from "@uwdata/flechette";
import type { Output, Row } from "./public";

const PER_SECOND = [1n, 1_000n, 1_000_000n, 1_000_000_000n];

function integer(value: bigint | number): bigint | number {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

function decimal(units: bigint, scale: number): bigint | number | string {
  if (scale === 0) return integer(units);
  const digits = (units < 0 ? -units : units).toString().padStart(scale + 1, "0");
  const text = `${units < 0 ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
  return digits.replace(/^0+|0+$/g, "").length <= 15 ? Number(text) : text;
}

/** ISO 8601, with as many decimals as the value has. */
function isoTimestamp(count: bigint, unit: number): string {
  const perSecond = PER_SECOND[unit] as bigint;
  const fraction = ((count % perSecond) + perSecond) % perSecond;
  const seconds = new Date(Number((count - fraction) / perSecond) * 1000).toISOString().slice(0, -5);
  return fraction
    ? `${seconds}.${String(perSecond + fraction)
        .slice(1)
        .replace(/0+$/, "")}`
    : seconds;
}

// biome-ignore lint/suspicious/noExplicitAny: the Arrow type says what a value is
type Convert = (value: any) => unknown;

/** Caches a conversion that is slow and has few distinct inputs. */
function memoize(convert: Convert): Convert {
  const known = new Map<unknown, unknown>();
  return (value) => known.get(value) ?? known.set(value, convert(value)).get(value);
}

function converter(type: DataType): Convert {
  const convert = nonNullConverter(type);
  return (value) => (value == null ? null : convert(value));
}

function nonNullConverter(type: DataType): Convert {
  switch (type.typeId) {
    case Type.Int:
      return integer;
    case Type.Decimal:
      return (units) => decimal(BigInt(units), type.scale);
    case Type.Date:
      return memoize((milliseconds) => new Date(milliseconds).toISOString().slice(0, -14));
    case Type.Time:
      return (count) => isoTimestamp(BigInt(count), type.unit).slice(11);
    case Type.Timestamp:
      return (count) => isoTimestamp(count, type.unit) + (type.timezone ? "Z" : "");
    case Type.Duration:
      return (count) => `${count < 0 ? "-" : ""}PT${decimal(count < 0 ? -count : count, type.unit * 3)}S`;
    case Type.List: {
      const item = converter(type.children[0].type);
      return (items) => Array.from(items, item);
    }
    case Type.Struct: {
      const fields = type.children.map(({ name, type }) => [name, converter(type)] as const);
      return (record) => Object.fromEntries(fields.map(([name, convert]) => [name, convert(record[name])]));
    }
    case Type.Map: {
      const entry = type.children[0]?.type as Extract<DataType, { typeId: typeof Type.Struct }>;
      const [key, value] = entry.children.map((child) => converter(child.type)) as [Convert, Convert];
      return (entries: Array<[unknown, unknown]>) => new Map(entries.map(([k, v]) => [key(k), value(v)]));
    }
    default:
      return (value) => value;
  }
}

/** Decoding each string separately is slow. If every character is one byte, decode the buffer once and slice it. */
function readerOf(batch: Batch<unknown>): (index: number) => unknown {
  if (batch.type.typeId === Type.Utf8) {
    const [bytes, offsets] = [batch.values as Uint8Array, batch.offsets as Int32Array];
    const all = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
    if (all.length === bytes.length) {
      return (index) =>
        batch.nullCount && !batch.isValid(index) ? null : all.slice(offsets[index], offsets[index + 1]);
    }
  }
  const convert = converter(batch.type);
  return (index) => convert(batch.at(index));
}

function toRows(arrow: Uint8Array): Row[] {
  const table = tableFromIPC(arrow, { useBigInt: true, useDecimalInt: true, useBigIntTimestamp: true });
  const names = table.schema.fields.map((field) => field.name);
  // A row starts with all its keys, so that a column named __proto__ is assigned like any other.
  const blank: Row = Object.fromEntries(names.map((name) => [name, null]));
  const rows: Row[] = [];
  for (const [number, { length }] of table.children[0]?.data.entries() ?? []) {
    const readers = table.children.map((column) => readerOf(column.data[number] as Batch<unknown>));
    for (let index = 0; index < length; index++) {
      const row = { ...blank };
      for (let columnIndex = 0; columnIndex < names.length; columnIndex++)
        row[names[columnIndex] as string] = readers[columnIndex]?.(index);
      rows.push(row);
    }
  }
  return rows;
}

export function outputOf(buffer: ArrayBuffer): Output {
  const arrow = new Uint8Array(buffer);
  return { arrow, toRows: () => toRows(arrow) };
}
