/** One modal dialog at a time, which anything may open. */
import { X } from "lucide-react";
import { type FormEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { create } from "zustand";
import { failureOf } from "../base/errors";
import { Boundary } from "./Boundary";
import { IconButton } from "./IconButton";
import { Message } from "./Message";

interface Shown {
  title: string;
  body: ReactNode;
  size?: "wide" | "narrow";
}

const useDialog = create<{ shown: Shown | null; showings: number }>(() => ({ shown: null, showings: 0 }));

export const showDialog = (shown: Shown): void =>
  useDialog.setState(({ showings }) => ({ shown, showings: showings + 1 }));
export const closeDialog = (): void => document.querySelector("dialog")?.close();

export function Dialogs() {
  const { shown, showings } = useDialog();
  const dialog = useRef<HTMLDialogElement>(null);
  // At once, or the next keys would be typed into whatever had the focus.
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
          <div className="dialog-body" key={showings}>
            <Boundary name="This dialog">{shown.body}</Boundary>
          </div>
        </>
      )}
    </dialog>
  );
}

interface Question {
  title: string;
  /** For what cannot be undone, it says what will be lost. */
  text?: ReactNode;
  field?: { label: string; value?: string; optional?: boolean };
  button: string;
  destroys?: boolean;
  act(answer: string): unknown;
}

function Asking({ text, field, button, destroys, act }: Question) {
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
        <button type="submit" className={destroys ? "danger" : "primary"} disabled={state.busy}>
          {button}
        </button>
      </footer>
    </form>
  );
}

/** It stays open, with the error, if `act` fails. */
export function ask(question: Question): void {
  showDialog({ title: question.title, body: <Asking {...question} /> });
}
