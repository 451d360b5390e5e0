/** The Python that may run: what the user wrote or agreed to, by its text. No flow, link or file carries trust. */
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

let lastTyped = { text: "", at: 0 };

/** An edit of trusted code is trusted. What stood for a moment while typing is not stored for good. */
export async function trustEdit(before: string, after: string): Promise<void> {
  const { trusted } = useWorkspace.getState();
  if (!trusted.has(before) && before.trim() !== "") return;
  const wasPassing = lastTyped.text === before && Date.now() - lastTyped.at < 2000;
  lastTyped = { text: trusted.has(after) ? "" : after, at: Date.now() };
  await Promise.all([trust([after]), wasPassing && database()?.delete("meta", PREFIX + before)]);
}
