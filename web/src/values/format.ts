/**
 * Shows a value, which the engine gives as exact text, for people to read. Grids, lists and charts all show values
 * through `formatterFor`, and keep the exact text for everything else.
 */
import type { DisplayFormat } from "../generated/types";

export type Formatter = (text: string) => string;

export const isNumberType = (type: string): boolean => /^(U?Int|Float|Decimal)/.test(type);
export const isDateType = (type: string): boolean => type.startsWith("Date");

const NUMBER = /^-?\d+(\.\d+)?(e[-+]?\d+)?$/;
const FLOAT = /-?\d+\.\d+(e[-+]\d+)?/g;
const DATE = /^(\d{4})-(\d\d)-(\d\d)(?: (\d\d):(\d\d))?/;
// A number that someone typed or measured has fewer digits, so it is shown as it is.
const MAX_UNROUNDED_DIGITS = 12;
const RELIABLE_DIGITS = 15;

/** Ten digits, as in a spreadsheet's cell, but a large amount keeps its cents and a small one six digits. */
function digitsFor(number: number): number {
  const magnitude = Math.floor(Math.log10(Math.abs(number)));
  if (magnitude >= RELIABLE_DIGITS) return 10;
  return magnitude < 0 ? Math.max(6, 10 + magnitude) : Math.min(RELIABLE_DIGITS, Math.max(10, magnitude + 3));
}

/** Hides the error of binary arithmetic: 7835.289999999999 becomes 7835.29. Any other text stays as it is. */
export function roundFloat(text: string): string {
  if (text.length <= MAX_UNROUNDED_DIGITS || !NUMBER.test(text) || /^-?\d+(\.0)?$/.test(text)) return text;
  if (text.replace(/e.*|\D/g, "").replace(/^0+/, "").length <= MAX_UNROUNDED_DIGITS) return text;
  const rounded = Number(Number(text).toPrecision(digitsFor(Number(text))));
  if (!Number.isFinite(rounded)) return text;
  const shown = text.includes("e") ? rounded.toExponential() : String(rounded);
  return /[.e]/.test(shown) ? shown : `${shown}.0`;
}

function numberFormatter(type: string, format: DisplayFormat): Formatter {
  const { style = "general", decimals, number_format = "1,234.5", prefix = "", suffix = "" } = format;
  const isFloat = type.startsWith("Float");
  const automaticDecimals = { general: 20, number: 20, percent: 2, compact: 1, scientific: 2 }[style];
  const intl = new Intl.NumberFormat("en", {
    style: style === "percent" ? "percent" : "decimal",
    notation: style === "compact" || style === "scientific" ? style : "standard",
    minimumFractionDigits: decimals ?? 0,
    maximumFractionDigits: decimals ?? automaticDecimals,
    useGrouping: number_format !== "1234.5",
    signDisplay: "negative",
  });
  function digitsOf(text: string): string {
    const general = isFloat ? roundFloat(text) : text;
    if (style === "general") return general;
    // As in a spreadsheet, 2.6749999999999994 counts as 2.675. Intl rounds text digit for digit, so no other is lost.
    const reliable = isFloat && !text.endsWith(".0") ? Number(text).toPrecision(RELIABLE_DIGITS) : text;
    const digits = intl.format((decimals == null ? general : reliable) as `${number}`);
    return number_format === "1.234,5" ? digits.replace(/[.,]/g, (mark) => (mark === "." ? "," : ".")) : digits;
  }
  return (text) => (NUMBER.test(text) ? digitsOf(text).replace(/^-?/, (sign) => sign + prefix) + suffix : text);
}

const MONTH = new Intl.DateTimeFormat("en-US", { month: "short", timeZone: "UTC" });
const WEEKDAY = new Intl.DateTimeFormat("en-US", { weekday: "short", timeZone: "UTC" });

/** A time is shown as its text has it, never in the browser's zone. */
function formatDate(text: string, pattern: string): string {
  const [, Y, m, d, H = "00", M = "00"] = DATE.exec(text) ?? [];
  if (!Y || text.includes("BC")) return text;
  const day = new Date(`${Y}-${m}-${d}`);
  const parts: Record<string, () => unknown> = {
    Y: () => Y,
    m: () => m,
    d: () => d,
    H: () => H,
    M: () => M,
    "-d": () => Number(d),
    q: () => Math.ceil(Number(m) / 3),
    b: () => MONTH.format(day),
    a: () => WEEKDAY.format(day),
    I: () => String(Number(H) % 12 || 12).padStart(2, "0"),
    p: () => (Number(H) < 12 ? "AM" : "PM"),
  };
  return pattern.replace(/%(-?\w)/g, (code, name) => String(parts[name]?.() ?? code));
}

/** A format that does not fit the type has no effect. */
export function formatterFor(type: string, format?: DisplayFormat | null): Formatter {
  if (isNumberType(type) && format) return numberFormatter(type, format);
  if (type.startsWith("Float")) return roundFloat;
  const pattern = isDateType(type) && format?.date_format;
  if (pattern) return (text) => formatDate(text, pattern);
  // In a list or a struct, a float can be told from the rest only if that has no text and no decimals.
  const hasOnlyFloats = /\bFloat/.test(type) && !/\b(String|Binary|Decimal|Datetime|Time|Duration)\b/.test(type);
  return hasOnlyFloats ? (text) => text.replace(FLOAT, roundFloat) : (text) => text;
}

/** For a list in which each value must be told from the others. Those that would look alike are shown exactly. */
export function keepingApart(format: Formatter, values: Array<string | null>): Formatter {
  const counts = new Map<string, number>();
  for (const text of new Set(values)) if (text !== null) counts.set(format(text), (counts.get(format(text)) ?? 0) + 1);
  return (text) => ((counts.get(format(text)) ?? 0) > 1 ? text : format(text));
}
