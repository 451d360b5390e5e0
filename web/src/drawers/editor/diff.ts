import { ChangeSet, type ChangeSpec } from "@codemirror/state";

/** Replaces only what lies between the common prefix and the common suffix. */
function minimalChange(before: string, after: string, offset: number): ChangeSpec {
  const maxShared = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < maxShared && before[start] === after[start]) start++;
  while (end < maxShared - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: offset + start, to: offset + before.length - end, insert: after.slice(start, after.length - end) };
}

/** Splits both texts at a line that occurs exactly once in each, so that the text between two edits is left alone. */
function changes(before: string[], after: string[], offset: number): ChangeSpec[] {
  const [old, updated] = [before.join(""), after.join("")];
  if (old === updated) return [];
  const isOnce = (lines: string[], line: string) =>
    lines.includes(line) && lines.indexOf(line) === lines.lastIndexOf(line);
  const shared = before.filter((line) => isOnce(after, line) && isOnce(before, line));
  const anchor = shared[shared.length >> 1];
  if (anchor === undefined) return [minimalChange(old, updated, offset)];
  const [beforeIndex, to] = [before.indexOf(anchor), after.indexOf(anchor)];
  return [
    ...changes(before.slice(0, beforeIndex), after.slice(0, to), offset),
    ...changes(
      before.slice(beforeIndex + 1),
      after.slice(to + 1),
      offset + before.slice(0, beforeIndex + 1).join("").length,
    ),
  ];
}

export function difference(before: string, after: string): ChangeSet {
  const lines = (text: string) => text.split(/(?<=\n)/);
  return ChangeSet.of(changes(lines(before), lines(after), 0), before.length);
}
