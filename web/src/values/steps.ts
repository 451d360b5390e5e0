/** The settings of the steps that the values of a column lead to. */
import { escapeParameters } from "../flow/document";
import type { PendingStep } from "../flow/pendingStep";

/** A value as exact text, or null. */
export type Value = string | null;

/** As a Replace values step stores it. A missing text is empty. */
export interface Replacement {
  old?: Value;
  new?: Value;
}

export const stored = (value: Value): Value => value && escapeParameters(value);
export const unstored = (value: Value): Value => value?.replaceAll(/\$(?=\$\{[A-Za-z_]\w*\})/g, "") ?? null;
export const labelOf = (value: Value): string => (value === null ? "null" : value ? `"${value}"` : "empty text");

export function filterStep(column: string, ...conditions: object[]): PendingStep {
  return {
    type: "filter",
    settings: { conditions: conditions.map((each) => ({ column: escapeParameters(column), ...each })) },
  };
}

export function replaceStep(column: string, replaced: Map<Value, Value>): PendingStep {
  const replacements = [...replaced].map(([old, value]) => ({ old: stored(old), new: stored(value) }));
  return { type: "replace_values", settings: { column: escapeParameters(column), replacements } };
}

/** Adds replacements. What was replaced with one of their old values gets its new value too. */
export function merged(replaced: Map<Value, Value>, added: Map<Value, Value>): Map<Value, Value> {
  const followed = [...replaced].map(([old, value]) => [old, added.get(value) ?? value] as const);
  return new Map([...followed, ...added].filter(([old, value]) => old !== value));
}
