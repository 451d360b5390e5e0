/** A column's values, each with a checkbox. */
import { useState } from "react";
import { engine } from "../engine/engine";
import { showError } from "../ui/toasts";
import { pluralize } from "../ui/words";
import { labelOf, type Value } from "./steps";
import { ValueList, type Values, ValueText } from "./ValueList";

// The step lists each one.
const MAX_TICKED_AT_ONCE = 1000;

interface Props {
  values: Values;
  ticked: Value[];
  onChange(ticked: Value[]): void;
}

export function ValueTicks({ values, ticked, onChange }: Props) {
  const { value: counts, query, request } = values;
  const [lastClicked, setLastClicked] = useState<Value>();
  const listed = counts?.values.filter(({ is_cut }) => !is_cut).map(({ text }) => text) ?? [];
  const [isListed, isTicked] = [new Set(listed), new Set(ticked)];
  const areAllTicked = listed.length > 0 && listed.every((value) => isTicked.has(value));
  const isComplete = counts?.values.length === counts?.distinct;

  function tick(changed: Value[], on: boolean) {
    const isChanged = new Set(changed);
    onChange(on ? [...new Set([...ticked, ...changed])] : ticked.filter((value) => !isChanged.has(value)));
  }
  function onBox(value: Value, extendsRange: boolean) {
    const [from, to] = [listed.indexOf(lastClicked as Value), listed.indexOf(value)];
    const range = extendsRange && from >= 0 ? listed.slice(Math.min(from, to), Math.max(from, to) + 1) : [value];
    tick(range, !isTicked.has(value));
    setLastClicked(value);
  }
  async function tickAll() {
    const { value } = await engine.call("values", { ...request(), limit: MAX_TICKED_AT_ONCE });
    tick(
      value.values.filter(({ is_cut }) => !is_cut).map(({ text }) => text),
      !areAllTicked,
    );
  }

  const isTooMany = (counts?.matching ?? 0) > MAX_TICKED_AT_ONCE;
  return (
    <ValueList
      values={values}
      tools={
        <input
          type="checkbox"
          aria-label={query.search ? "Tick the values found" : "Tick all values"}
          title={isTooMany ? `At most ${pluralize(MAX_TICKED_AT_ONCE, "value")} can be ticked at once` : "Tick all"}
          disabled={isTooMany || listed.length === 0}
          checked={areAllTicked}
          onChange={() => tickAll().catch(showError)}
        />
      }
      row={({ text, is_cut }, content, tabIndex) => (
        <label title={is_cut ? "This value is too long to tick" : undefined}>
          <input
            type="checkbox"
            aria-label={labelOf(text)}
            tabIndex={tabIndex}
            disabled={is_cut}
            checked={!is_cut && isTicked.has(text)}
            onChange={({ nativeEvent }) => onBox(text, (nativeEvent as MouseEvent).shiftKey)}
          />
          {content}
        </label>
      )}
    >
      {/* A tick must stay in reach when its value is far down the list, or not in this file. */}
      {counts &&
        !query.search &&
        ticked
          .filter((value) => !isListed.has(value))
          .map((value) => (
            <li key={JSON.stringify(value)}>
              <label>
                <input type="checkbox" aria-label={labelOf(value)} checked onChange={() => tick([value], false)} />
                <span className="value-count">
                  <ValueText value={value} />
                  {isComplete && <small>not listed</small>}
                </span>
              </label>
            </li>
          ))}
    </ValueList>
  );
}
