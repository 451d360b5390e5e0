/** The controls for single values. */

import { FileSearch, FolderOpen, X } from "lucide-react";
import { useId, useState } from "react";
import { chooseFile, rootOf } from "../flow/addFiles";
import { escapeParameters } from "../flow/document";
import { useInspection } from "../flow/inspection";
import { nameOf, pathOf, useLibrary } from "../flow/library";
import { useFlow } from "../flow/store";
import { COLUMN_TYPES } from "../generated/declarations";
import type { Option } from "../generated/types";
import { showSecrets } from "../notices/Secrets";
import { useWorkspace } from "../storage/workspace";
import { IconButton } from "../ui/IconButton";
import { plainType, typeLabel } from "../ui/typeNames";
import { type ControlProps, useDrawerContext } from "./context";

function usePlaceholder({ field }: Pick<ControlProps, "field">): string | undefined {
  const found = useDrawerContext().detected[field.key];
  const label = field.options.find((option) => option.value === found)?.label ?? found;
  return label === undefined
    ? (field.placeholder ?? (field.nullable ? "Automatic" : undefined))
    : `Automatic: ${label}`;
}

export function TextControl({
  field,
  value,
  onChange,
  id,
  suggestions: given,
}: ControlProps & { suggestions?: string[] }) {
  const listId = useId();
  const found = useDrawerContext().suggestions[field.key];
  const suggestions =
    (given ?? found)?.map((text) => (field.verbatim ? text : escapeParameters(text))) ?? field.suggestions;
  const emptied = field.nullable ? undefined : "";
  return (
    <>
      <input
        id={id}
        aria-label={field.label}
        value={String(value ?? "")}
        placeholder={usePlaceholder({ field }) ?? (id ? undefined : field.label)}
        list={suggestions.length > 0 ? listId : undefined}
        spellCheck={false}
        autoComplete="off"
        onChange={({ target }) => onChange(target.value || emptied)}
      />
      {suggestions.length > 0 && (
        <datalist id={listId}>
          {suggestions.map((text) => (
            <option key={text} value={text} />
          ))}
        </datalist>
      )}
    </>
  );
}

export function NumberControl({ field, value, onChange, id }: ControlProps) {
  // Keep showing the typed text while it parses to the value, so that "1." does not turn into "1".
  const [typed, setTyped] = useState<string | null>(null);
  // Text is kept as typed, since it may be a ${parameter}; the engine says if it is neither.
  const parse = (text: string) => (text === "" ? undefined : /^-?\d{1,15}(\.\d*)?$/.test(text) ? Number(text) : text);
  const shown =
    typed !== null && (parse(typed) ?? field.initial) === value
      ? typed
      : value === field.initial && field.placeholder
        ? ""
        : value;
  const hinted = { ...field, placeholder: field.placeholder ?? field.initial?.toString() ?? null };
  return (
    <TextControl
      field={hinted}
      value={shown}
      id={id}
      onChange={(text) => [setTyped(String(text ?? "")), onChange(parse(String(text ?? "")))]}
    />
  );
}

interface SelectProps extends ControlProps {
  options: Option[];
  /** The label of the empty choice, if there is one. */
  none?: string;
  isInvalid?: boolean;
  title?: string;
}

function Select({ field, value, onChange, id, options, none, isInvalid, title }: SelectProps) {
  const chosen = String(value ?? "");
  const isStale = chosen !== "" && !options.some((option) => option.value === chosen);
  const pick = (text: string) => onChange(text || (field.nullable ? null : ""));
  return (
    <select
      id={id}
      aria-label={field.label}
      aria-invalid={isInvalid}
      title={title}
      value={chosen}
      onChange={({ target }) => pick(target.value)}
    >
      {none !== undefined && <option value="">{none}</option>}
      {isStale && <option value={chosen}>{chosen}</option>}
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

export function ChoiceControl(props: ControlProps) {
  const none = usePlaceholder(props);
  return <Select {...props} options={props.field.options} none={props.field.nullable ? none : undefined} />;
}

/** `found` is the type that the column has if none is chosen. */
export function TypeControl({ found, none, ...props }: ControlProps & { none?: string; found?: string }) {
  const chosen = String(props.value ?? "");
  const options = [...new Set([...COLUMN_TYPES, chosen])]
    .filter(Boolean)
    .map((value) => ({ value, label: typeLabel(value) }));
  const empty = found ? plainType(found) : (none ?? props.field.placeholder ?? undefined);
  return <Select {...props} none={empty} options={options} title={chosen || found} />;
}

export function ColumnControl(props: ControlProps) {
  const { incoming, failure } = useDrawerContext();
  const columns = incoming[props.field.editor === "right_column" ? 1 : 0] ?? [];
  const isInvalid = failure?.code === "column" && failure.text !== "" && failure.text === props.value;
  const options = columns.map(({ name, type }) => ({
    value: escapeParameters(name),
    label: `${name} (${plainType(type)})`,
  }));
  const none = props.field.placeholder ?? (props.id ? "Column…" : `${props.field.label}…`);
  return (
    <>
      <Select {...props} options={options} none={none} isInvalid={isInvalid} />
      {isInvalid && <p className="fault-note">This column is not in the input. Choose another.</p>}
    </>
  );
}

export function TableControl(props: ControlProps) {
  const tables = useInspection((state) => state.tables);
  const chosen = tables.find((table) => escapeParameters(table.name) === props.value);
  return (
    <>
      <TextControl {...props} suggestions={tables.map((table) => table.name)} />
      {chosen && <p className="help">In the catalog: {chosen.state}.</p>}
    </>
  );
}

export function FileControl(props: ControlProps) {
  const paths = [...useWorkspace((state) => state.files).keys()];
  return (
    <div className="row">
      <TextControl {...props} suggestions={[...new Set([...paths.map(rootOf), ...paths])].slice(0, 200)} />
      <IconButton icon={FileSearch} label="Choose a file" onClick={() => chooseFile("one", props.onChange)} />
      <IconButton icon={FolderOpen} label="Choose a folder" onClick={() => chooseFile("folder", props.onChange)} />
    </div>
  );
}

/** Lists the renames that were made through a notice's choices, so that each can be removed. */
export function MappingControl({ value, onChange }: ControlProps<Record<string, string>>) {
  const pairs = Object.entries(value);
  return pairs.map(([from, to]) => (
    <div key={from} className="row">
      <span className="spacer">
        {from} → {to}
      </span>
      <IconButton
        icon={X}
        label={`Stop renaming ${from}`}
        onClick={() => onChange(Object.fromEntries(pairs.filter(([other]) => other !== from)))}
      />
    </div>
  ));
}

export function FlowControl(props: ControlProps) {
  const files = [...useWorkspace((state) => state.files).keys()].filter((path) =>
    /\.(json|ya?ml|flowfile)$/i.test(path),
  );
  const open = useFlow((state) => state.id);
  const saved = useLibrary((state) => state.flows).filter(({ id }) => id !== open);
  const carried = Object.entries(useFlow((state) => state.flow.subflows) ?? {});
  const named = new Map([...saved.map(({ id, flow }) => [pathOf(id), flow] as const), ...carried]);
  const isGone = String(props.value).startsWith(pathOf("")) && !named.has(String(props.value));
  const options = [
    ...(isGone ? [{ value: String(props.value), label: "A flow that is not saved here" }] : []),
    ...[...named].map(([value, flow]) => ({ value, label: nameOf(flow) })),
    ...files.slice(0, 200).map((path) => ({ value: escapeParameters(path), label: path })),
  ];
  return (
    <div className="row">
      <Select {...props} none="Choose a flow…" options={options} />
      <IconButton icon={FileSearch} label="Choose a flow file" onClick={() => chooseFile("one", props.onChange)} />
    </div>
  );
}

export function SecretControl(props: ControlProps) {
  const names = [...useWorkspace((state) => state.secrets).keys()];
  return (
    <div className="row">
      <TextControl {...props} suggestions={names} />
      <button type="button" onClick={() => showSecrets(String(props.value), props.onChange)}>
        Secrets…
      </button>
    </div>
  );
}

export function JsonControl({ field, value, onChange, id }: ControlProps) {
  return (
    <textarea
      id={id}
      className="code"
      aria-label={field.label}
      rows={5}
      spellCheck={false}
      value={String(value)}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

export function LongTextControl({ field, value, id }: ControlProps) {
  return <textarea id={id} className="code" aria-label={field.label} rows={14} readOnly value={String(value)} />;
}
