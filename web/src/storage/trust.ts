/** The Python that may run: what the user wrote or agreed to, by its text. No flow, link or file carries trust. */
import { create } from "zustand";
import { NODE_SPECS } from "../generated/declarations";
import { database } from "./database";
import { useWorkspace } from "./workspace";

const PREFIX = "trusted ";

export function trustForThisVisit(texts: string[]): void {
  const { trusted } = useWorkspace.getState();
  if (texts.some((text) => !trusted.has(text))) useWorkspace.setState({ trusted: new Set([...trusted, ...texts]) });
}

export async function loadTrust(): Promise<void> {
  const keys = (await database()?.getAllKeys("meta", IDBKeyRange.bound(PREFIX, "trusted!"))) ?? [];
  const starters = NODE_SPECS.flatMap((spec) => spec.fields.filter((field) => field.editor === "python"));
  trustForThisVisit([
    ...starters.map((field) => String(field.initial)),
    ...keys.map((key) => key.slice(PREFIX.length)),
  ]);
}

export async function trust(texts: string[]): Promise<void> {
  trustForThisVisit(texts);
  await Promise.all(texts.map((text) => database()?.put("meta", "", PREFIX + text)));
}

/**
 * Counts the user's consents. An editor is reset after each, because its undo history may contain code that was not
 * shown.
 */
export const useConsents = create(() => ({ count: 0 }));

export function consentTo(texts: string[]): Promise<void> {
  useConsents.setState(({ count }) => ({ count: count + 1 }));
  return trust(texts);
}

export const isTrusted = (text: string): boolean => text.trim() === "" || useWorkspace.getState().trusted.has(text);

/** The untrusted code that the page has shown during this visit, which may therefore be on the clipboard. */
const shown = new Set<string>();
const compact = (text: string): string => text.replaceAll(/\s+/g, "");

export function recordShownCode(text: string): void {
  if (!isTrusted(text)) shown.add(text);
}

/** Whether pasted text is a part of such code, or holds it. */
export function isFromUntrusted(pasted: string): boolean {
  const part = compact(pasted);
  const suspects = [...shown].filter((text) => !isTrusted(text)).map(compact);
  if (!suspects.some((text) => text.includes(part) || part.includes(text))) return false;
  return ![...useWorkspace.getState().trusted].some((text) => compact(text).includes(part));
}

let lastTyped = { text: "", at: 0 };

/** Trusts code that the user typed. An intermediate version that existed only briefly is removed from storage. */
export async function trustEdit(before: string, after: string): Promise<void> {
  const { trusted } = useWorkspace.getState();
  const wasIntermediate = lastTyped.text === before && Date.now() - lastTyped.at < 2000;
  lastTyped = { text: trusted.has(after) ? "" : after, at: Date.now() };
  await Promise.all([trust([after]), wasIntermediate && database()?.delete("meta", PREFIX + before)]);
}
