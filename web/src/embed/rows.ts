/** Row objects to and from what the frame takes and gives. No value changes on the way. */
import { type DataType, Type, tableFromIPC } from "@uwdata/flechette";

export type Row = Record<string, unknown>;

function toJson(value: unknown): string {
  if (value instanceof Date) return JSON.stringify(value.toJSON() ?? String(value));
  if (Array.isArray(value)) return `[${Array.from(value, toJson).join()}]`;
  // JSON.stringify would refuse a BigInt, and turn NaN and the infinities into null.
  if (typeof value === "bigint" || typeof value === "number") return String(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return `{${entries.map(([key, item]) => `${JSON.stringify(String(key))}:${toJson(item)}`).join()}}`;
}

export function toNdjson(rows: Row[]): Blob {
  return new Blob([rows.map(toJson).join("\n")]);
}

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
function moment(count: bigint, unit: number): string {
  const perSecond = PER_SECOND[unit] as bigint;
  const fraction = ((count % perSecond) + perSecond) % perSecond;
  const whole = new Date(Number((count - fraction) / perSecond) * 1000).toISOString().slice(0, -5);
  return fraction
    ? `${whole}.${String(perSecond + fraction)
        .slice(1)
        .replace(/0+$/, "")}`
    : whole;
}

// biome-ignore lint/suspicious/noExplicitAny: the Arrow type says what a value is
type Convert = (value: any) => unknown;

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
      return (milliseconds) => new Date(milliseconds).toISOString().slice(0, -14);
    case Type.Time:
      return (count) => moment(BigInt(count), type.unit).slice(11);
    case Type.Timestamp:
      return (count) => moment(count, type.unit) + (type.timezone ? "Z" : "");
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

export function toRows(arrow: Uint8Array): Row[] {
  const table = tableFromIPC(arrow, { useBigInt: true, useDecimalInt: true, useBigIntTimestamp: true });
  const names = table.schema.fields.map((field) => field.name);
  const columns = table.schema.fields.map((field, index) => Array.from(table.getChildAt(index), converter(field.type)));
  // A row starts with all its keys, so that a column named __proto__ is assigned like any other.
  const blank: Row = Object.fromEntries(names.map((name) => [name, null]));
  return Array.from({ length: table.numRows }, (_, index) => {
    const row = { ...blank };
    for (let at = 0; at < names.length; at++) row[names[at] as string] = columns[at]?.[index];
    return row;
  });
}
