/** Chooses columns by ticking them. They are kept in the order of the ticks, which can be changed. */

import { ArrowDown, ArrowUp } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type UIEvent, useState } from "react";
import type { ColumnInfo } from "../generated/types";
import { ColumnType } from "../ui/ColumnType";
import { IconButton } from "../ui/IconButton";
import { ColumnTools, ShowMore, useColumnSearch } from "./ColumnTools";

interface Props {
  label: string;
  columns: ColumnInfo[];
  value: string[];
  onChange(names: string[]): void;
}

/** The list is one tab stop, and the arrow keys reach the other columns. */
function moveFocus(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const boxes = [...event.currentTarget.querySelectorAll("input")];
  const at = boxes.indexOf(event.target as HTMLInputElement);
  if (!step || at < 0) return;
  boxes[at + step]?.focus();
  event.preventDefault();
}

export function ColumnTicks({ label, columns, value, onChange }: Props) {
  const [wantsOrder, setWantsOrder] = useState(false);
  const [lastClicked, setLastClicked] = useState<string>();
  const showsOrder = wantsOrder && value.length > 0;
  const types = new Map(columns.map(({ name, type }) => [name, type]));
  const places = new Map(value.map((name, index) => [name, index]));
  const all = showsOrder ? places.keys() : [...[...places.keys()].filter((name) => !types.has(name)), ...types.keys()];
  const search = useColumnSearch([...all], (name) => name);
  const found = new Set(search.matches);

  function tick(names: string[], isTicked: boolean) {
    const changed = new Set(names);
    onChange(isTicked ? [...new Set([...value, ...names])] : value.filter((name) => !changed.has(name)));
  }
  function onBox(name: string, { shiftKey }: Pick<MouseEvent, "shiftKey">) {
    const [from, to] = [lastClicked ?? name, name].map((each) => search.matches.indexOf(each)) as [number, number];
    const range = shiftKey && from >= 0 ? search.matches.slice(Math.min(from, to), Math.max(from, to) + 1) : [name];
    tick(range, !places.has(name));
    setLastClicked(name);
  }
  const move = (from: number, to: number) => onChange(value.toSpliced(from, 1).toSpliced(to, 0, value[from] as string));
  const onScroll = ({ currentTarget: list }: UIEvent) =>
    list.scrollTop + 2 * list.clientHeight > list.scrollHeight && found.size > search.shown.length && search.showMore();

  if (columns.length === 0 && value.length === 0) return <p className="help">No columns reach this step yet.</p>;
  return (
    <fieldset className="column-ticks" aria-label={label}>
      <ColumnTools
        label={label}
        verb="Tick"
        search={search}
        names={search.matches}
        columns={columns.filter(({ name }) => found.has(name))}
        ticked={new Set(value)}
        onTick={tick}
      />
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only passes the focus between its checkboxes */}
      <div className="scrolling" onKeyDown={moveFocus} onScroll={onScroll}>
        {search.shown.map((name, index) => {
          const [place, type] = [places.get(name), types.get(name)];
          // A parameter is not a column's name until the flow runs.
          const isGone = columns.length > 0 && !types.has(name) && !/(?<!\$)\$\{/.test(name);
          return (
            <div key={name} className="row" data-gone={isGone}>
              <label className="check" title={name}>
                <input
                  type="checkbox"
                  aria-label={name}
                  tabIndex={index === 0 ? 0 : -1}
                  checked={place !== undefined}
                  onChange={({ nativeEvent }) => onBox(name, nativeEvent as PointerEvent)}
                />
                <span>{name}</span>
                <small>{isGone ? "Missing" : type && <ColumnType type={type} />}</small>
              </label>
              {showsOrder && place !== undefined && (
                <>
                  <IconButton
                    icon={ArrowUp}
                    label={`Move ${name} up`}
                    disabled={place === 0}
                    onClick={() => move(place, place - 1)}
                  />
                  <IconButton
                    icon={ArrowDown}
                    label={`Move ${name} down`}
                    disabled={place === value.length - 1}
                    onClick={() => move(place, place + 1)}
                  />
                </>
              )}
            </div>
          );
        })}
        <ShowMore search={search} />
      </div>
      <div className="row">
        <span className="help spacer" title={value.slice(0, 50).join(", ")}>
          {value.length > 0
            ? `${value.length.toLocaleString("en")} ticked: ${value.slice(0, 20).join(", ")}`
            : "None ticked"}
        </span>
        {(value.length > 1 || showsOrder) && (
          <button type="button" className="quiet" onClick={() => setWantsOrder(!showsOrder)}>
            {showsOrder ? "All columns" : "Reorder"}
          </button>
        )}
      </div>
    </fieldset>
  );
}
