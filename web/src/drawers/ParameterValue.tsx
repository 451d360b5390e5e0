/** The control for a parameter's value, by its type. */
import { revealSecrets } from "../flow/credentials";
import type { Parameter } from "../generated/types";

interface Props {
  parameter: Parameter;
  label: string;
  id?: string;
  /** A list then offers no empty choice, unless that is the present value. */
  isRequired?: boolean;
  onChange(value: string | null): void;
}

export function ParameterValue({ parameter, label, id, isRequired, onChange }: Props) {
  const { type, choices = [] } = parameter;
  const shared = { id, "aria-label": label, value: revealSecrets(String(parameter.default ?? "")) };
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
      {!(isRequired && options.includes(shared.value)) && <option />}
      {options.filter(Boolean).map((option) => (
        <option key={option}>{option}</option>
      ))}
    </select>
  );
}
