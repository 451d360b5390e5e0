import assert from "node:assert/strict";
import { test } from "node:test";
import { PHRASES } from "../src/canvas/search/phrases";
import { searchSteps } from "../src/canvas/search/steps";
import { NODE_SPECS } from "../src/generated/declarations";
import type { FieldSpec } from "../src/generated/types";

const SPECS = NODE_SPECS.filter((spec) => spec.in_palette);
const first = (search: string) => searchSteps(search, SPECS)[0];

/** What people type, by the step that must come first. Many are in no table, or are misspelled or unfinished. */
const SEARCHES = {
  read: "import; open a csv file; excel; get data; skip rows; load json",
  filter: "fil; filtr; where; remove rows; keep rows; exclude; drop nulls; delete rows with nulls; filter by date",
  select: "rename; remove column; delete columns; change type; change data types; reorder; cast; convert to number",
  formula: "form; calculated field; add a column; if; case when; conditional column; days between; round; iferror",
  sort: "order by; sorting; sort descending; alphabetical",
  unique: "duplicates; dedupe; distinct; remove duplicate customers; drop_duplicates",
  clean: "fill down; filldown; trim; uppercase; lower case; proper; replace nulls; fillna; blank rows; whitespace",
  check: "validate; find duplicates; data quality",
  record_id: "row number; index; add index column",
  sample: "limit; head; random",
  window: "running total; cumulative; moving average; rank; lag; previous row; percent of total; LOD",
  group_by: "groupby; sum; total; average; count; aggregate; summarise; sumif; median; percentile; agregate",
  pivot: "crosstab; pivot table; rows to columns; long to wide",
  unpivot: "melt; columns to rows; wide to long; unpivot other columns",
  join: "vlookup; lookup; merge tables; merge queries; left join; anti join; asof; nearest; range join",
  union: "append; stack; union all; append queries",
  fuzzy_match: "fuzzy; similar names",
  split_column: "split; text to columns; delimiter; split by comma",
  text_to_rows: "split into rows",
  extract: "substring; left; regex; text before; extract numbers",
  replace_text: "replace; find and replace; substitute",
  replace_values: "recode; replace values; map values; group and replace",
  formula_columns: "multi-field formula; apply to all columns",
  merge_columns: "merge; concatenate; combine columns; textjoin",
  date_parts: "date; month; year; day of week; week number",
  detect_types: "parse date; convert to date; to_datetime",
  bins: "bucket; binning; age groups",
  top_rows: "top 10; top n; latest",
  use_row_as_headers: "header; headers; promote headers; first row as header",
  transpose: "transpose; flip; transpoze",
  generate_rows: "calendar; date range; sequence",
  fill_gaps: "missing dates; fill gaps; interpolate",
  compare: "diff; compare; what changed",
  unnest: "flatten; explode; expand",
  write: "save; export; export to excel; output",
  explore: "chart; plot; histogram; visualize",
  sql: "sql; query",
};

test("ordinary terms find their step first", () => {
  const misses = Object.entries(SEARCHES).flatMap(([kind, searches]) =>
    searches
      .split("; ")
      .flatMap((search) => (first(search)?.spec.kind === kind ? [] : `${search}: ${first(search)?.spec.kind}`)),
  );
  assert.deepEqual(misses, []);
});

test("a title finds its own step first, and starts it with nothing chosen", () => {
  for (const spec of SPECS) assert.deepEqual([first(spec.title)?.spec, first(spec.title)?.settings], [spec, undefined]);
});

test("a match says why, and starts with the setting that matched", () => {
  assert.equal(first("ffill")?.reason, "“ffill” in pandas. Starts with Nulls: Get the value above");
  assert.deepEqual(first("rolling maximum")?.settings, { functions: [{ function: "rolling_max" }] });
  assert.deepEqual(first("starts with")?.settings, { conditions: [{ operator: "starts_with" }] });
});

test("nonsense finds nothing", () => {
  for (const search of ["qqzzx", "*(["]) assert.deepEqual(searchSteps(search, SPECS), []);
});

function assertFits(settings: object, fields: FieldSpec[], where: string): void {
  for (const [key, value] of Object.entries(settings)) {
    const field = fields.find((each) => each.key === key);
    assert.ok(field, `${where} has no setting ${key}`);
    for (const item of [value].flat()) {
      if (field.fields.length > 0) assertFits(item, field.fields, where);
      else
        assert.ok(
          field.options.length === 0 || field.options.some((option) => option.value === item),
          `${where}: ${item}`,
        );
    }
  }
}

test("the phrases name only steps, settings and choices that exist", () => {
  for (const [kind, phrases] of Object.entries(PHRASES)) {
    const spec = SPECS.find((each) => each.kind === kind);
    assert.ok(spec, kind);
    for (const { settings = {} } of phrases) assertFits(settings, spec.fields, kind);
  }
});
