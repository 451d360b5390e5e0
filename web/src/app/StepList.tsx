/** The flow as a list, for when the table has the window, and for narrow screens. */
import {
  CircleAlert,
  Copy,
  Ellipsis,
  Lock,
  Pencil,
  Plus,
  RotateCcw,
  Search,
  SlidersHorizontal,
  Trash2,
  TriangleAlert,
} from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { showFinder } from "../canvas/Finder";
import { portLabel } from "../canvas/NodeCard";
import { askToNameStep } from "../canvas/names";
import { showPicker } from "../canvas/Palette";
import { deleteSelection, duplicateSelection } from "../flow/commands";
import { MAIN, portsOf, specOf } from "../flow/document";
import { groupOf } from "../flow/groups";
import { useInspection } from "../flow/inspection";
import { stepLabel } from "../flow/labels";
import { useIsLocked, useReadonly } from "../flow/limits";
import { inReadingOrder } from "../flow/order";
import { isUnfinished, useProblem } from "../flow/problems";
import { useRenameNotices } from "../flow/renames";
import { askToReset, useMayReset } from "../flow/reset";
import { select, useFlow } from "../flow/store";
import type { FlowDocument, FlowNode } from "../generated/types";
import { IconButton } from "../ui/IconButton";
import { Menu } from "../ui/Menu";
import { NodeIcon } from "../ui/NodeIcon";
import { listed, pluralize } from "../ui/words";

/** Where the step's rows come from, unless that is simply the step above it. */
function sourcesOf(flow: FlowDocument, node: FlowNode, above: FlowNode | undefined): string {
  const ports = portsOf(node).filter((port) => port !== null);
  if (ports.every((port) => port.node === above?.id && port.output === MAIN)) return "";
  const names = ports.map(({ node, output }) =>
    output === MAIN ? stepLabel(flow, node) : `${stepLabel(flow, node)} (${portLabel(output)})`,
  );
  return `From ${listed(names, 3)}`;
}

interface StepProps {
  node: FlowNode;
  above: FlowNode | undefined;
  onSettings(): void;
}

function Step({ node, above, onSettings }: StepProps) {
  const { id } = node;
  const flow = useFlow((state) => state.flow);
  const isSelected = useFlow(({ selection }) => selection.includes(id));
  const state = useInspection((all) => all.nodes.get(id));
  const [problem, toCheck, readonly] = [useProblem(id), useRenameNotices(id), useReadonly()];
  const isLocked = useIsLocked(id);
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isSelected) row.current?.scrollIntoView({ block: "nearest" });
  }, [isSelected]);

  const own = problem?.node === id ? problem : null;
  const warning = [...toCheck, ...(state?.notices ?? [])].find(({ level }) => level === "warning");
  const [label, sources] = [stepLabel(flow, id), sourcesOf(flow, node, above)];
  const caption = own?.message ?? (node.description || state?.caption);
  const size = state?.rows != null && !problem ? pluralize(state.rows, "row") : "";
  const group = groupOf(flow, node);
  const startsGroup = group !== groupOf(flow, above);
  return (
    <>
      {startsGroup && <li className="group-title">{group?.name ?? "In no group"}</li>}
      <li ref={row} data-follows={!startsGroup && portsOf(node).some((port) => port && port.node === above?.id)}>
        <button
          type="button"
          className="side-item"
          aria-current={isSelected}
          title={caption}
          onClick={() => select(id)}
          onDoubleClick={onSettings}
        >
          <NodeIcon spec={specOf(node.type)} />
          <span className="two-lines spacer">
            <strong>{label}</strong>
            <small>{[size, caption].filter(Boolean).join(" · ")}</small>
            {sources && <small>{sources}</small>}
          </span>
          {isLocked && <Lock size={13} role="img" aria-label="Locked" />}
          {own && !isUnfinished(own) ? (
            <CircleAlert size={15} data-level="error" role="img" aria-label="Error" />
          ) : (
            warning && <TriangleAlert size={15} data-level="warning" role="img" aria-label={warning.text} />
          )}
        </button>
        {isSelected && <IconButton icon={SlidersHorizontal} label={`Settings of ${label}`} onClick={onSettings} />}
        {isSelected && !readonly && (
          <Menu
            items={[
              { label: "Add the next step…", icon: Plus, act: () => showPicker({ after: { node: id, output: MAIN } }) },
              ...(state?.output_names ?? [])
                .filter((output) => output !== MAIN)
                .map((output) => ({
                  label: `Add a step after ${portLabel(output)}…`,
                  icon: Plus,
                  act: () => showPicker({ after: { node: id, output } }),
                })),
              { label: "Name…", icon: Pencil, act: () => askToNameStep(id) },
              { label: "Duplicate", icon: Copy, act: () => [select(id), duplicateSelection()] },
              { label: "Delete", icon: Trash2, act: () => [select(id), deleteSelection()] },
            ]}
          >
            <button type="button" className="icon-button" aria-label={`Menu of ${label}`}>
              <Ellipsis size={15} />
            </button>
          </Menu>
        )}
      </li>
    </>
  );
}

function onKeyDown(event: KeyboardEvent<HTMLElement>) {
  const steps = [...event.currentTarget.querySelectorAll<HTMLElement>(".side-item")];
  const at = steps.indexOf(event.target as HTMLElement);
  const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: steps.length - 1 }[event.key];
  if (at < 0 || (next === undefined && event.key !== "Delete")) return;
  event.preventDefault();
  const target = steps[next ?? at];
  target?.focus();
  target?.click();
  if (next === undefined) deleteSelection();
}

export function StepList({ onSettings }: { onSettings(): void }) {
  const steps = inReadingOrder(useFlow((state) => state.flow));
  const [readonly, mayReset] = [useReadonly(), useMayReset()];
  return (
    <nav className="step-list scrolling" aria-label="Steps of the flow" onKeyDown={onKeyDown}>
      <ol>
        {steps.map((node, index) => (
          <Step key={node.id} node={node} above={steps[index - 1]} onSettings={onSettings} />
        ))}
      </ol>
      <div className="choices">
        {!readonly && (
          <button type="button" className="quiet" onClick={() => showPicker()}>
            <Plus size={14} /> Add a step
          </button>
        )}
        <span className="spacer" />
        <IconButton icon={Search} label="Find a step or a column" onClick={showFinder} />
        {mayReset && <IconButton icon={RotateCcw} label="Reset the flow" onClick={askToReset} />}
      </div>
    </nav>
  );
}
