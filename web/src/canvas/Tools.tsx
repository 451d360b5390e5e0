/** The buttons over the canvas: the tools that are always there, and those for what is selected. */
import { type Edge, Panel, useReactFlow } from "@xyflow/react";
import {
  Copy,
  Group,
  ListChecks,
  Maximize,
  Network,
  Plus,
  RotateCcw,
  Search,
  StickyNote,
  Trash2,
  Unlink,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import { addNote, deleteSelection, duplicateSelection, tidy } from "../flow/commands";
import { MAIN } from "../flow/document";
import { askToGroup } from "../flow/groupCommands";
import { useReadonly } from "../flow/limits";
import { askToReset, useMayReset } from "../flow/reset";
import { useFlow } from "../flow/store";
import { IconButton } from "../ui/IconButton";
import { disconnect } from "./edges";
import { showFinder } from "./Finder";
import { showPicker } from "./Palette";
import { useCanvasSize, useFit } from "./useView";
import { NAMES_ZOOM } from "./viewport";

interface Props {
  /** Whether a click adds a step to the selection, as it does with Shift. */
  isPickingSeveral: boolean;
  onPickSeveral(isOn: boolean): void;
  wire: Edge | undefined;
}

function WireTools({ wire }: { wire: Edge }) {
  const placing = { after: { node: wire.source, output: wire.sourceHandle ?? MAIN }, where: { before: wire.target } };
  return (
    <section aria-label="Selected wire">
      <button type="button" className="quiet" onClick={() => showPicker(placing)}>
        <Plus size={14} /> Insert a step
      </button>
      <button type="button" className="quiet" onClick={() => disconnect(wire)}>
        <Unlink size={14} /> Disconnect
      </button>
    </section>
  );
}

function SelectionTools({ onDone }: { onDone(): void }) {
  const count = useFlow(({ selection }) => selection.length);
  const hasSteps = useFlow(({ flow, selection }) => flow.nodes.some(({ id }) => selection.includes(id)));
  // A single step has its settings, which offer the same.
  if (count === 0 || (count === 1 && hasSteps)) return null;
  return (
    <section aria-label="Selection">
      <span>{count} selected</span>
      {hasSteps && (
        <button type="button" className="quiet" onClick={() => [onDone(), askToGroup()]}>
          <Group size={14} /> Group
        </button>
      )}
      <IconButton icon={Copy} label="Duplicate" onClick={() => [onDone(), duplicateSelection()]} />
      <IconButton icon={Trash2} label="Delete" onClick={() => [onDone(), deleteSelection()]} />
    </section>
  );
}

export function Tools({ isPickingSeveral, onPickSeveral, wire }: Props) {
  const [view, fit, { width, height }] = [useReactFlow(), useFit(), useCanvasSize()];
  const [readonly, mayReset] = [useReadonly(), useMayReset()];
  function addNoteInView() {
    const { x, y, zoom } = view.getViewport();
    addNote({ x: Math.round((width / 2 - x) / zoom - 100), y: Math.round((height / 8 - y) / zoom) });
  }
  return (
    <Panel position="bottom-left" className="canvas-tools">
      <div>
        {!readonly && (
          <>
            <IconButton icon={Plus} label="Add a step" onClick={() => showPicker()} />
            <IconButton icon={StickyNote} label="Add a note" onClick={addNoteInView} />
            <IconButton
              icon={ListChecks}
              label="Select several, to group or delete them"
              aria-pressed={isPickingSeveral}
              onClick={() => onPickSeveral(!isPickingSeveral)}
            />
            <IconButton icon={Network} label="Tidy the layout" onClick={() => tidy().then(() => fit(NAMES_ZOOM))} />
          </>
        )}
        <IconButton icon={Search} label="Find a step or a column" onClick={showFinder} />
        <IconButton icon={ZoomOut} label="Zoom out" onClick={() => view.zoomOut()} />
        <IconButton icon={ZoomIn} label="Zoom in" onClick={() => view.zoomIn()} />
        <IconButton icon={Maximize} label="Show all" onClick={() => fit()} />
        {mayReset && <IconButton icon={RotateCcw} label="Reset the flow" onClick={askToReset} />}
      </div>
      {!readonly && (wire ? <WireTools wire={wire} /> : <SelectionTools onDone={() => onPickSeveral(false)} />)}
    </Panel>
  );
}
