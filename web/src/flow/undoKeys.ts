import type { KeyboardEvent } from "react";
import { redo, undo } from "./store";

/**
 * Sends the undo keys to the flow's history, in panels whose fields edit the flow. The browser's own undo tracks only
 * typing, so it would skip a paste or a click and revert an earlier edit in another field. Code editors keep their own
 * history.
 */
export function onUndoKeys(event: KeyboardEvent): void {
  const key = event.key?.toLowerCase();
  if (event.defaultPrevented || event.altKey || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  if ((event.target as HTMLElement).matches("input[type=search], [contenteditable]")) return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) redo();
  else undo();
}
