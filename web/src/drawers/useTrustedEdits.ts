/** Decides whether what is in a Python editor was written by the user, and so may run. */
import { useEffect, useState } from "react";
import { trackSave } from "../flow/autosave";
import { isFromUntrusted, isTrusted, recordShownCode, trustEdit } from "../storage/trust";

/** Undo and paste can bring back removed code, so no edit is trusted in an editor that has contained untrusted code. */
export function useTrustedEdits(text: string, onChange: (text: string) => void) {
  const [editorState] = useState(() => ({
    texts: new Set<string>(),
    hasForeignPaste: false,
    openedBlank: !text.trim(),
  }));
  useEffect(() => {
    if (!isTrusted(text)) editorState.texts.add(text);
    recordShownCode(text);
  }, [text, editorState]);
  return {
    onPaste(pasted: string) {
      // The code of a blank step may have been cut before a reload.
      editorState.hasForeignPaste ||= editorState.openedBlank || isFromUntrusted(pasted);
    },
    onChange(changed: string) {
      if (!editorState.hasForeignPaste && [text, ...editorState.texts].every(isTrusted))
        void trackSave(trustEdit(text, changed));
      onChange(changed);
    },
  };
}
