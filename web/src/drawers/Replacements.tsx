/** The list of a Replace values step, and the values of its column to add to it. */
import { ArrowRight, Plus, X } from "lucide-react";
import { useState } from "react";
import type { Source } from "../flow/pendingStep";
import type { ColumnInfo } from "../generated/types";
import { IconButton } from "../ui/IconButton";
import { Tabs } from "../ui/Tabs";
import { merged, type Replacement, stored, unstored, type Value } from "../values/steps";
import { useValues } from "../values/ValueList";
import { GroupButton, NullableText, ValueRecoding } from "../values/ValueRecoding";
import { type ControlProps, useDrawerContext } from "./context";
import { useInputColumn } from "./ValueControls";

const MAX_SHOWN = 50;
type Props = ControlProps<Replacement[]>;

const pairOf = ({ old = "", new: value = "" }: Replacement): [Value, Value] => [old, value];

const reveal = (row: HTMLElement | null) => void row?.scrollIntoView({ block: "nearest" });

function Listed({ value: items, onChange }: Props) {
  const [search, setSearch] = useState("");
  // The one being edited stays in view, even when it no longer has the text searched for.
  const [edited, setEdited] = useState<number>();
  const has = (text: Value) => (text ?? "null").toLowerCase().includes(search.toLowerCase());
  const found = [...items.entries()].filter(([index, item]) => index === edited || pairOf(item).some(has));
  const shown = found.filter(([index], place) => place < MAX_SHOWN || index === edited);
  function change(index: number, part: Replacement) {
    setEdited(index);
    onChange(items.with(index, { ...items[index], ...part }));
  }
  return (
    <>
      {(items.length > 10 || search) && (
        <input
          type="search"
          aria-label="Search the replacements"
          placeholder="Search"
          value={search}
          onChange={({ target }) => [setSearch(target.value), setEdited(undefined)]}
        />
      )}
      <div className="replacements">
        {shown.map(([index, item]) => {
          const [old, value] = pairOf(item);
          return (
            <fieldset
              key={index}
              className="row"
              aria-label={`replacement ${index + 1}`}
              ref={index === edited ? reveal : undefined}
            >
              <NullableText label="Value" value={old} onChange={(old = "") => change(index, { old })} />
              <ArrowRight size={13} aria-hidden />
              <NullableText label="New value" value={value} onChange={(text = "") => change(index, { new: text })} />
              <IconButton icon={X} label="Remove replacement" onClick={() => onChange(items.toSpliced(index, 1))} />
            </fieldset>
          );
        })}
      </div>
      {found.length > shown.length && (
        <p className="help">Search to find the other {(found.length - shown.length).toLocaleString("en")}.</p>
      )}
      <button type="button" className="quiet" onClick={() => [setEdited(items.length), onChange([...items, {}])]}>
        <Plus size={14} /> Add replacement
      </button>
    </>
  );
}

function WithValues({ source, column, ...props }: Props & { source: Source; column: ColumnInfo }) {
  const { value: items, onChange } = props;
  const [tab, setTab] = useState(items.length > 0 ? "List" : "Values");
  const values = useValues(source, column.name);
  const pairs = items.map(pairOf);
  const replaced = new Map(pairs.map(([old, value]) => [unstored(old), unstored(value)]));

  function replace(old: Value, value: Value | undefined) {
    const at = pairs.findIndex((pair) => pair[0] === stored(old));
    const changed = value === undefined ? [] : [{ old: stored(old), new: stored(value) }];
    onChange(items.toSpliced(at < 0 ? items.length : at, 1, ...changed));
  }
  function merge(added: Map<Value, Value>) {
    const all = merged(new Map(pairs), new Map([...added].map(([old, value]) => [stored(old), stored(value)])));
    onChange([...all].map(([old, value]) => ({ old, new: value })));
  }
  return (
    <>
      <div className="choices">
        <Tabs
          label="Show"
          names={["List", "Values"]}
          current={tab}
          onChange={setTab}
          title={(name) => (name === "List" ? `List (${items.length.toLocaleString("en")})` : "All values")}
        />
        <span className="spacer" />
        {column.type === "String" && (
          <GroupButton source={source} values={values} replaced={replaced} onMerge={merge} />
        )}
      </div>
      {tab === "List" ? (
        <Listed {...props} />
      ) : (
        <div className="picked-values">
          <ValueRecoding values={values} replaced={replaced} onReplace={replace} />
        </div>
      )}
    </>
  );
}

export function Replacements(props: Props) {
  const input = useInputColumn(useDrawerContext().settings.column);
  return input ? <WithValues key={input.column.name} {...props} {...input} /> : <Listed {...props} />;
}
