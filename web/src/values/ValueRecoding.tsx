/** A column's values, each with a field for its new value. */
import { CircleSlash2 } from "lucide-react";
import { useId } from "react";
import type { Source } from "../flow/pendingStep";
import { showDialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { lazyPart } from "../ui/lazyPart";
import { labelOf, type Value } from "./steps";
import { ValueList, type Values } from "./ValueList";

const Groups = lazyPart(async () => (await import("./Groups")).Groups);

const MAX_SUGGESTED = 100;

interface NewValueProps {
  label: string;
  /** Undefined if the value stays. */
  value: Value | undefined;
  placeholder?: string;
  list?: string;
  tabIndex?: number;
  onChange(value: Value | undefined): void;
}

/** A text, or null by the button in it. */
export function NullableText({ label, value, placeholder, list, tabIndex, onChange }: NewValueProps) {
  return (
    <span className="nullable-text">
      <input
        type="text"
        aria-label={label}
        value={value ?? ""}
        placeholder={value === null ? "null" : value === "" ? "empty text" : placeholder}
        title={value ?? undefined}
        list={list}
        tabIndex={tabIndex}
        spellCheck={false}
        autoComplete="off"
        onChange={({ target }) => onChange(target.value || undefined)}
      />
      <IconButton
        icon={CircleSlash2}
        label={`Null as ${label.replace(/^\w/, (letter) => letter.toLowerCase())}`}
        aria-pressed={value === null}
        onClick={() => onChange(value === null ? undefined : null)}
      />
    </span>
  );
}

interface Props {
  values: Values;
  replaced: Map<Value, Value>;
  /** Undefined keeps the value. */
  onReplace(old: Value, value: Value | undefined): void;
}

export function ValueRecoding({ values, replaced, onReplace }: Props) {
  const suggestions = useId();
  const kept = (values.value?.values ?? []).map(({ text }) => text).filter((text) => !replaced.has(text));
  const suggested = [...new Set([...replaced.values(), ...kept])].filter(Boolean).slice(0, MAX_SUGGESTED);
  return (
    <>
      <ValueList
        values={values}
        row={({ text, is_cut }, content, tabIndex) => (
          <>
            {content}
            {!is_cut && (
              <NullableText
                label={`New value for ${labelOf(text)}`}
                value={replaced.get(text)}
                placeholder="unchanged"
                list={suggestions}
                tabIndex={tabIndex}
                onChange={(value) => onReplace(text, value)}
              />
            )}
          </>
        )}
      />
      <datalist id={suggestions}>
        {suggested.map((text) => (
          <option key={text} value={text as string} />
        ))}
      </datalist>
    </>
  );
}

interface GroupButtonProps {
  source: Source;
  values: Values;
  replaced: Map<Value, Value>;
  onMerge(replaced: Map<Value, Value>): void;
}

export function GroupButton({ source, values: { column, value }, replaced, onMerge }: GroupButtonProps) {
  const open = () =>
    showDialog({
      title: `Similar values of "${column}"`,
      size: "wide",
      body: (
        <Groups source={source} column={column} distinct={value?.distinct ?? 0} replaced={replaced} onMerge={onMerge} />
      ),
    });
  return (
    <button type="button" className="quiet" disabled={!value} onClick={open}>
      Group similar…
    </button>
  );
}
