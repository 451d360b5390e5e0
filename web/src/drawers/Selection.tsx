/** Every incoming column, to keep, rename, retype and order. */
import { ArrowDown, ArrowUp, X } from "lucide-react";
import { escapeParameters } from "../flow/document";
import type { FieldSpec } from "../generated/types";
import { IconButton } from "../ui/IconButton";
import { type ControlProps, useDrawerContext } from "./context";
import { TypeControl } from "./controls";

interface Selected {
  name: string;
  keep?: boolean;
  rename?: string;
  type?: unknown;
}

export function Selection({ field, value, onChange }: ControlProps<Selected[]>) {
  const { incoming, settings } = useDrawerContext();
  const types = new Map(
    incoming[field.editor === "right_selection" ? 1 : 0]?.map((column) => [escapeParameters(column.name), column.type]),
  );
  const listed = new Set(value.map((column) => column.name));
  const unlisted = [...types.keys()].filter((name) => !listed.has(name));
  const rows = [...value, ...unlisted.map((name): Selected => ({ name, keep: settings.keep_others !== false }))];
  const typeField = field.fields.find((part) => part.key === "type") as FieldSpec;

  const move = (from: number, to: number) => onChange(rows.toSpliced(from, 1).toSpliced(to, 0, rows[from] as Selected));
  return (
    <>
      <div className="choices">
        <button type="button" onClick={() => onChange(rows.map((row) => ({ ...row, keep: true })))}>
          Keep all
        </button>
        <button type="button" onClick={() => onChange(rows.map((row) => ({ ...row, keep: false })))}>
          Keep none
        </button>
      </div>
      {rows.map((row, index) => {
        const change = (part: Partial<Selected>) => onChange(rows.with(index, { ...row, ...part }));
        const isGone = types.size > 0 && !types.has(row.name);
        return (
          <fieldset key={row.name} className="selected-column" aria-label={row.name} data-gone={isGone}>
            <input
              type="checkbox"
              aria-label="Keep"
              checked={row.keep !== false}
              onChange={({ target }) => change({ keep: target.checked })}
            />
            <input
              aria-label="New name"
              title={row.name}
              placeholder={row.name}
              value={row.rename ?? ""}
              onChange={({ target }) => change({ rename: target.value || undefined })}
            />
            <TypeControl
              field={typeField}
              value={row.type}
              none={types.get(row.name) ?? "Missing"}
              onChange={(type) => change({ type })}
            />
            <IconButton icon={ArrowUp} label="Move up" disabled={index === 0} onClick={() => move(index, index - 1)} />
            {isGone ? (
              <IconButton icon={X} label="Forget this column" onClick={() => onChange(rows.toSpliced(index, 1))} />
            ) : (
              <IconButton
                icon={ArrowDown}
                label="Move down"
                disabled={index === rows.length - 1}
                onClick={() => move(index, index + 1)}
              />
            )}
          </fieldset>
        );
      })}
    </>
  );
}
