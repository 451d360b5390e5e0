/** The controls that pick a Filter condition's values from those of its column. */
import { ListChecks } from "lucide-react";
import type { Source } from "../flow/pendingStep";
import { IconButton } from "../ui/IconButton";
import { stored, unstored, type Value } from "../values/steps";
import { useValues } from "../values/ValueList";
import { ValueTicks } from "../values/ValueTicks";
import { type ControlProps, useDrawerContext } from "./context";
import { TextControl } from "./controls";
import "./valueControls.css";

const WITH_TICKS: Record<string, string> = { equals: "one_of", in: "one_of", not_equals: "none_of", not_in: "none_of" };

/** The input's column that a setting names, if there is one. */
export function useInputColumn(setting: unknown) {
  const { source, incoming } = useDrawerContext();
  const column = incoming[0]?.find(({ name }) => stored(name) === setting);
  return source && column && { source, column };
}

export function ValueControl(props: ControlProps<string>) {
  const { value: _, operator = "equals", ...rest } = props.record?.values ?? {};
  const canPick = useInputColumn(rest.column) && String(operator) in WITH_TICKS;
  // A typed list is read by the engine, so only a single value is carried over.
  const values = props.value && !String(operator).endsWith("in") ? [props.value] : [];
  return (
    <div className="row">
      <TextControl {...(props as ControlProps)} />
      {canPick && (
        <IconButton
          icon={ListChecks}
          label="Pick from the column's values"
          onClick={() => props.record?.onChange({ ...rest, operator: WITH_TICKS[String(operator)], values })}
        />
      )}
    </div>
  );
}

function Ticks({ source, column, value, onChange }: ControlProps<Value[]> & { source: Source; column: string }) {
  // A parameter among the values must stay one.
  const asStored = new Map(value.map((each) => [unstored(each), each]));
  return (
    <ValueTicks
      values={useValues(source, column)}
      ticked={[...asStored.keys()]}
      onChange={(ticked) => onChange(ticked.map((each) => asStored.get(each) ?? stored(each)))}
    />
  );
}

export function ValuesControl(props: ControlProps<Value[]>) {
  const input = useInputColumn(props.record?.values.column);
  if (!input) {
    const ticked = props.value.map((each) => each ?? "null").join(", ");
    return <p className="help">{ticked || "Choose a column to see its values."}</p>;
  }
  return (
    <div className="picked-values">
      <Ticks key={input.column.name} {...props} source={input.source} column={input.column.name} />
    </div>
  );
}
