/** A form drawn from declared fields. */
import { Plus, X } from "lucide-react";
import { type ComponentType, type ReactNode, useId, useRef, useState } from "react";
import type { FieldSpec } from "../generated/types";
import { IconButton } from "../ui/IconButton";
import { CodeControl } from "./CodeControl";
import { ColumnFormats } from "./ColumnFormats";
import { AddForColumns, ColumnListControl, isColumn } from "./ColumnLists";
import { type ControlProps, useDrawerContext, type Values, valueIn, visibleFields } from "./context";
import {
  ChoiceControl,
  ColumnControl,
  FileControl,
  FlowControl,
  JsonControl,
  LongTextControl,
  MappingControl,
  NumberControl,
  SecretControl,
  TableControl,
  TextControl,
  TypeControl,
} from "./controls";
import { DisplayFormatControl } from "./DisplayFormat";
import { Replacements } from "./Replacements";
import { Selection } from "./Selection";
import { SheetChoice } from "./SheetChoice";
import { ValueControl, ValuesControl } from "./ValueControls";

const CONTROLS: Record<string, ComponentType<ControlProps<never>>> = {
  integer: NumberControl,
  number: NumberControl,
  choice: ChoiceControl,
  column: ColumnControl,
  right_column: ColumnControl,
  type: TypeControl,
  table: TableControl,
  file: FileControl,
  flow: FlowControl,
  sql: CodeControl,
  formula: CodeControl,
  python: CodeControl,
  long_text: LongTextControl,
  json: JsonControl,
  secret: SecretControl,
  mapping: MappingControl,
  sheets: SheetChoice,
  selection: Selection,
  right_selection: Selection,
  column_formats: ColumnFormats,
  display_format: DisplayFormatControl,
  value: ValueControl,
  values: ValuesControl,
  replacements: Replacements,
};

function Control(props: ControlProps) {
  const Chosen =
    CONTROLS[props.field.editor ?? (props.field.options.length > 0 ? "choice" : props.field.kind)] ?? TextControl;
  return <Chosen {...(props as ControlProps<never>)} />;
}

/** A record with few fields is a row of unlabelled controls. One with many is a small form with labels. */
function RecordControls({ field, value, onChange }: ControlProps<Values>) {
  const hasLabels = field.fields.length > 5;
  const shown = visibleFields(field.fields, value, {});
  function draw(part: FieldSpec) {
    const Drawn = hasLabels || ["boolean", "number", "list"].includes(part.kind) ? Field : Control;
    const change = (changed: unknown) => onChange({ ...value, [part.key]: changed });
    return (
      <Drawn
        key={part.key}
        field={part}
        value={valueIn(value, part)}
        onChange={change}
        record={{ values: value, onChange }}
      />
    );
  }
  const advanced = shown.filter((part) => part.advanced);
  return (
    <>
      {shown.filter((part) => !part.advanced).map(draw)}
      {advanced.length > 0 && (
        <details className="more">
          <summary>More about this {field.item}</summary>
          {advanced.map(draw)}
        </details>
      )}
    </>
  );
}

function ListControl({ field, value: items, onChange }: ControlProps<unknown[]>) {
  const hasRecords = field.fields.length > 0;
  const unused = field.options.find((option) => !items.includes(option.value))?.value;
  const noun = field.item ?? "item";
  const hasAdded = useRef(false);
  function add() {
    hasAdded.current = true;
    onChange([...items, hasRecords ? {} : (unused ?? "")]);
  }
  function focusIfAdded(item: HTMLElement | null) {
    if (!item || !hasAdded.current) return;
    hasAdded.current = false;
    item.querySelector<HTMLElement>("input, select")?.focus();
  }
  return (
    <>
      {items.map((item, index) => {
        const replace = (changed: unknown) => onChange(items.with(index, changed));
        return (
          // An item is identified only by its index. The length is part of the key so that editors reset their undo
          // history when items shift.
          <fieldset
            key={[index, items.length].join()}
            ref={index === items.length - 1 ? focusIfAdded : undefined}
            className={hasRecords ? "item boxed" : "item"}
            aria-label={`${noun} ${index + 1}`}
          >
            <div className="item-controls">
              {hasRecords ? (
                <RecordControls field={field} value={item as Values} onChange={replace} />
              ) : (
                <Control field={field} value={item} onChange={replace} />
              )}
            </div>
            <IconButton icon={X} label={`Remove ${noun}`} onClick={() => onChange(items.toSpliced(index, 1))} />
          </fieldset>
        );
      })}
      <div className="choices">
        <button type="button" className="quiet" onClick={add}>
          <Plus size={14} /> Add {noun}
        </button>
        <AddForColumns field={field} value={items as Values[]} onChange={onChange} />
      </div>
    </>
  );
}

function Field({ field, value, onChange, record }: ControlProps) {
  const id = useId();
  if (field.editor === "mapping" && Object.keys(value as object).length === 0) return null;
  const isMany = field.kind === "list" || field.kind === "map";
  return (
    <div className="field">
      {field.kind === "boolean" ? (
        <label className="check">
          <input type="checkbox" checked={value === true} onChange={({ target }) => onChange(target.checked)} />
          {field.label}
        </label>
      ) : isMany ? (
        <h3>{field.label}</h3>
      ) : (
        <label htmlFor={id}>{field.label}</label>
      )}
      {field.kind === "list" && isColumn(field) ? (
        <ColumnListControl field={field} value={value as string[]} onChange={onChange} />
      ) : field.kind === "list" && !/selection|values|replacements/.test(field.editor ?? "") ? (
        <ListControl field={field} value={value as unknown[]} onChange={onChange} />
      ) : (
        field.kind !== "boolean" && <Control field={field} value={value} onChange={onChange} id={id} record={record} />
      )}
      {field.help && <p className="help">{field.help}</p>}
    </div>
  );
}

interface Props {
  fields: FieldSpec[];
  values: Values;
  onChange(key: string, value: unknown): void;
  /** Extra controls, shown after the advanced settings. */
  children?: ReactNode;
}

export function Form({ fields, values, onChange, children }: Props) {
  const shown = visibleFields(fields, values, useDrawerContext().detected);
  const draw = (field: FieldSpec) => (
    <Field
      key={field.key}
      field={field}
      value={valueIn(values, field)}
      onChange={(value) => onChange(field.key, value)}
    />
  );
  const advanced = shown.filter((field) => field.advanced);
  const changed = advanced.filter(
    (field) => JSON.stringify(valueIn(values, field)) !== JSON.stringify(field.initial),
  ).length;
  const [isOpened, setOpened] = useState(false);
  return (
    <>
      {shown.filter((field) => !field.advanced).map(draw)}
      {(advanced.length > 0 || children) && (
        <details className="more" onToggle={({ currentTarget }) => setOpened(currentTarget.open)}>
          <summary>More settings{changed > 0 && ` (${changed} set)`}</summary>
          {isOpened && advanced.map(draw)}
          {isOpened && children}
        </details>
      )}
    </>
  );
}
