/** What people call the things that steps do, in ordinary words and in other tools. Commas separate the phrases. */

export const TOOLS = {
  powerQuery: "Power Query",
  tableau: "Tableau Prep",
  alteryx: "Alteryx",
  excel: "Excel",
  sql: "SQL",
  pandas: "pandas",
};

/** A step that is found by one of these phrases starts with `settings`. */
type Phrases = Partial<Record<"words" | keyof typeof TOOLS, string>> & { settings?: Record<string, unknown> };

const fill = (how: string) => ({ fill: how, trim: false, which: "list" });
const recase = (how: string) => ({ case: how, trim: false, which: "list" });
const condition = (operator: string) => ({ conditions: [{ operator }] });
const aggregate = (name: string) => ({ aggregations: [{ function: name }] });
const overRows = (name: string) => ({ functions: [{ function: name }] });
const datePart = (part: string) => ({ parts: [{ part }] });
const rule = (kind: string) => ({ rules: [{ kind }] });

/** By the kind of step. Of two phrases that match equally well, the earlier is taken. */
export const PHRASES: Record<string, Phrases[]> = {
  read: [
    {
      words:
        "open file, import, load, upload, csv, excel, workbook, sheet, xlsx, json, xml, parquet, folder, zip, all sheets, encoding, fixed width, skip rows",
      powerQuery: "Get Data, From Folder, Combine Files, From Text/CSV, Remove Bottom Rows",
      tableau: "Input, Wildcard Union, Data Interpreter",
      alteryx: "Input Data, Dynamic Input",
      pandas: "read_csv, read_excel, read_json, read_parquet",
    },
  ],
  manual_input: [
    {
      words: "type a table, paste, clipboard, blank table",
      powerQuery: "Enter Data",
      alteryx: "Text Input",
      sql: "VALUES",
      pandas: "DataFrame",
    },
  ],
  list_files: [{ words: "file names, folder contents", alteryx: "Directory" }],
  rest_api_reader: [{ words: "web service, fetch", powerQuery: "From Web" }],
  filter: [
    {
      words: "keep rows, remove rows, delete rows, exclude, subset, condition, search, date filter",
      powerQuery: "Filter Rows, Table.SelectRows",
      tableau: "Keep Only",
      excel: "AutoFilter, Advanced Filter",
      sql: "WHERE, HAVING, QUALIFY",
      pandas: "loc",
    },
    {
      settings: condition("is_not_null"),
      words: "remove nulls, drop nulls, remove missing values, not null",
      powerQuery: "Remove Empty",
      pandas: "dropna, notna",
    },
    { settings: condition("between"), words: "range of values", sql: "BETWEEN" },
    { settings: condition("contains"), words: "contains text", sql: "LIKE", tableau: "Wildcard Match" },
  ],
  select: [
    {
      words:
        "keep columns, remove columns, delete columns, drop columns, hide columns, reorder columns, move column, rename, rename a column, change type, data type, convert type, text to number, convert to number, convert to text, cast",
      powerQuery: "Choose Columns, Remove Other Columns, Table.SelectColumns, Table.TransformColumnTypes",
      tableau: "Remove Field, Rename Field, Change Data Type",
      alteryx: "Auto Field",
      sql: "AS",
      pandas: "astype, to_numeric, reindex",
    },
  ],
  formula: [
    {
      words:
        "add column, new column, calculate, expression, if, if then else, arithmetic, multiply, divide, subtract, percentage, ratio, constant, round, duplicate column, copy column, date difference, days between, age, add days, today, format date, format number, pad, leading zeros, absolute value, remove accents",
      powerQuery: "Custom Column, Conditional Column, Table.AddColumn, try otherwise",
      tableau: "Calculated Field, DATEDIFF, DATEADD, IFNULL",
      excel: "IFS, IFERROR, DATEDIF, TEXT",
      sql: "CASE WHEN, COALESCE, NULLIF",
      pandas: "assign, apply, eval",
    },
  ],
  sort: [
    {
      words: "order rows, arrange, alphabetical, A to Z",
      powerQuery: "Sort Rows",
      excel: "SORTBY",
      sql: "ORDER BY",
      pandas: "sort_values",
    },
    {
      settings: { by: [{ order: "desc" }] },
      words: "sort descending, largest first, Z to A",
      powerQuery: "Reverse Rows",
    },
  ],
  unique: [
    {
      words: "duplicates, remove duplicates, deduplicate, duplicate rows, unique values",
      powerQuery: "Table.Distinct",
      tableau: "Identify Duplicate Rows",
      sql: "DISTINCT",
      pandas: "drop_duplicates",
    },
    { settings: { keep: "last" }, words: "keep the last duplicate" },
  ],
  clean: [
    {
      words: "trim, strip, whitespace, tidy text, remove extra spaces",
      tableau: "Trim Spaces",
      alteryx: "Data Cleansing",
    },
    {
      settings: fill("forward"),
      words: "fill down, forward fill, carry forward, copy down, merged cells",
      powerQuery: "Table.FillDown",
      pandas: "ffill",
    },
    { settings: fill("backward"), words: "fill up, back fill", powerQuery: "Table.FillUp", pandas: "bfill" },
    {
      settings: fill("value"),
      words: "replace nulls, fill nulls, fill blanks, missing values, default value",
      alteryx: "Imputation",
      pandas: "fillna",
    },
    { settings: fill("zero"), words: "nulls to zero", tableau: "ZN" },
    { settings: recase("upper"), words: "upper case, capitals", tableau: "Make Uppercase", excel: "UPPER" },
    { settings: recase("lower"), words: "lower case", tableau: "Make Lowercase", excel: "LOWER" },
    {
      settings: recase("title"),
      words: "title case, proper case, capitalise",
      powerQuery: "Capitalize Each Word",
      excel: "PROPER",
      sql: "INITCAP",
    },
    { settings: { drop_empty_rows: true, trim: false }, words: "remove empty rows", powerQuery: "Remove Blank Rows" },
    { settings: { drop_empty_columns: true, trim: false }, words: "remove empty columns, remove blank columns" },
    {
      settings: { remove: ["punctuation"], which: "list" },
      words: "special characters",
      tableau: "Remove Punctuation",
    },
    { settings: { remove: ["digits"], which: "list" }, tableau: "Remove Numbers" },
    { settings: { remove: ["letters"], which: "list" }, tableau: "Remove Letters" },
  ],
  split_column: [
    {
      words: "split, separate, split names",
      powerQuery: "Split Column by Delimiter",
      tableau: "Custom Split",
      excel: "Text to Columns, TEXTSPLIT",
      sql: "SPLIT_PART",
      pandas: "str.split",
    },
    { settings: { by: "position" }, words: "split by position, split by number of characters" },
    { settings: { by: "digits" }, powerQuery: "By Digit to Non-Digit" },
    { settings: { by: "groups" }, alteryx: "RegEx Parse" },
  ],
  extract: [
    { words: "extract text, part of a text", powerQuery: "Text Before Delimiter", excel: "TEXTBEFORE" },
    { settings: { part: "after" }, powerQuery: "Text After Delimiter", excel: "TEXTAFTER" },
    { settings: { part: "between" }, powerQuery: "Text Between Delimiters" },
    { settings: { part: "first" }, excel: "LEFT" },
    { settings: { part: "last" }, excel: "RIGHT" },
    { settings: { part: "range" }, words: "substring", excel: "MID", sql: "SUBSTR", powerQuery: "Text Range" },
    { settings: { part: "digits" }, words: "extract numbers" },
    { settings: { part: "pattern" }, words: "regex, regular expression", sql: "REGEXP_EXTRACT", pandas: "str.extract" },
    { settings: { part: "length" }, words: "text length", excel: "LEN" },
  ],
  replace_text: [
    {
      words: "replace, find and replace, remove text",
      alteryx: "Find Replace",
      excel: "SUBSTITUTE",
      pandas: "str.replace",
    },
    { settings: { replacements: [{ match: "pattern" }] }, words: "regex replace", sql: "REGEXP_REPLACE" },
  ],
  replace_values: [
    {
      words: "recode, map values, mapping table, fix spelling, group similar values, standardise",
      tableau: "Group Values, Group and Replace",
      powerQuery: "Cluster Values",
      excel: "SWITCH",
      pandas: "map",
    },
  ],
  formula_columns: [
    {
      words: "apply to all columns, same formula for each column",
      powerQuery: "Table.TransformColumns",
      alteryx: "Multi-Field Formula",
      pandas: "applymap",
    },
  ],
  merge_columns: [
    {
      words: "concatenate, combine columns, join text, full name",
      excel: "CONCAT, TEXTJOIN",
      sql: "CONCAT_WS",
      pandas: "str.cat",
    },
  ],
  date_parts: [
    { words: "date, year, extract year", tableau: "DATEPART" },
    { settings: datePart("month"), words: "month, extract month" },
    { settings: datePart("quarter"), words: "quarter" },
    { settings: datePart("week"), words: "week, week number", excel: "WEEKNUM" },
    { settings: datePart("weekday_name"), words: "weekday, day of the week, day name" },
    { settings: datePart("month_start"), words: "truncate date", tableau: "DATETRUNC", sql: "DATE_TRUNC" },
    { settings: datePart("month_end"), excel: "EOMONTH" },
  ],
  detect_types: [
    {
      words: "date, parse date, text to date, convert to date, date format, parse numbers, currency",
      powerQuery: "Detect Data Type, Using Locale",
      tableau: "DATEPARSE",
      alteryx: "DateTime",
      excel: "DATEVALUE",
      sql: "TO_DATE",
      pandas: "to_datetime, strptime",
    },
  ],
  bins: [{ words: "bucket, age groups, ranges, categorise numbers", alteryx: "Multi-Field Binning", pandas: "cut" }],
  top_rows: [
    { words: "top n, top n per group, top 10, latest row, largest rows", excel: "LARGE", pandas: "nlargest, idxmax" },
  ],
  use_row_as_headers: [
    { words: "header, header row, first row as header", powerQuery: "Use First Row as Headers, Promote Headers" },
  ],
  transpose: [{ words: "swap rows and columns, flip", powerQuery: "Table.Transpose" }],
  generate_rows: [
    {
      words: "date range, calendar, number series, repeat rows",
      powerQuery: "List.Dates, List.Numbers",
      tableau: "New Rows",
      excel: "SEQUENCE",
      sql: "GENERATE_SERIES",
      pandas: "date_range",
    },
  ],
  fill_gaps: [
    { words: "missing dates, fill gaps, missing days, scaffold", pandas: "resample, asfreq" },
    { settings: { fill: "interpolate" }, words: "interpolate" },
  ],
  compare: [
    { words: "compare, diff, differences, what changed", alteryx: "Expect Equal", excel: "Spreadsheet Compare" },
  ],
  check: [
    { words: "validate, data quality, find errors", alteryx: "Test", excel: "Data Validation", sql: "CONSTRAINT" },
    {
      settings: { ...rule("unique"), on_failure: "split" },
      words: "find duplicates",
      powerQuery: "Keep Duplicates",
      pandas: "duplicated",
    },
  ],
  record_id: [
    {
      words: "row number, number the rows, counter, serial number, index, add an index column",
      powerQuery: "Index Column",
      sql: "ROW_NUMBER",
      pandas: "reset_index, cumcount",
    },
  ],
  rename: [
    {
      words: "column names, headings",
      alteryx: "Dynamic Rename",
      powerQuery: "Table.TransformColumnNames",
      pandas: "add_prefix",
    },
    { settings: { mode: "suffix" }, pandas: "add_suffix" },
    { settings: { mode: "formula" }, words: "clean column names, lower case column names" },
  ],
  sample: [
    {
      words: "first rows",
      powerQuery: "Keep Top Rows",
      alteryx: "Select Records",
      excel: "TAKE",
      sql: "LIMIT, TOP",
      pandas: "head",
    },
    { settings: { method: "random" }, words: "random sample, shuffle", sql: "TABLESAMPLE" },
  ],
  window: [
    { tableau: "Level of Detail, LOD, Table Calculation", alteryx: "Multi-Row Formula", sql: "OVER, PARTITION BY" },
    {
      settings: overRows("cum_sum"),
      words: "running total, cumulative sum, year to date, running balance",
      pandas: "cumsum",
    },
    {
      settings: overRows("rolling_mean"),
      words: "moving average, rolling average",
      tableau: "Moving Calculation",
      pandas: "rolling",
    },
    { settings: overRows("rank"), words: "rank", excel: "RANK.EQ", sql: "DENSE_RANK" },
    {
      settings: overRows("lag"),
      words: "previous row",
      sql: "LAG",
      pandas: "shift",
    },
    {
      settings: overRows("diff"),
      words: "difference from the previous row",
      tableau: "Difference From",
      pandas: "diff",
    },
    { settings: overRows("pct_change"), words: "growth, percent change", pandas: "pct_change" },
    { settings: overRows("share"), words: "percent of total, share of total" },
    { settings: overRows("lead"), words: "next row", sql: "LEAD" },
    { settings: overRows("tile"), words: "quartile, decile", alteryx: "Tile", sql: "NTILE", pandas: "qcut" },
    { settings: overRows("sum"), words: "total on every row", tableau: "FIXED", pandas: "transform" },
  ],
  group_by: [
    {
      words: "count, summary, roll up, count by, frequency",
      tableau: "Aggregate",
      alteryx: "Summarize",
      powerQuery: "Table.Group",
      excel: "COUNTIF, COUNTIFS",
      pandas: "agg, value_counts",
    },
    { settings: aggregate("sum"), words: "sum, total, add up", excel: "SUMIF, SUMIFS, Subtotal" },
    { settings: aggregate("mean"), words: "average, mean", excel: "AVERAGEIF", sql: "AVG" },
    { settings: aggregate("median"), words: "median" },
    { settings: aggregate("percentile"), words: "percentile, quantile" },
    { settings: aggregate("max"), words: "max, highest", excel: "MAXIFS" },
    { settings: aggregate("min"), words: "min, lowest", excel: "MINIFS" },
    {
      settings: aggregate("count_distinct"),
      words: "count distinct, count unique",
      tableau: "COUNTD",
      pandas: "nunique",
    },
    {
      settings: aggregate("concat"),
      words: "concatenate rows, rows to a list",
      sql: "STRING_AGG, GROUP_CONCAT, LISTAGG",
    },
  ],
  pivot: [
    {
      words: "long to wide, spread, matrix",
      powerQuery: "Pivot Column",
      tableau: "Rows to Columns",
      alteryx: "Cross Tab",
      excel: "Pivot Table, PIVOTBY",
      pandas: "unstack",
    },
  ],
  unpivot: [
    {
      words: "wide to long, gather",
      powerQuery: "Unpivot Columns, Unpivot Other Columns",
      tableau: "Columns to Rows",
      alteryx: "Transpose",
      pandas: "melt",
    },
  ],
  record_count: [
    { words: "how many rows, number of rows", powerQuery: "Count Rows", alteryx: "Count Records", pandas: "shape" },
  ],
  text_to_rows: [{ words: "split into rows, one row for each value", sql: "STRING_SPLIT" }],
  unnest: [
    {
      words: "flatten, nested json, array",
      powerQuery: "Expand Column, Expand to New Rows",
      alteryx: "JSON Parse",
      pandas: "explode, json_normalize",
    },
  ],
  join: [
    {
      words: "merge tables, combine tables, match rows, link tables",
      powerQuery: "Merge Queries, Table.NestedJoin",
      sql: "INNER JOIN",
      pandas: "merge",
    },
    { settings: { how: "left", lookup: true }, words: "look up", excel: "VLOOKUP, XLOOKUP, INDEX MATCH" },
    {
      settings: { how: "left", on: [{ operator: "between" }] },
      words: "range join, join between, join on a date range",
    },
    {
      settings: { how: "left", on: [{ operator: "before" }] },
      words: "approximate lookup",
      sql: "ASOF JOIN",
      pandas: "merge_asof",
    },
    { settings: { how: "left", on: [{ operator: "nearest" }] }, words: "nearest match, closest" },
    { settings: { on: [{ operator: "less_than" }] }, words: "non-equi join, inequality join" },
    { settings: { ignore: "both" }, words: "case insensitive join" },
    { settings: { how: "left" }, sql: "LEFT JOIN, LEFT OUTER JOIN" },
    { settings: { how: "right" }, sql: "RIGHT JOIN, RIGHT OUTER JOIN" },
    { settings: { how: "full" }, sql: "OUTER JOIN, FULL OUTER JOIN" },
    {
      settings: { how: "anti" },
      words: "anti join, unmatched rows, missing from another table",
      powerQuery: "Left Anti",
      sql: "EXCEPT, NOT EXISTS, MINUS",
    },
    { settings: { how: "semi" }, words: "semi join", sql: "EXISTS, INTERSECT", pandas: "isin" },
  ],
  union: [
    {
      words: "append, stack, add rows, combine rows",
      powerQuery: "Append Queries, Table.Combine",
      excel: "VSTACK",
      sql: "UNION ALL",
      pandas: "concat",
    },
  ],
  fuzzy_match: [{ words: "approximate match, similar names, typos, edit distance", powerQuery: "Fuzzy Merge" }],
  cross_join: [{ words: "cartesian product, all combinations, every pair", alteryx: "Append Fields" }],
  sql: [{ words: "query, custom SQL", powerQuery: "Native Query" }],
  code: [{ words: "python, pandas, custom code", tableau: "Script", powerQuery: "Advanced Editor" }],
  run_flow: [{ words: "reuse a flow, for each", powerQuery: "Invoke Custom Function", alteryx: "Macro, Batch Macro" }],
  write: [
    {
      words: "save, export, output, save as csv, export csv",
      powerQuery: "Close & Load",
      alteryx: "Output Data",
      pandas: "to_csv",
    },
    { settings: { path: "output.xlsx" }, words: "export to Excel, save as Excel, write xlsx", pandas: "to_excel" },
    { settings: { path: "output.parquet" }, words: "export to Parquet, save as Parquet", pandas: "to_parquet" },
    { settings: { path: "output.json" }, words: "export to JSON, save as JSON", pandas: "to_json" },
  ],
  write_catalog: [
    { words: "save a table, store", sql: "CREATE TABLE" },
    { settings: { write_mode: "upsert" }, words: "upsert, incremental load", tableau: "Incremental Refresh" },
    { settings: { write_mode: "scd2" }, words: "slowly changing dimension" },
  ],
  explore: [
    {
      words: "chart, visualise, profile, distribution",
      alteryx: "Browse",
      excel: "PivotChart",
      pandas: "plot, describe",
    },
  ],
};
