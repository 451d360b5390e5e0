/** The notice has its own React root, so that it is shown even if part of the designer failed to load. */
import { RefreshCw, X } from "lucide-react";
import { createRoot, type Root } from "react-dom/client";
import { IconButton } from "../../ui/IconButton";

let root: Root | undefined;

export function askToReload(reason: string, prepare?: () => Promise<void>): void {
  async function reload() {
    await prepare?.();
    location.reload();
  }
  root ??= createRoot(document.body.appendChild(document.createElement("div")));
  root.render(
    <div className="toast reload-notice" role="alert">
      <span>{reason}</span>
      <button type="button" className="primary" onClick={reload}>
        <RefreshCw size={13} /> Reload
      </button>
      <IconButton icon={X} label="Later" onClick={() => root?.render(null)} />
    </div>,
  );
}
