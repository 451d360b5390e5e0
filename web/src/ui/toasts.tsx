import { X } from "lucide-react";
import { create } from "zustand";
import { failureOf } from "../base/errors";
import { IconButton } from "./IconButton";

export interface Action {
  label: string;
  act(): void;
}

interface Toast {
  text: string;
  actions: Action[];
}

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function dismiss(toast: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== toast) }));
}

/** A message with actions disappears after a while. Any other stays until it is dismissed. */
export function showMessage(text: string, ...actions: Action[]): Toast {
  const toast = { text, actions };
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts.filter((other) => other.text !== text), toast].slice(-3) }));
  if (actions.length > 0) setTimeout(dismiss, 20_000, toast);
  return toast;
}

/** For a minor message that the user can afford to miss. */
export function showBriefly(text: string): void {
  setTimeout(dismiss, 2500, showMessage(text));
}

export function showError(error: unknown): void {
  showMessage(failureOf(error).message);
}

export function Toasts() {
  const { toasts } = useToasts();
  return (
    <div className="toasts">
      {toasts.map((toast) => (
        <div key={toast.text} className="toast" role="alert">
          <span>{toast.text}</span>
          {toast.actions.map(({ label, act }) => (
            <button
              type="button"
              key={label}
              onClick={() => {
                dismiss(toast);
                act();
              }}
            >
              {label}
            </button>
          ))}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(toast)} />
        </div>
      ))}
    </div>
  );
}
