/** A column's heading. A click sorts the view, and the menu adds a step to the flow. */

import {
  ArrowDown,
  ArrowDownWideNarrow,
  ArrowUp,
  ArrowUpNarrowWide,
  ChartColumn,
  ChevronDown,
  Funnel,
  Pencil,
  Shapes,
  Sigma,
  Trash2,
} from "lucide-react";
import { escapeParameters } from "../flow/document";
import { type Limits, mayAdd, useLimits } from "../flow/limits";
import { createNode } from "../flow/store";
import { COLUMN_TYPES } from "../generated/declarations";
import type { ColumnInfo, FlowNode, View } from "../generated/types";
import { ask } from "../ui/Dialog";
import { Menu, type MenuItem } from "../ui/Menu";
import type { Source } from "./usePreview";

interface Props {
  source: Source;
  column: ColumnInfo;
  columns: ColumnInfo[];
  /** The value of the selected cell, if it is in this column. */
  value: string | null | undefined;
  view: View;
  onSort(view: View): void;
}

function steps({ source, column, columns, value }: Props, limits: Limits): Array<MenuItem | "line"> {
  const [{ type, numeric }, name] = [column, escapeParameters(column.name)];
  const add = (kind: string, settings: FlowNode["settings"]) =>
    createNode(kind, { settings, after: { node: source.node, output: source.output } });
  const filter = (condition: object) => add("filter", { conditions: [{ column: name, ...condition }] });
  const sort = (order: string) => add("sort", { by: [{ column: name, order }], nulls_last: true });
  // The columns before it are listed too, or it would move to the front.
  const before = columns.slice(0, columns.indexOf(column)).map((other) => ({ name: escapeParameters(other.name) }));
  const change = (part: object) => add("select", { columns: [...before, { name, ...part }] });
  const askName = () =>
    ask({
      title: `Rename "${column.name}"`,
      field: { label: "New name", value: name },
      button: "Rename",
      act: (rename) => change({ rename }),
    });
  const marked =
    typeof value === "string" && value.length < 2000
      ? [
          {
            label: `Keep only "${value.slice(0, 24)}"`,
            icon: Funnel,
            act: () => filter({ value: escapeParameters(value) }),
          },
        ]
      : [];
  const hasScale = numeric || type.startsWith("Date");
  const offered = (kind: string, ...items: MenuItem[]) => (mayAdd(kind, limits) ? items : []);
  const groups = [
    [
      ...offered("filter", ...marked, {
        label: "Filter…",
        icon: Funnel,
        act: () => filter({ operator: "is_not_null" }),
      }),
      ...offered(
        "sort",
        { label: "Sort ascending", icon: ArrowUpNarrowWide, act: () => sort("asc") },
        { label: "Sort descending", icon: ArrowDownWideNarrow, act: () => sort("desc") },
      ),
    ],
    offered(
      "select",
      { label: "Rename…", icon: Pencil, act: askName },
      {
        label: "Change type",
        icon: Shapes,
        act: COLUMN_TYPES.map((label) => ({ label, act: () => change({ type: label }) })),
      },
      { label: "Drop column", icon: Trash2, act: () => change({ keep: false }) },
    ),
    [
      ...offered("group_by", {
        label: "Group by it",
        icon: Sigma,
        act: () => add("group_by", { keys: [name], aggregations: [{ function: "len" }] }),
      }),
      ...offered("explore", {
        label: "Chart it",
        icon: ChartColumn,
        act: () => add("explore", { charts: [{ kind: hasScale ? "histogram" : "bar", x: name }] }),
      }),
    ],
  ];
  return groups.flatMap((items) => (items.length > 0 ? ["line" as const, ...items] : [])).slice(1);
}

export function Heading(props: Props) {
  const { source, column, view, onSort } = props;
  const isSorted = view.sort === column.name;
  const next =
    isSorted && view.descending ? { sort: null, descending: false } : { sort: column.name, descending: isSorted };
  const items = steps(props, useLimits());
  const Arrow = view.descending ? ArrowDown : ArrowUp;
  return (
    <>
      <button
        type="button"
        className="column-name"
        title={`${column.name}. Click to sort this view.`}
        onClick={() => onSort(next)}
      >
        <span className="two-lines">
          <strong>{column.name}</strong>
          <small>{column.type}</small>
        </span>
        {isSorted && <Arrow size={13} role="img" aria-label={view.descending ? "descending" : "ascending"} />}
      </button>
      {!source.flow && items.length > 0 && (
        <Menu items={items}>
          <button
            type="button"
            className="icon-button"
            aria-label={`Steps for ${column.name}`}
            title="Filter, sort, rename and more"
          >
            <ChevronDown size={14} />
          </button>
        </Menu>
      )}
    </>
  );
}
