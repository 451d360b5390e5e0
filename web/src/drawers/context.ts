import { createContext, useContext } from "react";
import type { Source } from "../flow/pendingStep";
import type { ColumnInfo, Failure, FieldSpec } from "../generated/types";

export type Values = Record<string, unknown>;

export interface ControlProps<T = unknown> {
  field: FieldSpec;
  value: T;
  /** Undefined restores the default. */
  onChange(value: T | undefined): void;
  id?: string;
  /** The item of a list that the field belongs to. */
  record?: { values: Values; onChange(values: Values): void };
}

/** What the engine knows of the node whose drawer is open. */
export interface DrawerContextValue {
  /** The table at its first input. */
  source?: Source | null;
  incoming: ColumnInfo[][];
  outgoing: ColumnInfo[];
  settings: Values;
  detected: Record<string, string>;
  suggestions: Record<string, string[]>;
  failure: Failure | null;
}

export const DrawerContext = createContext<DrawerContextValue>({
  incoming: [],
  outgoing: [],
  settings: {},
  detected: {},
  suggestions: {},
  failure: null,
});
export const useDrawerContext = (): DrawerContextValue => useContext(DrawerContext);

export function valueIn(values: Values, field: FieldSpec): unknown {
  return values[field.key] ?? (field.key in values && field.nullable ? null : field.initial);
}

export function conditionsMatch(
  when: FieldSpec["when"],
  fields: FieldSpec[],
  values: Values,
  detected: Record<string, string>,
): boolean {
  const current = (key: string) => values[key] ?? detected[key] ?? fields.find((field) => field.key === key)?.initial;
  return Object.entries(when).every(([key, allowed]) => allowed.includes(current(key)));
}

export function visibleFields(fields: FieldSpec[], values: Values, detected: Record<string, string>): FieldSpec[] {
  // A setting may be the reason that detection failed, so it must stay visible for the user to correct.
  const isOpen = (key: string) => conditionsMatch({ [key]: [undefined, null] }, fields, values, detected);
  const applies = ({ key, when }: FieldSpec) =>
    conditionsMatch(when, fields, values, detected) || (key in values && Object.keys(when).some(isOpen));
  // A setting that exists only for imported Flowfile flows is shown only in a step that already has it.
  const isOffered = ({ key, editor, flowfile }: FieldSpec) =>
    editor !== "learned" && editor !== "layout" && (!flowfile || key in values);
  return fields.filter((field) => isOffered(field) && applies(field));
}
