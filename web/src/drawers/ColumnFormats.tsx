/** The columns of a file, each with its inferred type and the controls to override it. */
import { Ellipsis } from "lucide-react";
import { useRef, useState } from "react";
import type { FieldSpec } from "../generated/types";
import { IconButton } from "../ui/IconButton";
import { type ControlProps, useDrawerContext, type Values } from "./context";
import { ChoiceControl, NumberControl, TextControl, TypeControl } from "./controls";

interface FormatProps {
  control(key: string): ControlProps;
  type: string;
  isOpen: boolean;
}

/** Shows the formats that are set. When expanded, it also shows the others that apply to the type. */
export function FormatControls({ control, type, isOpen }: FormatProps) {
  const shows = (key: string, types: RegExp) => control(key).value != null || (isOpen && types.test(type));
  return (
    <>
      {shows("date_format", /^(Date|Time|String|Int)/) && <TextControl {...control("date_format")} />}
      {String(control("date_format").value).includes("%y") && <NumberControl {...control("first_year")} />}
      {shows("number_format", /^(Int|Float|Decimal|String)/) && <ChoiceControl {...control("number_format")} />}
      {shows("unit", /^(Int|Float|Decimal|String)/) && <TextControl {...control("unit")} />}
      {shows("signs", /^(Int|Float|Decimal|String)/) && <TextControl {...control("signs")} />}
    </>
  );
}

export function ColumnFormats({ field, value, onChange }: ControlProps<Record<string, Values>>) {
  const [opened, setOpened] = useState<string | null>(null);
  const { outgoing } = useDrawerContext();
  // While a setting makes the read fail there are no columns. Keep the last list so that the user can undo the setting.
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
    const type = String(format.type ?? types.get(name) ?? "");
    const isOpen = opened === name;
    return (
      <fieldset key={name} className="column-format" aria-label={name}>
        <span title={name}>{name}</span>
        <TypeControl {...control("type")} none="Detect" found={format.type ? undefined : type} />
        <IconButton icon={Ellipsis} label="More about this column" onClick={() => setOpened(isOpen ? null : name)} />
        <FormatControls control={control} type={type} isOpen={isOpen} />
        {(isOpen || format.presence != null) && <ChoiceControl {...control("presence")} />}
      </fieldset>
    );
  });
}
