/** The flow's parameters, with the values that previews and runs use. */

import { Plus, X } from "lucide-react";
import { useRef, useState } from "react";
import { ParameterValue } from "../drawers/ParameterValue";
import { useReadonly } from "../flow/limits";
import { isSame } from "../flow/merge";
import { edit, useFlow } from "../flow/store";
import { onUndoKeys } from "../flow/undoKeys";
import type { Parameter } from "../generated/types";
import { showDialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { Message } from "../ui/Message";

const TYPES = {
  string: "Text",
  integer: "Whole number",
  float: "Number",
  boolean: "True or false",
  date: "Date",
  enum: "One of a list",
};
const NONE: Parameter[] = [];

const splitChoices = (text: string): string[] =>
  text
    .split(",")
    .map((choice) => choice.trim())
    .filter(Boolean);

/** The value as the parameter's control can show it, or null if it does not fit. */
function coerceValue(text: string, { type = "string", choices = [] }: Parameter): string | null {
  const normalized = text.trim().toLowerCase();
  const values = {
    string: text,
    integer: /^(-?\d+)(\.0*)?$/.exec(normalized)?.[1],
    float: /^-?(\d+(\.\d+)?|\.\d+)(e[-+]?\d+)?$/.exec(normalized)?.[0],
    boolean: /^(true|1|yes|on)$/.test(normalized) ? "true" : /^(false|0|no|off)$/.test(normalized) ? "false" : null,
    date: new Date(normalized).toJSON()?.slice(0, 10) === normalized ? normalized : null,
    enum: text && choices.includes(text) ? text : null,
  };
  return values[type] ?? null;
}

interface RowProps {
  parameter: Parameter;
  number: number;
  otherNames: string[];
  onChange(parameter: Parameter, gesture: string): void;
  onRemove(): void;
}

function Row({ parameter, number, otherNames, onChange, onRemove }: RowProps) {
  const change = (part: Partial<Parameter>) =>
    onChange({ ...parameter, ...part }, `parameter ${number} ${Object.keys(part)}`);
  // An empty or duplicate name stays in the input, while the flow keeps the name from before the user began typing.
  const [invalidName, setInvalidName] = useState<string | null>(null);
  const nameBefore = useRef(parameter.name);
  const [typedChoices, setTypedChoices] = useState<string | null>(null);
  // A value that is invalid for the new type is remembered, and restored if the user picks a type that accepts it.
  const [rejectedValue, setRejectedValue] = useState("");

  function rename(name: string) {
    const isFree = name !== "" && !otherNames.includes(name);
    setInvalidName(isFree ? null : name);
    change({ name: isFree ? name : nameBefore.current });
  }
  function retype(part: Partial<Parameter>) {
    const text = String(parameter.default ?? rejectedValue);
    const seed = part.type === "enum" && text && !parameter.choices?.length ? { choices: [text] } : {};
    const value = coerceValue(text, { ...parameter, ...part, ...seed });
    setRejectedValue(value === null ? text : "");
    change({ ...part, ...seed, default: value });
  }
  return (
    <fieldset className="parameter" aria-label={`Parameter ${number}`}>
      <input
        aria-label="Name"
        aria-invalid={invalidName !== null}
        value={invalidName ?? parameter.name}
        onFocus={() => {
          nameBefore.current = parameter.name;
        }}
        onBlur={() => setInvalidName(null)}
        onChange={({ target }) => rename(target.value.replace(/^\d|\W/g, "_"))}
      />
      <select
        aria-label="Type"
        value={parameter.type ?? "string"}
        onChange={({ target }) => retype({ type: target.value as Parameter["type"] })}
      >
        {Object.entries(TYPES).map(([type, label]) => (
          <option key={type} value={type}>
            {label}
          </option>
        ))}
      </select>
      <ParameterValue
        label="Value"
        parameter={parameter}
        onChange={(value) => [setRejectedValue(""), change({ default: value })]}
      />
      <IconButton icon={X} label="Remove parameter" onClick={onRemove} />
      {parameter.type === "enum" && (
        <input
          aria-label="Choices"
          placeholder="Choices, with commas between them"
          value={
            typedChoices !== null && isSame(splitChoices(typedChoices), parameter.choices)
              ? typedChoices
              : (parameter.choices ?? []).join(", ")
          }
          onChange={({ target }) => [setTypedChoices(target.value), retype({ choices: splitChoices(target.value) })]}
        />
      )}
      {parameter.description && <p className="help">{parameter.description}</p>}
      {rejectedValue && parameter.default == null && (
        <p className="help">"{rejectedValue}" does not fit, so there is no value now.</p>
      )}
      {invalidName && <Message level="error" text={`Another parameter is named "${invalidName}".`} />}
    </fieldset>
  );
}

function Parameters() {
  const parameters = useFlow(({ flow }) => flow.parameters ?? NONE);
  const readonly = useReadonly();
  const keep = (changed: Parameter[], gesture = "") => edit((flow) => ({ ...flow, parameters: changed }), gesture);
  const names = parameters.map(({ name }) => name);
  function add() {
    let name = "value";
    for (let number = 2; names.includes(name); number++) name = `value_${number}`;
    keep([...parameters, { name, default: "" }]);
  }
  return (
    <fieldset className="stack" disabled={readonly} onKeyDown={onUndoKeys}>
      <p className="help">
        Write{" "}
        <code>
          {"$"}
          {"{name}"}
        </code>{" "}
        in any setting, formula or query, and change the value here in one place.
      </p>
      {parameters.map((parameter, index) => (
        <Row
          // The name cannot be the key, since it changes on every keystroke. The length is part of the key so that a
          // row's state is reset when rows shift.
          key={[index, parameters.length].join()}
          parameter={parameter}
          number={index + 1}
          otherNames={names.toSpliced(index, 1)}
          onChange={(changed, gesture) => keep(parameters.with(index, changed), gesture)}
          onRemove={() => keep(parameters.toSpliced(index, 1))}
        />
      ))}
      <button type="button" className="quiet" onClick={add}>
        <Plus size={14} /> Add parameter
      </button>
    </fieldset>
  );
}

export const showParameters = (): void => showDialog({ title: "Parameters", body: <Parameters /> });
