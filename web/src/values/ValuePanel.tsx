/** The panel beside the grid that lists a column's values, and makes a Filter or a Replace values step from them. */
import { useState } from "react";
import type { PanelProps, PendingStep } from "../flow/pendingStep";
import type { ColumnInfo } from "../generated/types";
import { Tabs } from "../ui/Tabs";
import { filterStep, merged, replaceStep, stored, type Value } from "./steps";
import { useValues, ValueList } from "./ValueList";
import { GroupButton, ValueRecoding } from "./ValueRecoding";
import { ValueTicks } from "./ValueTicks";

const STEP_TYPES = { Keep: "filter", Exclude: "filter", Replace: "replace_values" };
type Mode = keyof typeof STEP_TYPES;

interface Draft {
  mode: Mode | undefined;
  ticked: Value[];
  replaced: Map<Value, Value>;
}

function stepOf(column: string, { mode, ticked, replaced }: Draft): PendingStep | null {
  if (mode === "Replace") return replaced.size > 0 ? replaceStep(column, replaced) : null;
  const operator = mode === "Keep" ? "one_of" : "none_of";
  return ticked.length > 0 ? filterStep(column, { operator, values: ticked.map(stored) }) : null;
}

function ColumnValues({ source, column, mayAdd, onPreview }: PanelProps & { column: ColumnInfo }) {
  const modes = (Object.keys(STEP_TYPES) as Mode[]).filter((mode) => mayAdd(STEP_TYPES[mode]));
  const [draft, setDraft] = useState<Draft>({ mode: modes[0], ticked: [], replaced: new Map() });
  const { mode, ticked, replaced } = draft;
  const values = useValues(source, column.name);

  function change(part: Partial<Draft>) {
    setDraft({ ...draft, ...part });
    onPreview(stepOf(column.name, { ...draft, ...part }));
  }
  function replace(old: Value, value: Value | undefined) {
    const changed = new Map(replaced);
    if (value === undefined) changed.delete(old);
    else changed.set(old, value);
    change({ replaced: changed });
  }

  if (!mode) return <ValueList values={values} />;
  return (
    <>
      <div className="value-modes">
        <Tabs label="What to do with values" names={modes} current={mode} onChange={(mode) => change({ mode })} />
        {column.type === "String" && modes.includes("Replace") && (
          <GroupButton
            source={source}
            values={values}
            replaced={replaced}
            onMerge={(added) => change({ mode: "Replace", replaced: merged(replaced, added) })}
          />
        )}
      </div>
      {mode === "Replace" ? (
        <ValueRecoding values={values} replaced={replaced} onReplace={replace} />
      ) : (
        <ValueTicks values={values} ticked={ticked} onChange={(ticked) => change({ ticked })} />
      )}
    </>
  );
}

export function ValuePanel(props: PanelProps) {
  const column = props.selected[0] as ColumnInfo;
  return <ColumnValues key={column.name} {...props} column={column} />;
}
