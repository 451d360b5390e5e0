export function pluralize(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Lists the first few names, and says how many more there are. */
export function listed(names: string[], maxShown = 5): string {
  const rest = names.length > maxShown ? [`${(names.length - maxShown).toLocaleString("en")} more`] : [];
  return new Intl.ListFormat("en-GB").format([...names.slice(0, maxShown), ...rest]);
}

const BYTES = new Intl.NumberFormat("en", { notation: "compact", style: "unit", unit: "byte", unitDisplay: "narrow" });
const TIMESTAMP_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const bytes = (count: number): string => BYTES.format(count).replace("BB", "GB");
export const formatTimestamp = (time: number | null | undefined): string => (time ? TIMESTAMP_FORMAT.format(time) : "");
export const duration = (seconds: number): string =>
  seconds < 1 ? `${Math.max(1, Math.round(seconds * 1000))} ms` : `${seconds.toFixed(1)} s`;

/** Returns the name if it is unused, or else the name followed by the first unused number. */
export function freeName(name: string, taken: Iterable<string>): string {
  const used = new Set(taken);
  let free = name;
  for (let number = 2; used.has(free); number++) free = `${name} ${number}`;
  return free;
}
