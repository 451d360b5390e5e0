/** Keys, the clipboard and dropped files, anywhere on the page. */

import { useEffect, useState } from "react";
import { deleteSelection, pastePart, selectedPart } from "../flow/commands";
import { mayAdd } from "../flow/limits";
import { isTyping } from "../ui/keys";
import { showTitlesOnLongPress } from "../ui/longPress";
import { showError } from "../ui/toasts";
import { droppedFiles } from "../ui/transfer";
import { readFiles } from "./readFiles";
import { isOnFlowScreen, onShortcut } from "./shortcuts";

function onClipboard(event: ClipboardEvent): void {
  if (isTyping(event) || !isOnFlowScreen()) return;
  if (event.type === "paste") {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (/^\s*\{\s*"format":\s*"lite-flow"/.test(text)) pastePart(text).catch(showError);
    return;
  }
  const part = selectedPart();
  if (!part || String(getSelection())) return;
  event.preventDefault();
  event.clipboardData?.setData("text/plain", JSON.stringify(part));
  if (event.type === "cut" && document.activeElement?.closest(".canvas")) deleteSelection();
}

/** Firefox sends the clipboard's events to the caret, even in an editor that no longer has the focus. */
function dropCaret({ target }: FocusEvent): void {
  if (!(target instanceof HTMLElement && target.isContentEditable) || target === document.activeElement) return;
  if (target.contains(getSelection()?.anchorNode ?? null)) getSelection()?.removeAllRanges();
}

/** Returns whether files are being dragged over the page. */
export function useWindowInput(): boolean {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const isOver = event.type === "dragleave" ? event.relatedTarget !== null : event.type !== "drop";
      setHovering(isOver && mayAdd("read"));
      if (event.type === "drop") droppedFiles(event.dataTransfer.items).then(readFiles, showError);
    };
    // Without dragenter, the browser would reject a file that is dropped just as the pointer enters another element.
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const)
      addEventListener(type, onDrag, listening);
    for (const type of ["copy", "cut", "paste"] as const) document.addEventListener(type, onClipboard, listening);
    addEventListener("focusout", dropCaret, listening);
    addEventListener("keydown", onShortcut, listening);
    showTitlesOnLongPress(listening);
    return () => listening.abort();
  }, []);
  return hovering;
}
