/** Decides whether what is in a Python editor was written by the user, and so may run. */
import { useEffect, useState } from "react";
import { tracked } from "../flow/autosave";
import { isFromUntrusted, isTrusted, noteShown, trustEdit } from "../storage/trust";

/** Undo and paste bring back code that was removed, so an editor that has held untrusted code trusts no edit. */
export function useTrustedEdits(text: string, onChange: (text: string) => void) {
  const [held] = useState(() => ({ texts: new Set<string>(), hasForeignPaste: false, openedBlank: !text.trim() }));
  useEffect(() => {
    if (!isTrusted(text)) held.texts.add(text);
    noteShown(text);
  }, [text, held]);
  return {
    onPaste(pasted: string) {
      // The code of a blank step may have been cut before a reload.
      held.hasForeignPaste ||= held.openedBlank || isFromUntrusted(pasted);
    },
    onChange(changed: string) {
      if (!held.hasForeignPaste && [text, ...held.texts].every(isTrusted)) void tracked(trustEdit(text, changed));
      onChange(changed);
    },
  };
}
