/** Compares what was typed with a name, word by word. */

const FILLERS = new Set(["a", "an", "the", "of", "to", "my", "i", "how", "do", "its", "from", "into", "with", "and"]);

/** Enough for "columns", "merging" and "summarise" to meet "column", "merge" and "summarize". */
const stem = (word: string) =>
  word
    .replace(/(?<=...)is(?=e|ing|ation)/, "iz")
    .replace(/(?<=..)ies$/, "y")
    .replace(/(?<=...)(ing|ed|(?<=....)es?|(?<!s)s)$/, "");

export interface Words {
  typed: string[];
  stems: string[];
  /** With nothing between them, so that "groupby" meets "Group by". */
  joined: string;
}

export function wordsOf(text: string): Words {
  const all = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const meaningful = all.filter((word) => !FILLERS.has(word));
  const typed = meaningful.length > 0 ? meaningful : all;
  return { typed, stems: typed.map(stem), joined: all.join("") };
}

/** One letter is wrong, missing or extra, or two are swapped. */
function isTypo(a: string, b: string): boolean {
  if (a.length < 5 || a === b) return false;
  const at = [...a].findIndex((letter, index) => letter !== b[index]);
  if (at < 1) return false;
  const [x, y] = [a.slice(at), b.slice(at)];
  return x.slice(1) === y.slice(1) || x.slice(1) === y || x === y.slice(1) || `${x[1]}${x[0]}${x.slice(2)}` === y;
}

function wordScore(query: Words, index: number, { typed, stems }: Words): number {
  const word = query.typed[index] as string;
  if (stems.includes(query.stems[index] as string)) return 1;
  if (typed.some((other) => other.startsWith(word))) return 0.85;
  return typed.some((other) => isTypo(word, other)) ? 0.6 : 0;
}

/**
 * From 0 to 1. A name matches if it has every word of the query, or else if the query has every word of the name and
 * not too many others, as "remove duplicate customers" has "remove duplicates".
 */
export function similarity(query: Words, name: Words): number {
  if (query.joined === name.joined) return 1;
  const scores = query.typed.map((_, index) => wordScore(query, index, name)).filter(Boolean);
  const [ofQuery, ofName] = [scores.length / query.typed.length, Math.min(1, scores.length / name.typed.length)];
  if (ofQuery < 1 && (ofName < 1 || ofQuery < 0.3)) return name.joined.startsWith(query.joined) ? 0.7 : 0;
  const quality = scores.reduce((sum, score) => sum + score, 0) / query.typed.length;
  return quality * (0.78 + 0.2 * ofName) + (name.joined.startsWith(query.joined) ? 0.01 : 0);
}
