/** Plain names for the column types, which the engine names as Polars does. */

export type TypeFamily = keyof typeof NAMES;

const NAMES = {
  String: "Text",
  Int: "Whole number",
  Float: "Number",
  Decimal: "Exact decimal",
  Boolean: "True or false",
  Date: "Date",
  Datetime: "Date and time",
  Time: "Time",
  Duration: "Duration",
  Enum: "Category",
  List: "List",
  Array: "List",
  Struct: "Record",
  Map: "Keys and values",
  Binary: "Bytes",
  Null: "Empty",
};

/** The type without its size or its parameters: UInt32 is an Int. */
export function familyOf(type: string): TypeFamily | undefined {
  const stem = /^U?([A-Za-z]+)/.exec(type)?.[1] ?? "";
  return Object.hasOwn(NAMES, stem) ? (stem as TypeFamily) : undefined;
}

export function plainType(type: string): string {
  const family = familyOf(type);
  return family ? NAMES[family] : type;
}

/** For a list to choose from, in which two types of one family must not look the same. */
export function typeLabel(type: string): string {
  const places = /^Decimal\(18, (\d+)\)$/.exec(type)?.[1];
  if (places) return `${NAMES.Decimal} (${places} places)`;
  return /^(Int64|Float64|Datetime\(us\)|[A-Za-z]+)$/.test(type) ? plainType(type) : withExactType(type);
}

export function withExactType(type: string): string {
  const plain = plainType(type);
  return type.startsWith(plain) ? type : `${plain} (${type})`;
}

// The first alternative passes over quoted text, which is the user's own. The last passes over nested types.
const TYPE_IN_TEXT =
  /"[^"]*"|(?<=\s)(U?Int\d+|Float\d+|String|Boolean|(?:Decimal|Datetime)\([^()]*\))(?=[.,:;]?(?:\s|$))|\b(?:List|Array|Struct|Map)\(.*\)/g;

/** Puts the plain name before each type that a message of the engine names. */
export function withPlainTypes(message: string): string {
  return message.replace(TYPE_IN_TEXT, (found, type) => (type ? withExactType(type) : found));
}
