/** Unsaved SQL typed in the catalog screens. A draft survives reloading or closing the tab. */
import { useEffect } from "react";
import { create } from "zustand";
import { database } from "../storage/database";
import { showError } from "../ui/toasts";

/** The key of the SQL editor's draft. The draft of a virtual table's query has the table's full name as its key. */
export const EDITOR = "";

const useDrafts = create<Record<string, string | undefined>>(() => ({}));
const storedKey = (key: string): string => `query ${key}`;

/** IndexedDB has only the most recent draft of any tab, so each tab also keeps its own in sessionStorage. */
function ofThisTab(key: string, text?: string | null): string | undefined {
  const item = `${database()?.name} ${storedKey(key)}`;
  try {
    if (text === null) sessionStorage.removeItem(item);
    else if (text !== undefined) sessionStorage.setItem(item, text);
    return sessionStorage.getItem(item) ?? undefined;
  } catch {
    return undefined; // the browser allows no session storage
  }
}

async function loadDraft(key: string): Promise<void> {
  const text = ofThisTab(key) ?? (await database()?.get("meta", storedKey(key)));
  useDrafts.setState((drafts) => (key in drafts ? drafts : { [key]: text }));
}

export const draftOf = (key: string): string | undefined => useDrafts.getState()[key];

/** Null discards it. */
export function setDraft(key: string, text: string | null): void {
  useDrafts.setState({ [key]: text ?? undefined });
  ofThisTab(key, text);
  const stored = database();
  (text === null ? stored?.delete("meta", storedKey(key)) : stored?.put("meta", text, storedKey(key)))?.catch(
    showError,
  );
}

export async function moveDraft(from: string, to: string): Promise<void> {
  await loadDraft(from);
  setDraft(to, draftOf(from) ?? null);
  setDraft(from, null);
}

export function useDraft(key: string): string | undefined {
  useEffect(() => void loadDraft(key).catch(showError), [key]);
  return useDrafts((drafts) => drafts[key]);
}
