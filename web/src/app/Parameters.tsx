/** The flow's parameters, with the values that previews and runs use. */

import { Plus, X } from "lucide-react";
import { useReadonly } from "../flow/limits";
import { edit, useFlow } from "../flow/store";
import type { Parameter } from "../generated/types";
import { showDialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { freeName } from "../ui/words";

const TYPES = {
  string: "Text",
  integer: "Whole number",
  float: "Number",
  boolean: "True or false",
  date: "Date",
  enum: "One of a list",
};
const NONE: Parameter[] = [];

function Value({ parameter, onChange }: { parameter: Parameter; onChange(value: string | null): void }) {
  const { type, choices = [] } = parameter;
  const shared = { "aria-label": "Value", value: String(parameter.default ?? "") };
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

function Parameters() {
  const parameters = useFlow(({ flow }) => flow.parameters ?? NONE);
  const readonly = useReadonly();
  const keep = (changed: Parameter[]) => edit((flow) => ({ ...flow, parameters: changed }), "parameters");
  const names = parameters.map(({ name }) => name.replace("_", " "));
  return (
    <fieldset className="stack" disabled={readonly}>
      <p className="help">
        Write{" "}
        <code>
          {"$"}
          {"{name}"}
        </code>{" "}
        in any setting, formula or query, and change the value here in one place.
      </p>
      {parameters.map((parameter, at) => {
        const change = (part: Partial<Parameter>) => keep(parameters.with(at, { ...parameter, ...part }));
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: its name changes as it is typed
          <fieldset key={at} className="parameter" aria-label={`Parameter ${at + 1}`}>
            <input
              aria-label="Name"
              value={parameter.name}
              onChange={({ target }) => change({ name: target.value.replace(/^\d|\W/g, "_") })}
            />
            <select
              aria-label="Type"
              value={parameter.type ?? "string"}
              onChange={({ target }) => change({ type: target.value as Parameter["type"], default: null })}
            >
              {Object.entries(TYPES).map(([type, label]) => (
                <option key={type} value={type}>
                  {label}
                </option>
              ))}
            </select>
            <Value parameter={parameter} onChange={(value) => change({ default: value })} />
            <IconButton icon={X} label="Remove parameter" onClick={() => keep(parameters.toSpliced(at, 1))} />
            {parameter.type === "enum" && (
              <input
                aria-label="Choices"
                placeholder="Choices, with commas between them"
                defaultValue={parameter.choices?.join(", ")}
                onChange={({ target }) =>
                  change({ choices: target.value.split(",").map((text) => text.trim()), default: null })
                }
              />
            )}
            {parameter.description && <p className="help">{parameter.description}</p>}
          </fieldset>
        );
      })}
      <button
        type="button"
        className="quiet"
        onClick={() => keep([...parameters, { name: freeName("value", names).replace(" ", "_"), default: "" }])}
      >
        <Plus size={14} /> Add parameter
      </button>
    </fieldset>
  );
}

export const showParameters = (): void => showDialog({ title: "Parameters", body: <Parameters /> });
