/** The columns of a file, each with its detected type and the means to overrule it. */
import { Ellipsis } from "lucide-react";
import { useRef, useState } from "react";
import type { FieldSpec } from "../generated/types";
import { IconButton } from "../ui/IconButton";
import { type ControlProps, useFacts, type Values } from "./context";
import { ChoiceControl, TextControl, TypeControl } from "./controls";

interface FormatProps {
  control(key: string): ControlProps;
  type: string;
  isOpen: boolean;
}

/** The formats that are set, and while it is open, those that apply to the type. */
export function FormatControls({ control, type, isOpen }: FormatProps) {
  const shows = (key: string, types: RegExp) => control(key).value != null || (isOpen && types.test(type));
  return (
    <>
      {shows("date_format", /^(Date|Time|String|Int)/) && <TextControl {...control("date_format")} />}
      {shows("number_format", /^(Int|Float|Decimal|String)/) && <ChoiceControl {...control("number_format")} />}
      {shows("unit", /^(Int|Float|Decimal|String)/) && <TextControl {...control("unit")} />}
    </>
  );
}

export function ColumnFormats({ field, value, onChange }: ControlProps<Record<string, Values>>) {
  const [opened, setOpened] = useState<string | null>(null);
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
    const type = String(format.type ?? types.get(name) ?? "");
    const isOpen = opened === name;
    return (
      <fieldset key={name} className="column-format" aria-label={name}>
        <span title={name}>{name}</span>
        <TypeControl {...control("type")} none={format.type ? "Detect" : type || "Detect"} />
        <IconButton icon={Ellipsis} label="More about this column" onClick={() => setOpened(isOpen ? null : name)} />
        <FormatControls control={control} type={type} isOpen={isOpen} />
        {(isOpen || format.presence != null) && <ChoiceControl {...control("presence")} />}
      </fieldset>
    );
  });
}
