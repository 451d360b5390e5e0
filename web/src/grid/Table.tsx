/** The grid, with what is selected in it, the menu of actions, and the action that is being previewed. */

import { type KeyboardEvent, useCallback, useEffect, useRef, useState } from "react";
import { useColumnTrace, useFoundColumn } from "../flow/columnTrace";
import { useFormats } from "../flow/inspection";
import type { Source } from "../flow/pendingStep";
import type { ColumnInfo, View } from "../generated/types";
import { ColumnType } from "../ui/ColumnType";
import { ContextMenu, type Point } from "../ui/Menu";
import { showBriefly, showError } from "../ui/toasts";
import { ActionPanel } from "./actions/ActionPanel";
import { moveBefore, REMOVE_COLUMNS, RENAME } from "./actions/columnActions";
import { menuFor } from "./actions/menu";
import type { Target } from "./actions/types";
import { type ActionState, useLastAction } from "./actions/useAction";
import { copyCells } from "./copyCells";
import { type ColumnMark, Grid } from "./Grid";
import { Heading } from "./Heading";
import { areaOf, type CellRange, columnsAfterClick, containsCell } from "./selection";
import { TouchTools } from "./TouchTools";
import { type Cell, type Result, textAt } from "./usePreview";

/** The exact value of the selected cell, which the grid may have rounded or truncated. */
function SelectedValue({ result, selection: { corner } }: { result: Result; selection: CellRange }) {
  const [text, column] = [textAt(result, corner), result.columns[corner.column]];
  return (
    <div className="marked-value" role="status">
      <span>
        {column?.name}, row {(corner.row + 1).toLocaleString("en")}
      </span>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long value scrolls */}
      <p tabIndex={0}>{text === null ? <i>null</i> : text === "" ? <i>empty text</i> : text}</p>
    </div>
  );
}

/** The exact type, for those who cannot hover over the heading. */
function SelectedColumn({ column: { name, type } }: { column: ColumnInfo }) {
  return (
    <div className="marked-value" role="status">
      <span>{name}</span>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long type scrolls */}
      <p tabIndex={0}>
        <ColumnType type={type} isExact />
      </p>
    </div>
  );
}

/** The position of the first new column, or else of the named one. */
function firstOf(shown: ColumnInfo[], earlier: ColumnInfo[], otherwise: string | undefined): number {
  const old = new Set(earlier.map(({ name }) => name));
  const firstNew = shown.findIndex(({ name }) => !old.has(name));
  return firstNew >= 0 ? firstNew : shown.findIndex(({ name }) => name === otherwise);
}

interface Props {
  source: Source;
  view: View;
  given: ColumnInfo[];
  /** The table without the pending step. */
  before: Result;
  action: ActionState;
  showCells(rows: number[], columns: number[]): void;
  onSort(view: View): void;
}

export function Table({ source, view, given, before, action, showCells: showCellsBefore, onSort }: Props) {
  const grid = useRef<HTMLDivElement>(null);
  const [chosenCells, setCells] = useState<CellRange | null>(null);
  const [chosenColumns, setColumns] = useState<string[]>([]);
  const [menuAt, setMenuAt] = useState<Point | null>(null);
  const [wantsMore, setWantsMore] = useState(false);
  const { preview, effect, step } = action;
  const result = preview.result ?? before;
  const formats = useFormats(source);
  const names = result.columns.map(({ name }) => name);
  const positions = new Map(names.map((name, index) => [name, index]));
  const fits = ({ row, column }: Cell) => row < result.height && column < names.length;
  const cells = chosenCells && fits(chosenCells.anchor) && fits(chosenCells.corner) ? chosenCells : null;
  const area = cells && areaOf(cells);
  const selected = chosenColumns.filter((name) => positions.has(name));
  const inCells = area ? names.slice(area.first_column, area.first_column + area.width) : [];
  const pointedAt = selected.length > 0 ? selected : inCells;
  const onlyColumn = selected.length === 1 ? result.columns[positions.get(selected[0] as string) as number] : undefined;

  const hasStep = step !== null;
  if (wantsMore && (hasStep || pointedAt.length === 0)) setWantsMore(false);
  // biome-ignore lint/correctness/useExhaustiveDependencies: other rows come to stand where the selected ones did
  useEffect(() => setCells(null), [view, hasStep]);
  useColumnTrace(source.flow || hasStep ? null : source, selected.length === 1 ? (selected[0] as string) : null);
  // A new step has a new table, in which the user goes on where they were.
  const lastAction = useLastAction();
  useEffect(() => {
    if (source.flow || lastAction?.node !== source.node) return;
    useLastAction.setState(null, true);
    setColumns(lastAction.columns);
    setCells(null);
    grid.current?.focus();
  }, [lastAction, source.flow, source.node]);
  const found = useFoundColumn();
  const [revealed, setRevealed] = useState<string>();
  useEffect(() => {
    if (source.flow || found?.node !== source.node) return;
    useFoundColumn.setState(null, true);
    setColumns([found.column]);
    setRevealed(found.column);
  }, [found, source.flow, source.node]);

  function targetOf(columns: string[]): Target {
    const first = columns[0] ?? "";
    const example = textAt(result, { row: cells?.corner.row ?? 0, column: positions.get(first) ?? 0 });
    const picked = area?.width === 1 && columns.length === 1 && inCells[0] === columns[0];
    return {
      columns: columns.map((name) => result.columns[positions.get(name) as number] as ColumnInfo),
      all: result.columns,
      rows: area && columns.some((name) => inCells.includes(name)) ? { view, ...area } : undefined,
      value: picked && cells ? textAt(result, cells.corner) : undefined,
      display: action.hasSteps ? { node: source.node, format: formats.get(first), example } : undefined,
    };
  }
  const itemsFor = (columns: string[]) => menuFor(targetOf(columns), action);
  const withSelection = (name: string) => (pointedAt.includes(name) ? pointedAt : [name]);

  function openCellMenu(at: Point, cell: Cell | null) {
    if (hasStep) return;
    if (cell && !(cells && containsCell(cells, cell))) setCells({ anchor: cell, corner: cell });
    if (cell && !selected.includes(names[cell.column] as string)) setColumns([]);
    setMenuAt(at);
  }

  function selectColumns(columns: string[]) {
    setColumns(columns);
    setCells(null);
    action.follow(columns);
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const { key, ctrlKey, metaKey, defaultPrevented } = event;
    const isInGrid = grid.current?.contains(event.target as Node);
    if (defaultPrevented) return;
    if (key === "Escape" && action.opened) closeAction();
    else if (!isInGrid) return;
    // The cells in view are not yet the flow's, and the page would copy the selected step in their place.
    else if (hasStep && key.toLowerCase() === "c" && (ctrlKey || metaKey)) showBriefly("Apply the step first.");
    else if (hasStep) return;
    else if (key === "Escape" && selected.length > 0) setColumns([]);
    else if (key === " " && (ctrlKey || metaKey) && cells) selectColumns(inCells);
    else if (key === "Delete" && selected.length > 0) void action.start(REMOVE_COLUMNS, targetOf(selected));
    else if (key === "F2" && pointedAt.length > 0) void action.start(RENAME, targetOf(pointedAt));
    else if (key.toLowerCase() === "a" && (ctrlKey || metaKey)) selectColumns(names);
    else if (key.toLowerCase() === "c" && (ctrlKey || metaKey)) copySelection().catch(showError);
    else return;
    event.preventDefault();
  }

  async function copySelection() {
    if (selected.length > 0) {
      const places = selected.map((name) => positions.get(name) as number);
      const [left, right] = [Math.min(...places), Math.max(...places)];
      if (right - left >= places.length) return showBriefly("Only columns that stand side by side can be copied.");
      const whole = {
        anchor: { row: 0, column: left },
        corner: { row: Math.max(0, result.height - 1), column: right },
      };
      await copyCells(source, view, whole, true);
    } else if (cells) {
      const isAll = cells.anchor.row === result.height - 1 && cells.corner.row === 0 && result.height > 1;
      await copyCells(source, view, cells, isAll);
    }
  }

  function closeAction() {
    action.close();
    grid.current?.focus();
  }

  function markOf({ name }: ColumnInfo): ColumnMark | undefined {
    if (!preview.result) return selected.includes(name) ? "selected" : undefined;
    return effect?.added.includes(name) ? "new" : effect?.changed.includes(name) ? "changed" : undefined;
  }

  // Cells can be compared only while both tables have the same rows in the same places.
  const isAligned = result.height === before.height && !view.search && !effect?.changed.includes(view.sort ?? "");
  const comparesCells = isAligned && Boolean(effect?.changed.length);
  function differs({ row, column }: Cell): boolean {
    const old = textAt(before, { row, column: before.columns.findIndex(({ name }) => name === names[column]) });
    return isAligned && old !== undefined && old !== textAt(result, { row, column });
  }
  const [isPreviewed, showCellsAfter, lastBefore] = [result !== before, preview.showCells, before.columns.length - 1];
  const showCells = useCallback(
    (rows: number[], columns: number[]) => {
      if (isPreviewed) showCellsAfter(rows, columns);
      const within = columns.map((column) => Math.min(column, lastBefore));
      if (!isPreviewed || comparesCells) showCellsBefore(rows, within);
    },
    [isPreviewed, comparesCells, lastBefore, showCellsAfter, showCellsBefore],
  );

  const items = menuAt && pointedAt.length > 0 ? itemsFor(pointedAt) : [];
  const mayChange = !hasStep && action.mayAdd("select");
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it handles the keys of the controls within it
    <div className="table-area" onKeyDown={onKeyDown}>
      <Grid
        ref={grid}
        result={result}
        formats={formats}
        selection={cells}
        leading={firstOf(before.columns, given, selected[0])}
        watched={firstOf(result.columns, before.columns, action.opened?.columns[0] ?? revealed)}
        showCells={showCells}
        markOf={markOf}
        differs={differs}
        onSelect={(range) => [
          setCells(wantsMore && cells ? { ...range, anchor: cells.anchor } : range),
          setColumns([]),
        ]}
        onMenu={openCellMenu}
        heading={(column, index) => (
          <Heading
            column={column}
            mark={markOf(column)}
            view={view}
            onSort={onSort}
            hasSteps={action.hasSteps}
            menu={hasStep ? null : () => itemsFor(withSelection(column.name))}
            onMenu={(at) => {
              if (hasStep) return;
              if (!pointedAt.includes(column.name)) selectColumns([column.name]);
              setMenuAt(at);
            }}
            onSelect={(event, offset) => {
              const [name, from] = [
                names[index + offset],
                selected.includes(column.name) || !offset ? selected : [column.name],
              ];
              const keys = wantsMore ? { ctrlKey: true, metaKey: false, shiftKey: false } : event;
              if (name !== undefined && !hasStep) selectColumns(columnsAfterClick(from, name, names, keys));
            }}
            onRename={() => mayChange && action.start(RENAME, targetOf([column.name]))}
            onDrop={
              mayChange
                ? (dragged, isAfter) => {
                    const moved = targetOf(selected.includes(dragged) ? selected : [dragged]);
                    const move = positions.has(dragged) && moveBefore(index + Number(isAfter), moved, "Move");
                    if (move) void action.start({ ...move, appliesAtOnce: true }, moved);
                  }
                : null
            }
          />
        )}
      />
      {cells && <SelectedValue result={result} selection={cells} />}
      {onlyColumn && !cells && <SelectedColumn column={onlyColumn} />}
      {pointedAt.length > 0 && !hasStep && (
        <TouchTools
          isExtending={wantsMore}
          onExtend={setWantsMore}
          items={() => itemsFor(pointedAt)}
          onCopy={copySelection}
        />
      )}
      {action.opened && (
        <ActionPanel key={action.opened.key} source={source} before={before} action={action} onClose={closeAction} />
      )}
      {menuAt && items.length > 0 && (
        <ContextMenu key={`${menuAt.x} ${menuAt.y}`} items={items} at={menuAt} onClose={() => setMenuAt(null)} />
      )}
    </div>
  );
}
