/** Finds the sections of the guide that have the words of a query. */
import { wordsOf } from "../canvas/search/words";

const MAX_RESULTS = 20;
const EXCERPT_LENGTH = 170;

/** A section as plain text. A passage is a paragraph, an item of a list, a row of a table, or a block of code. */
export interface Entry {
  topic: string;
  title: string;
  page: string;
  passages: string[];
}

export interface Found {
  entry: Entry;
  /** The position of the passage that fits best, or -1 if the title says it all. */
  passage: number;
  excerpt: string;
}

const stemsByEntry = new WeakMap<Entry, string[][]>();

/** The stems of the title, and then those of each passage. */
function stemsOf(entry: Entry): string[][] {
  const stems = stemsByEntry.get(entry) ?? [entry.title, ...entry.passages].map((text) => wordsOf(text).stems);
  stemsByEntry.set(entry, stems);
  return stems;
}

/** A word that is still being typed matches too, but less well. */
const fit = (word: string, stems: string[]): number =>
  stems.includes(word) ? 1 : stems.some((stem) => stem.startsWith(word)) ? 0.5 : 0;

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

function excerptOf(text: string, words: string[]): string {
  const places = words.map((word) => text.toLowerCase().indexOf(word)).filter((place) => place >= 0);
  const first = places.length > 0 ? Math.min(...places) : 0;
  const start = first < EXCERPT_LENGTH / 2 ? 0 : text.lastIndexOf(" ", first - 30) + 1;
  const end = start + EXCERPT_LENGTH;
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
}

/** The best first. A rare word counts for more than a common one, and so do words in the title or in one passage. */
export function searchGuide(query: string, entries: Entry[]): Found[] {
  const words = wordsOf(query).stems;
  const fits = entries.map((entry) => stemsOf(entry).map((stems) => words.map((word) => fit(word, stems))));
  const rarity = words.map((_, at) =>
    Math.log(1 + entries.length / (1 + fits.filter((parts) => parts.some((part) => part[at])).length)),
  );
  const scored = entries.flatMap((entry, index) => {
    const parts = fits[index] as number[][];
    const matched = words.filter((_, at) => parts.some((part) => part[at])).length;
    const [title = 0, ...passages] = parts.map((part) => sum(part.map((each, at) => each * (rarity[at] as number))));
    const best = Math.max(0, ...passages);
    const score = 2 * title + best + Math.log(1 + sum(passages)) / 2;
    const passage = best > title ? passages.indexOf(best) : -1;
    const excerpt = excerptOf(entry.passages[Math.max(0, passage)] ?? "", words);
    return matched > words.length / 2 ? [{ entry, passage, excerpt, matched, score }] : [];
  });
  return scored.sort((a, b) => b.matched - a.matched || b.score - a.score).slice(0, MAX_RESULTS);
}
