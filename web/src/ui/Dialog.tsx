/** One modal dialog at a time, which anything may open. */
import { X } from "lucide-react";
import { type FormEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { create } from "zustand";
import { failureOf } from "../base/errors";
import { Boundary } from "./Boundary";
import { IconButton } from "./IconButton";
import { Message } from "./Message";

interface DialogContent {
  title: string;
  body: ReactNode;
  size?: "wide" | "narrow";
}

const useDialog = create<{ shown: DialogContent | null; openCount: number }>(() => ({ shown: null, openCount: 0 }));

export const showDialog = (shown: DialogContent): void =>
  useDialog.setState(({ openCount }) => ({ shown, openCount: openCount + 1 }));
export const closeDialog = (): void => document.querySelector("dialog")?.close();

export function Dialogs() {
  const { shown, openCount } = useDialog();
  const dialog = useRef<HTMLDialogElement>(null);
  // A layout effect, or the next keystrokes would go to the element that had the focus before.
  useLayoutEffect(() => {
    if (!shown) return;
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>(".dialog-body :is(input, textarea)")?.focus();
  }, [shown]);
  // The event comes late, when the next dialog may be open already.
  const onClose = () => dialog.current?.open || useDialog.setState({ shown: null });
  return (
    <dialog ref={dialog} aria-label={shown?.title} data-size={shown?.size} closedby="any" onClose={onClose}>
      {shown && (
        <>
          <header>
            <h2>{shown.title}</h2>
            <IconButton icon={X} label="Close" onClick={closeDialog} />
          </header>
          <div className="dialog-body" key={openCount}>
            <Boundary name="This dialog">{shown.body}</Boundary>
          </div>
        </>
      )}
    </dialog>
  );
}

interface Question {
  title: string;
  /** For an action that cannot be undone, this says what will be lost. */
  text?: ReactNode;
  field?: { label: string; value?: string; optional?: boolean };
  button: string;
  isDestructive?: boolean;
  act(answer: string): unknown;
}

function QuestionForm({ text, field, button, isDestructive, act }: Question) {
  const [answer, setAnswer] = useState(field?.value ?? "");
  const [state, setState] = useState({ busy: false, error: "" });
  async function submit(event: FormEvent) {
    event.preventDefault();
    setState({ busy: true, error: "" });
    try {
      await act(answer.trim());
      closeDialog();
    } catch (error) {
      setState({ busy: false, error: failureOf(error).message });
    }
  }
  return (
    <form className="stack" onSubmit={submit}>
      {text && <div>{text}</div>}
      {field && (
        <label className="field">
          {field.label}
          <input
            value={answer}
            required={!field.optional}
            onFocus={({ target }) => target.select()}
            onChange={({ target }) => setAnswer(target.value)}
          />
        </label>
      )}
      {state.error && <Message level="error" text={state.error} />}
      <footer>
        <button type="button" onClick={closeDialog}>
          Cancel
        </button>
        <button type="submit" className={isDestructive ? "danger" : "primary"} disabled={state.busy}>
          {button}
        </button>
      </footer>
    </form>
  );
}

/** Shows a confirmation or a prompt. If `act` fails, the dialog stays open and shows the error. */
export function ask(question: Question): void {
  showDialog({ title: question.title, body: <QuestionForm {...question} /> });
}
