/** The columns of a file, each with its detected type and the means to overrule it. */
import { useRef } from "react";
import type { FieldSpec } from "../generated/types";
import { type ControlProps, useFacts, type Values } from "./context";
import { ChoiceControl, TextControl, TypeControl } from "./controls";

export function ColumnFormats({ field, value, onChange }: ControlProps<Record<string, Values>>) {
  const { outgoing } = useFacts();
  // While a choice makes the file fail there are no columns, yet the list must stay so that it can be taken back.
  const lastKnown = useRef(outgoing);
  if (outgoing.length > 0) lastKnown.current = outgoing;
  const types = new Map(lastKnown.current.map((column) => [column.name, column.type]));
  const formats = new Map(Object.entries(value));
  const part = (key: string) => field.fields.find((each) => each.key === key) as FieldSpec;

  return [...new Set([...types.keys(), ...formats.keys()])].map((name) => {
    const format = formats.get(name) ?? {};
    const control = (key: string) => ({
      field: part(key),
      value: format[key],
      onChange(changed: unknown) {
        const kept = Object.entries({ ...format, [key]: changed }).filter(([, each]) => each != null);
        const others = [...formats].filter(([other]) => other !== name);
        onChange(Object.fromEntries(kept.length > 0 ? [...others, [name, Object.fromEntries(kept)]] : others));
      },
    });
    const type = String(format.type ?? "");
    return (
      <fieldset key={name} className="column-format" aria-label={name}>
        <span title={name}>{name}</span>
        <TypeControl {...control("type")} none={format.type ? "Detect" : (types.get(name) ?? "Detect")} />
        {(format.date_format != null || /^(Date|Time)/.test(type)) && <TextControl {...control("date_format")} />}
        {(format.number_format != null || /^(Int|Float|Decimal)/.test(type)) && (
          <ChoiceControl {...control("number_format")} />
        )}
      </fieldset>
    );
  });
}
