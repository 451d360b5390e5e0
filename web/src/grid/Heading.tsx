/** A column's heading. It selects the column, sorts the view, opens the menu of actions, and can be dragged. */

import { ArrowDown, ArrowUp, ChevronDown, ChevronsUpDown } from "lucide-react";
import { type DragEvent, type KeyboardEvent, type MouseEvent, useState } from "react";
import type { ColumnInfo, View } from "../generated/types";
import { ColumnType } from "../ui/ColumnType";
import { type Items, Menu, type Point } from "../ui/Menu";
import type { ColumnMark } from "./Grid";
import { isMenuKey, pointBelow } from "./selection";

const DRAGGED = "application/x-lite-column";

interface Props {
  column: ColumnInfo;
  mark: ColumnMark | undefined;
  view: View;
  onSort(view: View): void;
  /** False where the table can only be looked at. */
  hasSteps: boolean;
  /** Null while a step is previewed. */
  menu: (() => Items) | null;
  onMenu(at: Point): void;
  /** `offset` says which column is meant: this one, or a neighbour. */
  onSelect(event: MouseEvent | KeyboardEvent, offset: number): void;
  onRename(): void;
  /** Null if columns cannot be moved. */
  onDrop: ((dragged: string, isAfter: boolean) => void) | null;
}

function SortButton({ column: { name }, view, onSort }: Props) {
  const isSorted = view.sort === name;
  const next = isSorted && view.descending ? { sort: null, descending: false } : { sort: name, descending: isSorted };
  const Icon = !isSorted ? ChevronsUpDown : view.descending ? ArrowDown : ArrowUp;
  return (
    <button
      type="button"
      className="icon-button sort-view"
      data-sorted={isSorted}
      aria-label={`Sort the view by ${name}${isSorted ? `, now ${view.descending ? "descending" : "ascending"}` : ""}`}
      title="Sort this view. It adds no step."
      onClick={() => onSort(next)}
    >
      <Icon size={13} />
    </button>
  );
}

export function Heading(props: Props) {
  const { column, mark, hasSteps, menu, onMenu, onSelect, onRename, onDrop } = props;
  const [dropSide, setDropSide] = useState<"before" | "after">();

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const offset = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const cell = event.currentTarget.closest("th");
    if (offset) {
      const neighbour = offset < 0 ? cell?.previousElementSibling : cell?.nextElementSibling;
      neighbour?.querySelector<HTMLElement>(".column-name")?.focus();
      // With Ctrl only the focus moves, so that Ctrl+Space can add a column further on.
      if (!event.ctrlKey && !event.metaKey) onSelect(event, offset);
    } else if (event.key === " ") onSelect(event, 0);
    else if (isMenuKey(event)) onMenu(pointBelow(event.currentTarget));
    else return;
    event.preventDefault();
  }

  function sideOf({ currentTarget, clientX }: DragEvent) {
    const { left, width } = currentTarget.getBoundingClientRect();
    return clientX < left + width / 2 ? "before" : "after";
  }
  const takes = ({ dataTransfer }: DragEvent) => onDrop && dataTransfer.types.includes(DRAGGED);

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keyboard has the menu, whose Move does what a drag does
    <div
      className="column-heading"
      data-drop={dropSide}
      draggable={onDrop !== null}
      onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED, column.name)}
      onDragOver={(event) => takes(event) && [event.preventDefault(), setDropSide(sideOf(event))]}
      onDragLeave={() => setDropSide(undefined)}
      onDrop={(event) => {
        setDropSide(undefined);
        if (takes(event)) onDrop?.(event.dataTransfer.getData(DRAGGED), sideOf(event) === "after");
      }}
      onContextMenu={(event) => [event.preventDefault(), onMenu({ x: event.clientX, y: event.clientY })]}
    >
      <button
        type="button"
        className="column-name"
        title={column.name}
        aria-pressed={mark === "selected"}
        onClick={(event) => onSelect(event, 0)}
        onDoubleClick={onRename}
        onKeyDown={onKeyDown}
      >
        <span className="two-lines">
          <strong>{column.name}</strong>
          <small>
            {mark && mark !== "selected" && <b>{mark} </b>}
            <ColumnType type={column.type} />
          </small>
        </span>
      </button>
      <SortButton {...props} />
      {menu && (
        <Menu items={menu} side="right">
          <button
            type="button"
            className="icon-button"
            aria-label={`${hasSteps ? "Steps for" : "More about"} ${column.name}`}
            title={hasSteps ? "Filter, split, rename and more" : undefined}
          >
            <ChevronDown size={14} />
          </button>
        </Menu>
      )}
    </div>
  );
}
