import type { Node, NodeProps } from "@xyflow/react";
import { useReadonly } from "../flow/limits";
import { isFromAnotherTab } from "../flow/saving";
import { edit, useFlow } from "../flow/store";
import type { Note } from "../generated/types";

export type NoteNode = Node<{ note: Note }, "note">;

export function NoteCard({ data: { note }, selected }: NodeProps<NoteNode>) {
  const readonly = useReadonly();
  const write = (text: string) =>
    edit(
      (flow) => ({ ...flow, notes: flow.notes?.map((each) => (each.id === note.id ? { ...each, text } : each)) }),
      `note ${note.id}`,
    );
  return (
    <div className="note">
      <textarea
        // React Flow passes an edit down slightly later, so a controlled field would lose its caret.
        ref={(field) => {
          const isTyping = field === document.activeElement && !isFromAnotherTab(useFlow.getState().flow);
          if (field && !isTyping) field.value = note.text ?? "";
        }}
        className="nodrag"
        readOnly={readonly}
        aria-label="Note"
        placeholder="Write a note"
        // biome-ignore lint/a11y/noAutofocus: a new note is there to be typed in
        autoFocus={selected && !note.text}
        onChange={({ target }) => write(target.value)}
      />
    </div>
  );
}
