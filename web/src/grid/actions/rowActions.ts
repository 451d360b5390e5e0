/** The actions that pick, order or reshape rows. */
import {
  ArrowDownWideNarrow,
  ArrowUpNarrowWide,
  BetweenHorizontalStart,
  ChartColumn,
  Funnel,
  FunnelX,
  ListChecks,
  ListPlus,
  ListX,
  PanelTop,
  Sigma,
  TableColumnsSplit,
  TableRowsSplit,
} from "lucide-react";
import { formatterFor } from "../../values/format";
import { ValuePanel } from "../../values/ValuePanel";
import type { Action, Entries, Target } from "./types";

function described(value: string | null): string {
  if (value === null || value === "") return value === null ? "null" : "empty text";
  const characters = [...value.replaceAll("\n", "↵")];
  return `"${characters.slice(0, 24).join("")}${characters.length > 24 ? "…" : ""}"`;
}

export function cellActions({ columns, rows, value }: Target): Entries {
  if (!rows) return [];
  const picked =
    value !== undefined &&
    (rows.limit > 1 ? "these values" : described(value && formatterFor(columns[0]?.type ?? "")(value)));
  const pick = { type: "filter", name: "pick_values" } as const;
  return [
    picked !== false && { ...pick, label: `Keep only ${picked}`, icon: Funnel, option: "one_of" },
    picked !== false && { ...pick, label: `Exclude ${picked}`, icon: FunnelX, option: "none_of" },
    // The step counts the table's rows, which a sorted or searched view does not show in their places.
    !rows.view.sort &&
      !rows.view.search &&
      rows.limit <= 5 && {
        label: `Use ${rows.limit > 1 ? "these rows" : "this row"} as headers`,
        icon: PanelTop,
        type: "use_row_as_headers",
        name: "use_as_headers",
      },
  ];
}

export function rowActions({ columns }: Target): Entries {
  const these = columns.length > 1 ? "these columns" : "this column";
  const sort = { type: "sort", name: "sort" } as const;
  const unique = { type: "unique", name: "remove_duplicates", title: "Remove duplicates" } as const;
  return [
    columns.length === 1 && { label: "Values…", icon: ListChecks, Panel: ValuePanel },
    { label: "Filter…", icon: Funnel, type: "filter", name: "filter", fields: ["conditions"] },
    { ...sort, label: "Sort ascending", icon: ArrowUpNarrowWide, option: "asc" },
    { ...sort, label: "Sort descending", icon: ArrowDownWideNarrow, option: "desc" },
    {
      label: "Remove rows",
      icon: ListX,
      actions: [
        { ...unique, label: `Duplicates in ${these}`, option: "columns" },
        { ...unique, label: "Duplicates in all columns" },
        { label: `With null in ${these}`, title: "Remove rows with null", type: "filter", name: "filter" },
      ],
    },
  ];
}

function generateRows(columns: Target["columns"]): Action | false {
  const are = (type: RegExp) => columns.every((column) => type.test(column.type));
  const action = { icon: ListPlus, title: "Generate rows", type: "generate_rows", name: "generate_rows" } as const;
  if (columns.length === 1)
    return are(/^U?Int/) && { ...action, label: "Repeat each row this many times…", fields: ["name"] };
  const fields = ["start_column", "end_column", "step", "unit", "name", "include_end"];
  return (
    columns.length === 2 &&
    (are(/^U?Int/) || are(/^Date/)) && { ...action, label: "A row for each value between…", fields }
  );
}

export function shapeActions({ columns, all }: Target): Entries {
  const isOne = columns.length === 1;
  const fields = ["headings", "separator", "part_names", "name_column", "value_column", "drop_nulls", "detect_types"];
  const unpivot = { title: "Unpivot", type: "unpivot", fields };
  return [
    {
      label: "Unpivot",
      icon: TableRowsSplit,
      actions: [
        { ...unpivot, label: isOne ? "This column…" : "These columns…", name: "unpivot" },
        columns.length < all.length && { ...unpivot, label: "The other columns…", name: "unpivot_others" },
      ],
    },
    columns.length <= 2 &&
      all.length > 1 && {
        label: "Pivot…",
        icon: TableColumnsSplit,
        type: "pivot",
        name: "pivot",
        fields: ["values", "functions", "index", "order", "order_by"],
      },
    { label: "Group by…", icon: Sigma, type: "group_by", name: "group_by", fields: ["aggregations"] },
    isOne &&
      /^(Date|U?Int)/.test(columns[0]?.type ?? "") && {
        label: "Fill in missing rows…",
        icon: BetweenHorizontalStart,
        type: "fill_gaps",
        name: "fill_gaps",
        fields: ["step", "unit", "fill", "groups"],
      },
    generateRows(columns),
    {
      label: isOne ? "Chart it" : "Chart them",
      icon: ChartColumn,
      type: "explore",
      name: "chart",
      appliesAtOnce: true,
    },
  ];
}
