/** A column's name, type and formats in the sheet. */

import { Ellipsis, X } from "lucide-react";
import { type ClipboardEvent, useState } from "react";
import type { FieldSpec } from "../generated/types";
import { IconButton } from "../ui/IconButton";
import { plainType } from "../ui/typeNames";
import { FormatControls } from "./ColumnFormats";
import type { SheetColumn } from "./cells";
import { useDrawerContext, valueIn } from "./context";
import { TypeControl } from "./controls";

interface Props {
  column: SheetColumn;
  number: number;
  fields: FieldSpec[];
  onChange(column: SheetColumn, gesture: string): void;
  onRemove(): void;
  onPaste(event: ClipboardEvent): void;
}

export function SheetHeading({ column, number, fields, onChange, onRemove, onPaste }: Props) {
  const [isOpen, setOpen] = useState(false);
  const found = useDrawerContext().outgoing.find(({ name }) => name === column.name)?.type;
  function control(key: string) {
    const field = fields.find((each) => each.key === key) as FieldSpec;
    return {
      field: { ...field, label: `${field.label} of column ${number}` },
      value: valueIn(column, field),
      onChange: (value: unknown) => onChange({ ...column, [key]: value }, `${key} ${number}`),
    };
  }
  return (
    <th>
      <div className="row">
        <input
          aria-label={`Name of column ${number}`}
          value={column.name}
          onFocus={({ target }) => target.select()}
          onPaste={onPaste}
          onChange={({ target }) => control("name").onChange(target.value)}
        />
        <IconButton icon={X} label={`Remove column ${number}`} onClick={onRemove} />
      </div>
      <div className="row">
        <TypeControl
          {...control("type")}
          none={column.type === null && found ? `Detect: ${plainType(found)}` : "Detect"}
        />
        <IconButton
          icon={Ellipsis}
          label={`More about column ${number}`}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        />
      </div>
      <FormatControls control={control} type={String(column.type ?? found ?? "String")} isOpen={isOpen} />
    </th>
  );
}
