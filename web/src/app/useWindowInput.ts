/** Keys and dropped files, anywhere on the page. */
import { useEffect, useState } from "react";
import { readFiles } from "../flow/addFiles";
import { redo, select, undo } from "../flow/store";
import { showError } from "../ui/toasts";
import { droppedFiles } from "../ui/transfer";
import { runAndDownload } from "./TopBar";

function onKey(event: KeyboardEvent): void {
  if (event.key === "Escape") select(null);
  if (!event.ctrlKey && !event.metaKey) return;
  const isTyping = event.target instanceof HTMLElement && event.target.matches("input, textarea");
  const key = event.key.toLowerCase();
  const history = isTyping ? undefined : { z: event.shiftKey ? redo : undo, y: redo }[key];
  const action = key === "enter" ? runAndDownload : history;
  if (!action) return;
  event.preventDefault();
  action();
}

/** Gives whether files are being held over the page. */
export function useWindowInput(): boolean {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setHovering(event.type === "dragleave" ? event.relatedTarget !== null : event.type !== "drop");
      if (event.type === "drop") droppedFiles(event.dataTransfer.items).then(readFiles, showError);
    };
    // Without dragenter, a file let go just as another element comes under the pointer would be refused.
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const)
      addEventListener(type, onDrag, listening);
    addEventListener("keydown", onKey, listening);
    return () => listening.abort();
  }, []);
  return hovering;
}
