/** What each editor highlights and completes. */

import { type Completion, type CompletionContext, completeFromList, snippetCompletion } from "@codemirror/autocomplete";
import { python, pythonLanguage } from "@codemirror/lang-python";
import { PostgreSQL, schemaCompletionSource } from "@codemirror/lang-sql";
import { StreamLanguage } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import type { ColumnInfo } from "../../generated/types";
import vocabulary from "../../generated/vocabulary.json";
import { plainType } from "../../ui/typeNames";
import { columnInFormula } from "./columns";

export interface Completions {
  columns: ColumnInfo[];
  /** The names of the columns, by table. */
  tables: Record<string, string[]>;
  parameters: string[];
}

type GetCompletions = () => Completions;

const TOKENS: Array<[RegExp, string]> = [
  [/^\/\/.*/, "comment"],
  [/^("(\\.|[^"\\])*"?|'(\\.|[^'\\])*'?)/, "string"],
  [/^(\[[^\]]*\]?|\$\{\w*\}?)/, "propertyName"],
  [/^\d*\.?\d+/, "number"],
  [new RegExp(`^(${vocabulary.keywords.join("|")})\\b`, "i"), "keyword"],
  [/^\w+/, "typeName"],
];

const formulaLanguage = StreamLanguage.define({
  token(stream) {
    const found = TOKENS.find(([pattern]) => stream.match(pattern));
    if (!found) stream.next();
    return found?.[1] ?? null;
  },
});

const FUNCTIONS: Completion[] = [
  ...vocabulary.functions.map(({ name, usage, help }) =>
    snippetCompletion(`${name}(#{})`, { label: name, detail: usage, info: help }),
  ),
  snippetCompletion("if #{condition} then #{value} else #{other} endif", {
    label: "if",
    detail: " … then … else … endif",
  }),
  ...vocabulary.keywords.filter((word) => word !== "if" && word !== "not").map((label) => ({ label })),
];

function parameters(completions: GetCompletions) {
  return (context: CompletionContext) => {
    const typed = context.matchBefore(/\$\{?\w*/);
    const to = context.pos + Number(context.state.sliceDoc(context.pos, context.pos + 1) === "}");
    return (
      typed && {
        from: typed.from,
        to,
        filter: false,
        options: completions().parameters.map((name) => ({ label: `\${${name}}` })),
      }
    );
  };
}

function completeFormula(completions: GetCompletions, context: CompletionContext) {
  const before = context.state.sliceDoc(0, context.pos);
  if (/["']/.test(before.replace(/"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\[[^\]]*\]?/g, ""))) return null;
  const opened = context.matchBefore(/\[[^\]]*/);
  const columns = completions().columns.map(
    ({ name, type }): Completion => ({
      label: name,
      detail: plainType(type),
      boost: 1,
      apply(view, _, from, to) {
        const start = opened ? from - 1 : from;
        const end = to + Number(Boolean(opened) && view.state.sliceDoc(to, to + 1) === "]");
        const insert = columnInFormula(name);
        view.dispatch({ changes: { from: start, to: end, insert }, selection: { anchor: start + insert.length } });
      },
    }),
  );
  if (opened) return { from: opened.from + 1, options: columns };
  const word = context.matchBefore(/(?<![\w${])\p{L}[\p{L}\w]*/u);
  return word || context.explicit ? { from: word?.from ?? context.pos, options: [...columns, ...FUNCTIONS] } : null;
}

function completePython(completions: GetCompletions, context: CompletionContext) {
  const named = (labels: string[]) => labels.map((label) => ({ label }));
  const text = context.matchBefore(/[([,=]\s*["'][^"']*/);
  if (text)
    return {
      from: text.from + text.text.search(/["']/) + 1,
      options: completions().columns.map(({ name, type }) => ({ label: name, detail: plainType(type) })),
    };
  const member = context.matchBefore(/\w*\.\w*/);
  const { frame, expr, ...others } = vocabulary.python;
  if (member) {
    const owner = member.text.split(".")[0] as string;
    const members = (others as Record<string, string[]>)[owner] ?? (owner ? frame : [...new Set([...expr, ...frame])]);
    return { from: member.from + owner.length + 1, options: named(members) };
  }
  const word = context.matchBefore(/\w+/);
  return word && { from: word.from, options: named(["pl", "cs", "input_df", "output_df"]) };
}

// A dialect's own list has hundreds of words that DuckDB lacks, and they would bury the columns.
const SQL_WORDS = completeFromList(
  `select from where group by having order limit offset with as distinct all exclude replace join left right full using on
  union case when then else end and or not in is null like ilike between cast over partition qualify pivot unpivot asc desc
  count sum avg min max coalesce round row_number`.split(/\s+/),
);

function completeSql(completions: GetCompletions, context: CompletionContext) {
  const { tables } = completions();
  return schemaCompletionSource({ dialect: PostgreSQL, schema: tables, defaultTable: Object.keys(tables)[0] })(context);
}

export const LANGUAGES = {
  formula: (completions: GetCompletions): Extension => [
    formulaLanguage,
    [parameters(completions), completeFormula.bind(null, completions)].map((autocomplete) =>
      formulaLanguage.data.of({ autocomplete }),
    ),
  ],
  python: (completions: GetCompletions): Extension => [
    python(),
    [parameters(completions), completePython.bind(null, completions)].map((autocomplete) =>
      pythonLanguage.data.of({ autocomplete }),
    ),
  ],
  sql: (completions: GetCompletions): Extension => [
    PostgreSQL.language,
    [parameters(completions), completeSql.bind(null, completions), SQL_WORDS].map((autocomplete) =>
      PostgreSQL.language.data.of({ autocomplete }),
    ),
  ],
};
