/** The global keyboard shortcuts, and the dialog that lists them. */

import { showFinder } from "../canvas/Finder";
import { showPicker } from "../canvas/Palette";
import { duplicateSelection, selectAll, tidy } from "../flow/commands";
import { askToGroup } from "../flow/groupCommands";
import { runAndDownload } from "../flow/run";
import { useScreen } from "../flow/screen";
import { redo, select, undo } from "../flow/store";
import { showDialog } from "../ui/Dialog";
import { isTyping } from "../ui/keys";

interface Shortcut {
  keys: string;
  does: string;
  /** Absent if the canvas or the grid handles the key itself. */
  act?(): unknown;
  whileTyping?: boolean;
  /** The action repeats while the keys are held down. */
  repeats?: boolean;
}

const SHORTCUTS: Shortcut[] = [
  { keys: "Ctrl Enter", does: "Run", act: runAndDownload, whileTyping: true },
  { keys: "Ctrl K", does: "Add a step", act: () => showPicker(), whileTyping: true },
  { keys: "Ctrl F", does: "Find a step or a column", act: showFinder },
  { keys: "Ctrl Z", does: "Undo", act: undo, repeats: true },
  { keys: "Ctrl Shift Z", does: "Redo", act: redo, repeats: true },
  { keys: "Ctrl Y", does: "Redo", act: redo, repeats: true },
  { keys: "Ctrl A", does: "Select everything", act: selectAll },
  { keys: "Shift Drag", does: "Select several" },
  { keys: "Ctrl C", does: "Copy steps, or cells of the table" },
  { keys: "Ctrl V", does: "Paste steps" },
  { keys: "Ctrl D", does: "Duplicate", act: duplicateSelection },
  { keys: "Ctrl G", does: "Group the selected steps", act: askToGroup },
  { keys: "F2", does: "Name the selected step" },
  { keys: "Ctrl Shift L", does: "Tidy the layout", act: tidy },
  { keys: "Tab", does: "Go to the next step or control; Enter selects it" },
  { keys: "Arrows", does: "Move the selected steps, or move through the table" },
  { keys: "Delete", does: "Delete what is selected on the canvas" },
  { keys: "Escape", does: "Close the settings", act: () => select() },
  { keys: "Ctrl /", does: "Show this list", act: showShortcuts },
];

export const isOnFlowScreen = (): boolean =>
  useScreen.getState().screen === "Flow" && !document.querySelector("dialog[open]");

export function onShortcut(event: KeyboardEvent): void {
  if (event.defaultPrevented || !isOnFlowScreen()) return;
  const pressed = [(event.ctrlKey || event.metaKey) && "ctrl", event.shiftKey && "shift", event.key?.toLowerCase()];
  const found = SHORTCUTS.find(({ keys }) => keys.toLowerCase() === pressed.filter(Boolean).join(" "));
  if (!found?.act || (isTyping(event) && !found.whileTyping)) return;
  event.preventDefault();
  if (found.repeats || !event.repeat) found.act();
}

export function showShortcuts(): void {
  const command = navigator.platform.startsWith("Mac") ? "⌘" : "Ctrl";
  const body = (
    <dl className="shortcuts">
      {SHORTCUTS.map(({ keys, does }) => (
        <div key={keys}>
          <dt>{does}</dt>
          <dd>
            {keys.split(" ").map((key) => (
              <kbd key={key}>{key.replace("Ctrl", command)}</kbd>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
  showDialog({ title: "Keyboard shortcuts", body });
}
