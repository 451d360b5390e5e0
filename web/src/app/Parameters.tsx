/** The flow's parameters, with the values that previews and runs use. */

import { Plus, X } from "lucide-react";
import { useRef, useState } from "react";
import { revealed } from "../flow/credentials";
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

const listed = (text: string): string[] =>
  text
    .split(",")
    .map((choice) => choice.trim())
    .filter(Boolean);

/** The value as the parameter's control can show it, or null if it does not fit. */
function fitted(text: string, { type = "string", choices = [] }: Parameter): string | null {
  const bare = text.trim().toLowerCase();
  const values = {
    string: text,
    integer: /^(-?\d+)(\.0*)?$/.exec(bare)?.[1],
    float: /^-?(\d+(\.\d+)?|\.\d+)(e[-+]?\d+)?$/.exec(bare)?.[0],
    boolean: /^(true|1|yes|on)$/.test(bare) ? "true" : /^(false|0|no|off)$/.test(bare) ? "false" : null,
    date: new Date(bare).toJSON()?.slice(0, 10) === bare ? bare : null,
    enum: text && choices.includes(text) ? text : null,
  };
  return values[type] ?? null;
}

function Value({ parameter, onChange }: { parameter: Parameter; onChange(value: string | null): void }) {
  const { type, choices = [] } = parameter;
  const shared = { "aria-label": "Value", value: revealed(String(parameter.default ?? "")) };
  const options = type === "boolean" ? ["true", "false"] : type === "enum" ? choices : null;
  const change = (text: string) => onChange(text || (type && type !== "string" ? null : ""));
  if (!options) {
    const kind = type === "date" ? "date" : type === "integer" || type === "float" ? "number" : "text";
    return (
      <input
        {...shared}
        type={kind}
        step={type === "float" ? "any" : 1}
        placeholder="Value"
        onChange={({ target }) => change(target.value)}
      />
    );
  }
  return (
    <select {...shared} onChange={({ target }) => change(target.value)}>
      {["", ...options.filter(Boolean)].map((option) => (
        <option key={option}>{option}</option>
      ))}
    </select>
  );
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
  // A name that is empty or taken stays in the field, and the flow keeps the one from before the typing.
  const [refused, setRefused] = useState<string | null>(null);
  const nameBefore = useRef(parameter.name);
  const [typedChoices, setTypedChoices] = useState<string | null>(null);
  // A value that one type cannot hold comes back with a type that can.
  const [setAside, setSetAside] = useState("");

  function rename(name: string) {
    const isFree = name !== "" && !otherNames.includes(name);
    setRefused(isFree ? null : name);
    change({ name: isFree ? name : nameBefore.current });
  }
  function retype(part: Partial<Parameter>) {
    const text = String(parameter.default ?? setAside);
    const seed = part.type === "enum" && text && !parameter.choices?.length ? { choices: [text] } : {};
    const value = fitted(text, { ...parameter, ...part, ...seed });
    setSetAside(value === null ? text : "");
    change({ ...part, ...seed, default: value });
  }
  return (
    <fieldset className="parameter" aria-label={`Parameter ${number}`}>
      <input
        aria-label="Name"
        aria-invalid={refused !== null}
        value={refused ?? parameter.name}
        onFocus={() => {
          nameBefore.current = parameter.name;
        }}
        onBlur={() => setRefused(null)}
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
      <Value parameter={parameter} onChange={(value) => [setSetAside(""), change({ default: value })]} />
      <IconButton icon={X} label="Remove parameter" onClick={onRemove} />
      {parameter.type === "enum" && (
        <input
          aria-label="Choices"
          placeholder="Choices, with commas between them"
          value={
            typedChoices !== null && isSame(listed(typedChoices), parameter.choices)
              ? typedChoices
              : (parameter.choices ?? []).join(", ")
          }
          onChange={({ target }) => [setTypedChoices(target.value), retype({ choices: listed(target.value) })]}
        />
      )}
      {parameter.description && <p className="help">{parameter.description}</p>}
      {setAside && parameter.default == null && (
        <p className="help">"{setAside}" does not fit, so there is no value now.</p>
      )}
      {refused && <Message level="error" text={`Another parameter is named "${refused}".`} />}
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
      {parameters.map((parameter, at) => (
        <Row
          // A name changes as it is typed. When places shift, a row must not keep what it set aside.
          key={[at, parameters.length].join()}
          parameter={parameter}
          number={at + 1}
          otherNames={names.toSpliced(at, 1)}
          onChange={(changed, gesture) => keep(parameters.with(at, changed), gesture)}
          onRemove={() => keep(parameters.toSpliced(at, 1))}
        />
      ))}
      <button type="button" className="quiet" onClick={add}>
        <Plus size={14} /> Add parameter
      </button>
    </fieldset>
  );
}

export const showParameters = (): void => showDialog({ title: "Parameters", body: <Parameters /> });
