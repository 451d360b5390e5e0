import { ChangeSet, type ChangeSpec } from "@codemirror/state";

/** Replaces only what lies between the start and the end that the texts share. */
function trimmed(before: string, after: string, offset: number): ChangeSpec {
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && before[start] === after[start]) start++;
  while (end < most - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: offset + start, to: offset + before.length - end, insert: after.slice(start, after.length - end) };
}

/** Splits both texts at a line that each has once, so that what lies between two edits is left alone. */
function changes(before: string[], after: string[], offset: number): ChangeSpec[] {
  const [old, fresh] = [before.join(""), after.join("")];
  if (old === fresh) return [];
  const isOnce = (lines: string[], line: string) =>
    lines.includes(line) && lines.indexOf(line) === lines.lastIndexOf(line);
  const shared = before.filter((line) => isOnce(after, line) && isOnce(before, line));
  const anchor = shared[shared.length >> 1];
  if (anchor === undefined) return [trimmed(old, fresh, offset)];
  const [at, to] = [before.indexOf(anchor), after.indexOf(anchor)];
  return [
    ...changes(before.slice(0, at), after.slice(0, to), offset),
    ...changes(before.slice(at + 1), after.slice(to + 1), offset + before.slice(0, at + 1).join("").length),
  ];
}

export function difference(before: string, after: string): ChangeSet {
  const lines = (text: string) => text.split(/(?<=\n)/);
  return ChangeSet.of(changes(lines(before), lines(after), 0), before.length);
}
