/** Every incoming column, to keep, rename, retype and order. */
import { ArrowDown, ArrowUp, X } from "lucide-react";
import type { FieldSpec } from "../generated/types";
import { IconButton } from "../ui/IconButton";
import { asStored } from "./ColumnLists";
import { ColumnTools, ShowMore, useColumnSearch } from "./ColumnTools";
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
  const columns = asStored(incoming[field.editor === "right_selection" ? 1 : 0]);
  const types = new Map(columns.map(({ name, type }) => [name, type]));
  const listed = new Set(value.map((column) => column.name));
  const unlisted = [...types.keys()].filter((name) => !listed.has(name));
  const rows = [...value, ...unlisted.map((name): Selected => ({ name, keep: settings.keep_others !== false }))];
  const typeField = field.fields.find((part) => part.key === "type") as FieldSpec;

  const move = (from: number, to: number) => onChange(rows.toSpliced(from, 1).toSpliced(to, 0, rows[from] as Selected));
  const search = useColumnSearch(
    rows.map((row, index) => ({ row, index })),
    ({ row }) => `${row.name} ${row.rename ?? ""}`,
  );
  const found = new Set(search.matches.map(({ row }) => row.name));
  function keep(names: string[], isKept: boolean) {
    const changed = new Set(names);
    onChange(rows.map((row) => (changed.has(row.name) ? { ...row, keep: isKept } : row)));
  }
  return (
    <>
      <ColumnTools
        label={field.label}
        verb="Keep"
        search={search}
        names={[...found]}
        columns={columns.filter(({ name }) => found.has(name))}
        ticked={new Set(rows.filter((row) => row.keep !== false).map(({ name }) => name))}
        onTick={keep}
      />
      {search.shown.map(({ row, index }) => {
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
              none="Missing"
              found={types.get(row.name)}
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
      <ShowMore search={search} />
    </>
  );
}
