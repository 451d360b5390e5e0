import { X } from "lucide-react";
import { create } from "zustand";
import { failureOf } from "../engine/errors";
import { IconButton } from "./IconButton";

const useToasts = create<{ texts: string[] }>(() => ({ texts: [] }));

export function showMessage(text: string): void {
  useToasts.setState(({ texts }) => ({ texts: [...new Set([...texts, text])].slice(-3) }));
}

export function showError(error: unknown): void {
  showMessage(failureOf(error).message);
}

export function Toasts() {
  const { texts } = useToasts();
  const dismiss = (text: string) => useToasts.setState({ texts: texts.filter((other) => other !== text) });
  return (
    <div className="toasts">
      {texts.map((text) => (
        <div key={text} className="toast" role="alert">
          <span>{text}</span>
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(text)} />
        </div>
      ))}
    </div>
  );
}
