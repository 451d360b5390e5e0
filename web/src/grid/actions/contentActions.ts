/** The actions that change what columns hold, or make new columns from it. They depend on the columns' types. */
import {
  ArrowDownToLine,
  Braces,
  BrushCleaning,
  CalendarDays,
  CaseSensitive,
  ChartNoAxesColumn,
  ChartNoAxesGantt,
  DecimalsArrowLeft,
  Merge,
  Replace,
  Split,
  SquareFunction,
  TextSelect,
  WandSparkles,
} from "lucide-react";
import { specOf } from "../../flow/document";
import type { FieldSpec } from "../../generated/types";
import { lazyPart } from "../../ui/lazyPart";
import type { Action, Entries, Submenu, Target } from "./types";

const ColumnFromExamples = lazyPart(
  async () => (await import("../../drawers/examples/ColumnFromExamples")).ColumnFromExamples,
);

const CLOCK_PARTS = ["hour", "minute", "second"];

const fieldOf = (fields: FieldSpec[] | undefined, key: string) => fields?.find((field) => field.key === key);
/** The column is already chosen, so the form leaves it out. */
const ownFields = (type: string) =>
  specOf(type)?.fields.flatMap(({ key, advanced }) => (advanced || key === "column" ? [] : [key]));

const clean = (label: string, option: string, title = label): Action => ({
  label,
  title,
  type: "clean",
  name: "clean",
  option,
});

function split(): Submenu {
  const intoColumns = { title: "Split column", type: "split_column", name: "split" } as const;
  const fields = ownFields("split_column");
  return {
    label: "Split",
    icon: Split,
    actions: [
      { ...intoColumns, fields, label: "By a delimiter…", option: "delimiter" },
      { ...intoColumns, fields, label: "By position…", option: "position" },
      { ...intoColumns, fields, label: "Between digits and the rest…", option: "digits" },
      { ...intoColumns, fields, label: "By a regex…", option: "pattern" },
      "line",
      {
        label: "Into rows…",
        title: "Split into rows",
        type: "text_to_rows",
        name: "split_into_rows",
        fields: ownFields("text_to_rows"),
      },
    ],
  };
}

function extract(): Submenu {
  const action = { title: "Extract", type: "extract", name: "extract", fields: ownFields("extract") } as const;
  const parts = fieldOf(specOf("extract")?.fields, "part")?.options ?? [];
  const actions = parts.map(({ value, label }) => ({ ...action, label: `${label}…`, option: value }));
  return { label: "Extract", icon: TextSelect, actions };
}

function dateParts(type: string): Submenu {
  const parts = fieldOf(fieldOf(specOf("date_parts")?.fields, "parts")?.fields, "part")?.options ?? [];
  function fits(part: string): boolean {
    if (type === "Time") return CLOCK_PARTS.includes(part);
    return type !== "Date" || !["date", "time", ...CLOCK_PARTS].includes(part);
  }
  const action = { title: "Date parts", type: "date_parts", name: "date_part" } as const;
  const actions = parts.map(
    ({ value, label }) => fits(value) && { ...action, label, option: value, fields: ["parts"] },
  );
  return { label: "Date parts", icon: CalendarDays, actions };
}

const TEXT: Entries = [
  { label: "Replace text…", icon: Replace, type: "replace_text", name: "replace_text", fields: ["replacements"] },
  {
    label: "Clean",
    icon: BrushCleaning,
    actions: [
      clean("Trim", "trim"),
      clean("Trim, and collapse spaces", "collapse"),
      clean("Make empty text null", "empty_as_null"),
      { ...clean("Remove characters…", "remove"), fields: ["remove"] },
    ],
  },
  {
    label: "Letter case",
    icon: CaseSensitive,
    actions: [clean("UPPER CASE", "upper"), clean("lower case", "lower"), clean("Title Case", "title")],
  },
];

const ROUND: Submenu = {
  label: "Round",
  icon: DecimalsArrowLeft,
  actions: ["To a whole number", "To 1 decimal", "To 2 decimals", "To 3 decimals"].map((label, decimals) => ({
    label,
    title: `Round ${label.toLowerCase()}`,
    type: "formula",
    name: "round",
    option: String(decimals),
  })),
};

function bins(): Submenu {
  const action = { title: "Bins", type: "bins", name: "bins", fields: ownFields("bins") } as const;
  return {
    label: "Bins",
    icon: ChartNoAxesColumn,
    actions: [
      { ...action, label: "Named ranges…", option: "edges" },
      { ...action, label: "Ranges of one width…", option: "width" },
    ],
  };
}

const WINDOW_FUNCTIONS = {
  cum_sum: "Running total…",
  rolling_mean: "Moving average…",
  rank: "Rank…",
  share: "Share of the total…",
  diff: "Difference from the row before…",
  mean: "Average of its group…",
};

const ACROSS_ROWS: Submenu = {
  label: "Across rows",
  icon: ChartNoAxesGantt,
  actions: Object.entries(WINDOW_FUNCTIONS).map(([option, label]) => ({
    label,
    type: "window",
    name: "window",
    option,
    fields: ["functions", "partition_by", "order_by"],
  })),
};

const FILL: Submenu = {
  label: "Fill nulls",
  icon: ArrowDownToLine,
  actions: [
    clean("Down", "forward", "Fill down"),
    clean("Up", "backward", "Fill up"),
    { label: "With a value…", title: "Fill nulls", type: "clean", name: "fill_with_value", fields: ["value"] },
  ],
};

export function contentActions({ columns }: Target): Entries {
  const are = (type: RegExp) => columns.every((column) => type.test(column.type));
  const only = columns.length === 1 ? columns[0] : undefined;
  const nested = /^(List|Array|Struct|Map)/;
  // A whole number is often a code, such as 202612, whose digits mean something.
  const hasCharacters = only !== undefined && are(/^(String|U?Int)/);
  return [
    hasCharacters && split(),
    hasCharacters && extract(),
    !only &&
      !columns.some(({ type }) => nested.test(type)) && {
        label: "Merge columns…",
        icon: Merge,
        type: "merge_columns",
        name: "merge",
        fields: ["separator", "name", "keep"],
      },
    ...(are(/^String/) ? TEXT : []),
    only !== undefined && are(/^(Date|Time)/) && dateParts(only.type),
    are(/^(Float|Decimal)/) && ROUND,
    only?.numeric === true && bins(),
    only?.numeric === true && ACROSS_ROWS,
    are(nested) && { label: "Unnest", icon: Braces, type: "unnest", name: "unnest" },
    FILL,
    !are(nested) && { label: "Column from examples…", icon: WandSparkles, type: "formula", Panel: ColumnFromExamples },
    { label: "Column from a formula…", icon: SquareFunction, type: "formula", name: "formula", fields: ["formulas"] },
  ];
}
