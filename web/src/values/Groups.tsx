/** Groups of near-duplicate values, to review and merge. */
import { type FormEvent, useState } from "react";
import { useAnswer } from "../engine/useAnswer";
import { requestFor, type Source } from "../flow/pendingStep";
import type { GroupingRequest, GroupMember } from "../generated/types";
import { closeDialog } from "../ui/Dialog";
import { Message } from "../ui/Message";
import { Tabs } from "../ui/Tabs";
import { pluralize } from "../ui/words";
import { labelOf, type Value } from "./steps";
import { ValueText } from "./ValueList";

type Method = GroupingRequest["method"];

const METHODS: Record<Method, [title: string, help: string]> = {
  fingerprint: ["Fingerprint", "The same but for letter case, accents, punctuation, spaces and the order of words."],
  spelling: ["Spelling", "The same but for wrong, missing or swapped letters, at most one in four."],
  sound: ["Sound", "Pronounced alike in English, as Smith and Smyth are."],
};
const EDITS = [1, 2, 3, 4];
// Among more values than this, many are similar by chance, so the safest method comes first.
const FEW_VALUES = 2000;

interface GroupProps {
  members: GroupMember[];
  name: string;
  skipped: Set<string>;
  onName(name: string): void;
  onTick(texts: string[], on: boolean): void;
}

function Group({ members, name, skipped, onName, onTick }: GroupProps) {
  const texts = members.map(({ text }) => text);
  const first = labelOf(texts[0] as string);
  const isTicked = texts.some((text) => !skipped.has(text));
  return (
    <li data-skipped={!isTicked}>
      <input
        type="checkbox"
        aria-label={`Merge the group of ${first}`}
        checked={isTicked}
        onChange={() => onTick(texts, !isTicked)}
      />
      <div className="choices">
        {members.map(({ text, rows }) => (
          <label key={text} className="check">
            <input
              type="checkbox"
              aria-label={labelOf(text)}
              checked={!skipped.has(text)}
              onChange={({ target }) => onTick([text], target.checked)}
            />
            <ValueText value={text} />
            <small>{rows.toLocaleString("en")}</small>
          </label>
        ))}
      </div>
      <input
        aria-label={`New value for the group of ${first}`}
        value={name}
        required
        disabled={!isTicked}
        spellCheck={false}
        onChange={({ target }) => onName(target.value)}
      />
    </li>
  );
}

interface Props {
  source: Source;
  column: string;
  distinct: number;
  replaced: Map<Value, Value>;
  onMerge(replaced: Map<Value, Value>): void;
}

export function Groups({ source, column, distinct, replaced, onMerge }: Props) {
  const [method, setMethod] = useState<Method>(distinct > FEW_VALUES ? "fingerprint" : "spelling");
  const [edits, setEdits] = useState(2);
  const [skipped, setSkipped] = useState(new Set<string>());
  const [names, setNames] = useState(new Map<string, string>());
  const { value, failure, isCurrent } = useAnswer("group_values", [method, edits], () => ({
    ...requestFor(source),
    column,
    method,
    max_edits: edits,
    replaced: [...replaced.keys()].filter((old) => old !== null),
  }));

  const groups = (value?.groups ?? []).map((members) => {
    const key = members[0]?.text as string;
    const ticked = members.map(({ text }) => text).filter((text) => !skipped.has(text));
    return { key, members, ticked, name: names.get(key) ?? ticked[0] ?? key };
  });
  const changes = new Map<Value, Value>(
    groups.flatMap(({ ticked, name }) => ticked.filter((text) => text !== name).map((text) => [text, name] as const)),
  );
  const all = groups.flatMap(({ members }) => members.map(({ text }) => text));
  function tick(texts: string[], on: boolean) {
    const changed = new Set(texts);
    setSkipped(new Set(on ? [...skipped].filter((text) => !changed.has(text)) : [...skipped, ...texts]));
  }
  function merge(event: FormEvent) {
    event.preventDefault();
    onMerge(changes);
    closeDialog();
  }

  const more =
    value && value.total > groups.length
      ? ` Merge these to see the other ${(value.total - groups.length).toLocaleString("en")}.`
      : "";
  const tooLong = value?.too_long ? ` ${pluralize(value.too_long, "value")} of over 100 characters not compared.` : "";
  return (
    <form className="stack value-groups" aria-busy={!isCurrent} onSubmit={merge}>
      <div className="choices">
        <Tabs
          label="Method"
          names={Object.keys(METHODS) as Method[]}
          current={method}
          onChange={(name) => setMethod(name)}
          title={(name) => METHODS[name][0]}
        />
        {method === "spelling" && (
          <select
            aria-label="Letters that may differ"
            value={edits}
            onChange={({ target }) => setEdits(Number(target.value))}
          >
            {EDITS.map((count) => (
              <option key={count} value={count}>
                Up to {pluralize(count, "letter")}
              </option>
            ))}
          </select>
        )}
        <p className="help">{METHODS[method][1]}</p>
      </div>
      {isCurrent && failure && <Message level="error" text={failure.message} />}
      {groups.length > 0 && (
        <ul className="scrolling" aria-label="Groups" inert={!isCurrent}>
          {groups.map(({ key, members, name }) => (
            <Group
              key={key}
              members={members}
              name={name}
              skipped={skipped}
              onName={(typed) => setNames(new Map(names).set(key, typed))}
              onTick={tick}
            />
          ))}
        </ul>
      )}
      <footer>
        <p className="help spacer" role="status">
          {!isCurrent
            ? "Comparing the values…"
            : value &&
              `${value.total ? pluralize(value.total, "group") : "No similar values by this method"}.${more}${tooLong}`}
        </p>
        {groups.length > 1 && (
          <button type="button" className="quiet" onClick={() => tick(all, changes.size === 0)}>
            {changes.size === 0 ? "Tick all" : "Untick all"}
          </button>
        )}
        <button type="button" onClick={closeDialog}>
          Cancel
        </button>
        <button type="submit" className="primary" disabled={!isCurrent || changes.size === 0}>
          Merge {pluralize(changes.size, "value")}
        </button>
      </footer>
    </form>
  );
}
