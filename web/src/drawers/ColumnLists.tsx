/** The controls that fill a list setting with columns. */
import { ListChecks } from "lucide-react";
import { useState } from "react";
import { escapeParameters } from "../flow/document";
import type { ColumnInfo, FieldSpec } from "../generated/types";
import { closeDialog, showDialog } from "../ui/Dialog";
import { pluralize } from "../ui/words";
import { ColumnTicks } from "./ColumnTicks";
import { type ControlProps, useDrawerContext, type Values, visibleFields } from "./context";

export const isColumn = ({ editor }: FieldSpec): boolean => editor === "column" || editor === "right_column";

/** The columns under the names that a setting has for them. */
export const asStored = (columns: ColumnInfo[] = []): ColumnInfo[] =>
  columns.map((column) => ({ ...column, name: escapeParameters(column.name) }));

export function ColumnListControl({ field, value, onChange }: ControlProps<string[] | null>) {
  const columns = asStored(useDrawerContext().incoming[field.editor === "right_column" ? 1 : 0]);
  // A new step may start with an empty name, which makes it wait for a choice.
  return <ColumnTicks label={field.label} columns={columns} value={value?.filter(Boolean) ?? []} onChange={onChange} />;
}

function ColumnsForm({ columns, help, onAdd }: { columns: ColumnInfo[]; help: string; onAdd(names: string[]): void }) {
  const [names, setNames] = useState<string[]>([]);
  return (
    <form className="stack" onSubmit={(event) => [event.preventDefault(), closeDialog(), onAdd(names)]}>
      <p className="help">{help}</p>
      <ColumnTicks label="Columns" columns={columns} value={names} onChange={setNames} />
      <footer>
        <button type="button" onClick={closeDialog}>
          Cancel
        </button>
        <button type="submit" className="primary" disabled={names.length === 0}>
          Add {pluralize(names.length, "column")}
        </button>
      </footer>
    </form>
  );
}

/**
 * For a list of records that each name a column, such as sort keys or aggregations: adds one for each ticked column. A
 * record that pairs two inputs is offered the columns that both have.
 */
export function AddForColumns({ field, value: items, onChange }: ControlProps<Values[]>) {
  const { incoming } = useDrawerContext();
  const columnFields = (item: Values) =>
    visibleFields(field.fields, item, {}).filter((part) => isColumn(part) && part.kind !== "list");
  const last = items.at(-1);
  const model = last && columnFields(last).length > 0 ? last : undefined;
  const [left, right] = ["column", "right_column"].map((editor) =>
    columnFields(model ?? {}).find((part) => part.editor === editor),
  );
  if (!left) return null;
  const inRight = new Set(incoming[1]?.map(({ name }) => name));
  const columns = asStored(incoming[0]?.filter(({ name }) => !right || inRight.has(name)));

  function add(names: string[]) {
    // Text is not copied, since it may be the name of the result.
    const copied = field.fields.filter(({ key, kind }) => model?.[key] !== undefined && kind !== "text");
    const shared = Object.fromEntries(copied.map(({ key }) => [key, model?.[key]]));
    const keys = [left, right].flatMap((part) => part?.key ?? []);
    const added = names.map((name) => ({ ...shared, ...Object.fromEntries(keys.map((key) => [key, name])) }));
    const isBlank = model && keys.every((key) => !model[key]);
    onChange([...(isBlank ? items.slice(0, -1) : items), ...added]);
  }
  const help = `Adds one ${field.item ?? "item"} for each ticked column${model ? ", set like the last one" : ""}.`;
  const open = () =>
    showDialog({ title: field.label, size: "narrow", body: <ColumnsForm columns={columns} help={help} onAdd={add} /> });
  return (
    <button type="button" className="quiet" disabled={columns.length === 0} onClick={open}>
      <ListChecks size={14} /> Tick columns…
    </button>
  );
}
