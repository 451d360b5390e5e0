/** Finds steps by their titles, by other names for what they do, and by their settings. */
import type { FieldSpec, NodeSpec } from "../../generated/types";
import { PHRASES, TOOLS } from "./phrases";
import { similarity, type Words, wordsOf } from "./words";

type Settings = Record<string, unknown>;

export interface Match {
  spec: NodeSpec;
  /** Why it matched, unless it was by its title. */
  reason?: string;
  /** What it starts with, besides its initial settings. */
  settings?: Settings;
  /** From 0 to 1, if something was searched for. */
  score?: number;
}

interface Name extends Omit<Match, "spec"> {
  words: Words;
  weight: number;
}

const WEIGHTS = {
  title: 1,
  phrase: 0.9,
  otherTool: 0.89,
  term: 0.78,
  choice: 0.72,
  setting: 0.5,
  help: 0.3,
  anywhere: 0.2,
};

/** The settings that `field` needs in order to apply. */
function enabling({ when }: FieldSpec, siblings: FieldSpec[]): Settings {
  const unmet = siblings.filter(({ key, initial, nullable }) => !nullable && when[key]?.includes(initial) === false);
  return Object.assign(
    {},
    ...unmet.map((each) => ({
      ...enabling(
        each,
        siblings.filter((other) => other !== each),
      ),
      [each.key]: when[each.key]?.[0],
    })),
  );
}

function namesOfSettings(fields: FieldSpec[], within: (settings: Settings) => Settings = (same) => same): Name[] {
  return fields
    .filter(({ editor, flowfile }) => editor !== "learned" && !flowfile)
    .flatMap((field): Name[] => {
      const needed = enabling(field, fields);
      const set = (value: unknown) => within({ ...needed, [field.key]: value });
      const label = {
        words: wordsOf(field.label),
        weight: WEIGHTS.setting,
        reason: `Has the setting “${field.label}”`,
      };
      const choices = field.options.map(({ value, label }) => ({
        words: wordsOf(label),
        weight: WEIGHTS.choice,
        // A setting that may be left empty is detected, and a guess would switch that off.
        ...(field.nullable
          ? { reason: `${field.label}: ${label}` }
          : { settings: set(field.kind === "list" ? [value] : value) }),
      }));
      const isSwitch = field.kind === "boolean" && !field.advanced && !field.nullable && field.initial === false;
      return [
        isSwitch ? { words: label.words, weight: WEIGHTS.choice, settings: set(true) } : label,
        ...choices,
        ...(field.kind === "list" && !field.editor ? namesOfSettings(field.fields, (item) => set([item])) : []),
      ];
    });
}

function namesOfPhrases(kind: string): Name[] {
  return (PHRASES[kind] ?? []).flatMap(({ settings, ...byTool }) =>
    Object.entries(byTool).flatMap(([tool, phrases]) =>
      phrases.split(", ").map((phrase) => ({
        words: wordsOf(phrase),
        weight: tool === "words" ? WEIGHTS.phrase : WEIGHTS.otherTool,
        reason: tool === "words" ? `For “${phrase}”` : `“${phrase}” in ${TOOLS[tool as keyof typeof TOOLS]}`,
        settings,
      })),
    ),
  );
}

function namesOf({ kind, title, search_terms, help, fields }: NodeSpec): Name[] {
  const named = (text: string, weight: number, reason?: string) => ({ words: wordsOf(text), weight, reason });
  return [
    named(title, WEIGHTS.title),
    ...namesOfPhrases(kind),
    ...wordsOf(search_terms).typed.map((term) => named(term, WEIGHTS.term, `For “${term}”`)),
    ...namesOfSettings(fields),
    named(help, WEIGHTS.help, help),
    named(`${title} ${search_terms} ${help}`, WEIGHTS.anywhere, help),
  ];
}

const namesBySpec = new WeakMap<NodeSpec, Name[]>();

/** The choices and switches among these settings, as the drawer words them. */
function describe(settings: Settings, fields: FieldSpec[]): string[] {
  return fields.flatMap(({ key, label, kind, options, fields: parts }) =>
    [settings[key] ?? []].flat().flatMap((value) => {
      if (parts.length > 0) return describe(value as Settings, parts);
      if (kind === "boolean") return value ? [label] : [];
      const shown = options.length > 0 ? options.find((option) => option.value === value)?.label : value;
      return shown ? [`${label}: ${shown}`] : [];
    }),
  );
}

/** The best match first, and each step once. */
export function searchSteps(search: string, specs: NodeSpec[]): Match[] {
  const query = wordsOf(search);
  if (search.trim() === "") return specs.map((spec) => ({ spec }));
  if (query.typed.length === 0) return [];
  const scored = specs.flatMap((spec) => {
    const names = namesBySpec.get(spec) ?? namesOf(spec);
    namesBySpec.set(spec, names);
    const scores = names.map(({ words, weight }) => weight * similarity(query, words));
    const score = Math.max(...scores);
    const { reason, settings } = names[scores.indexOf(score)] as Name;
    const [start] = settings ? describe(settings, spec.fields) : [];
    const reasons = [reason, start && `Starts with ${start}`].filter(Boolean).join(". ");
    return score > 0 ? [{ spec, reason: reasons || undefined, settings, score }] : [];
  });
  // Next to a good match, a word somewhere in a help text is noise.
  const least = 0.3 * Math.max(...scored.map(({ score }) => score));
  return scored.filter(({ score }) => score >= least).sort((a, b) => b.score - a.score);
}
