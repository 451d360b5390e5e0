import { createContext, useContext } from "react";
import type { ColumnInfo, Failure, FieldSpec } from "../generated/types";

export type Values = Record<string, unknown>;

export interface ControlProps<T = unknown> {
  field: FieldSpec;
  value: T;
  /** Undefined restores the default. */
  onChange(value: T | undefined): void;
  id?: string;
}

/** What the engine knows of the node whose drawer is open. */
export interface DrawerFacts {
  incoming: ColumnInfo[][];
  outgoing: ColumnInfo[];
  settings: Values;
  detected: Record<string, string>;
  suggestions: Record<string, string[]>;
  failure: Failure | null;
}

export const Facts = createContext<DrawerFacts>({
  incoming: [],
  outgoing: [],
  settings: {},
  detected: {},
  suggestions: {},
  failure: null,
});
export const useFacts = (): DrawerFacts => useContext(Facts);

export function valueIn(values: Values, field: FieldSpec): unknown {
  return values[field.key] ?? (field.key in values && field.nullable ? null : field.initial);
}

export function holds(
  when: FieldSpec["when"],
  fields: FieldSpec[],
  values: Values,
  detected: Record<string, string>,
): boolean {
  const current = (key: string) => values[key] ?? detected[key] ?? fields.find((field) => field.key === key)?.initial;
  return Object.entries(when).every(([key, allowed]) => allowed.includes(current(key)));
}

export function visibleFields(fields: FieldSpec[], values: Values, detected: Record<string, string>): FieldSpec[] {
  // A setting may be the very reason why nothing could be detected, and must then be there to mend.
  const isOpen = (key: string) => holds({ [key]: [undefined, null] }, fields, values, detected);
  const applies = ({ key, when }: FieldSpec) =>
    holds(when, fields, values, detected) || (key in values && Object.keys(when).some(isOpen));
  // A setting that exists only for imported Flowfile flows is shown only in a step that already has it.
  const isOffered = ({ key, editor, flowfile }: FieldSpec) => editor !== "hidden" && (!flowfile || key in values);
  return fields.filter((field) => isOffered(field) && applies(field));
}
