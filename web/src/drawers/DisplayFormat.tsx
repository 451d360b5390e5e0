/** The dialog that edits a display format, for a column of the grid or for a chart. */
import { type FormEvent, type ReactNode, useId, useState } from "react";
import { specOf } from "../flow/document";
import type { DisplayFormat, FieldSpec } from "../generated/types";
import { closeDialog, showDialog } from "../ui/Dialog";
import { formatterFor, isDateType } from "../values/format";
import { type ControlProps, useDrawerContext, type Values, valueIn, visibleFields } from "./context";
import { ChoiceControl, TextControl } from "./controls";

/** The format is declared once, as a setting of a chart. */
export const FORMAT_FIELDS: FieldSpec[] =
  specOf("explore")?.fields[0]?.fields.find(({ editor }) => editor === "display_format")?.fields ?? [];
const DECIMALS = Array.from({ length: 16 }, (_, count) => ({ value: String(count), label: String(count) }));

/** A made-up value in that format. */
export function sampleOf(type: string, format: DisplayFormat): string {
  if (isDateType(type)) return formatterFor("Datetime", format)("2026-01-31 13:45:00");
  return formatterFor("Float64", format)(format.style === "percent" ? "0.1234" : "1234.567");
}

function FormatField({ field, value, onChange }: ControlProps) {
  const id = useId();
  const props = { field, value, onChange, id };
  let control: ReactNode = field.options.length > 0 ? <ChoiceControl {...props} /> : <TextControl {...props} />;
  if (field.kind === "integer") {
    const asNumber = (text: unknown) => onChange(text === null ? null : Number(text));
    control = <ChoiceControl {...props} field={{ ...field, options: DECIMALS }} onChange={asNumber} />;
  }
  return (
    <div className="field">
      <label htmlFor={id}>{field.label}</label>
      {control}
    </div>
  );
}

interface Request {
  /** Of the values that it will show. */
  type: string;
  /** One of those values. */
  example?: string | null;
  format: DisplayFormat | undefined;
  onApply(format: DisplayFormat | undefined): void;
}

function FormatForm({ type, example, format, onApply }: Request) {
  const [draft, setDraft] = useState<Values>({ ...format });
  const fields = visibleFields(FORMAT_FIELDS, draft, {}).filter(
    ({ key }) => (key === "date_format") === isDateType(type),
  );
  const changed = fields.filter((field) => valueIn(draft, field) !== field.initial);
  const chosen: DisplayFormat = Object.fromEntries(changed.map(({ key }) => [key, draft[key]]));
  function submit(event: FormEvent) {
    event.preventDefault();
    closeDialog();
    onApply(changed.length > 0 ? chosen : undefined);
  }
  return (
    <form className="stack" onSubmit={submit}>
      {fields.map((field) => (
        <FormatField
          key={field.key}
          field={field}
          value={valueIn(draft, field)}
          onChange={(value) => setDraft({ ...draft, [field.key]: value })}
        />
      ))}
      <p>
        Looks like <output>{example ? formatterFor(type, chosen)(example) : sampleOf(type, chosen)}</output>
      </p>
      <p className="help">It changes no data. Copies, downloads and later steps get the exact values.</p>
      <footer>
        <button type="button" onClick={closeDialog}>
          Cancel
        </button>
        <button type="submit" className="primary">
          Apply
        </button>
      </footer>
    </form>
  );
}

export function askForFormat(title: string, request: Request): void {
  showDialog({ title, size: "narrow", body: <FormatForm {...request} /> });
}

/** A chart's format for its values, or for the column on its x axis. */
export function DisplayFormatControl({ field, value, onChange, id, record }: ControlProps<DisplayFormat | null>) {
  const { kind, x, y, value: of } = record?.values ?? {};
  const name = field.key === "x_format" ? x : kind === "scatter" ? y : kind === "figure" ? of : undefined;
  const column = useDrawerContext().incoming[0]?.find((each) => each.name === name);
  const isDate = column ? isDateType(column.type) : field.key === "x_format" && (kind === "line" || kind === "area");
  const type = isDate ? "Date" : "Float64";
  return (
    <button
      type="button"
      id={id}
      onClick={() => askForFormat(field.label, { type, format: value ?? undefined, onApply: onChange })}
    >
      {value ? sampleOf(type, value) : "Automatic"}
    </button>
  );
}
