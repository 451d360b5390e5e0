/** A group on the canvas: a frame around its steps, or one card while it is folded. */
import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { ChevronDown, ChevronRight, Ellipsis } from "lucide-react";
import { NODE_SIZE } from "../flow/document";
import { askToRenameGroup, selectGroup, setAllFolded, setFolded, ungroup } from "../flow/groupCommands";
import { useInspection } from "../flow/inspection";
import { useReadonly } from "../flow/limits";
import { isUnfinished } from "../flow/problems";
import type { Group } from "../generated/types";
import { type Items, Menu } from "../ui/Menu";
import { pluralize } from "../ui/words";
import { Badge } from "./Badge";
import { useOrigins } from "./origins";

export type GroupNode = Node<{ group: Group; steps: string[] }, "frame" | "folded">;

function FoldButton({ group: { id, name = "", folded = false } }: { group: Group }) {
  const [Icon, label] = folded ? [ChevronRight, `Unfold ${name}`] : [ChevronDown, `Fold ${name}`];
  return (
    <button
      type="button"
      className="group-button nodrag"
      aria-label={label}
      title={label}
      onClick={(event) => [event.stopPropagation(), setFolded(id, !folded)]}
      onDoubleClick={(event) => event.stopPropagation()}
    >
      <Icon />
    </button>
  );
}

function GroupMenu({ group: { id, name = "" } }: { group: Group }) {
  const edits: Items = [
    { label: "Rename the group…", act: () => askToRenameGroup(id) },
    { label: "Select its steps", act: () => selectGroup(id) },
    { label: "Ungroup", act: () => ungroup(id) },
    "line",
  ];
  const items: Items = [
    ...(useReadonly() ? [] : edits),
    { label: "Fold all groups", act: () => setAllFolded(true) },
    { label: "Unfold all groups", act: () => setAllFolded(false) },
  ];
  return (
    // biome-ignore lint/a11y: it only keeps the menu's clicks and keys from reaching the canvas
    <span
      className="group-menu"
      onClick={(event) => event.stopPropagation()}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <Menu items={items}>
        <button type="button" className="group-button nodrag" aria-label={`Menu of ${name}`}>
          <Ellipsis />
        </button>
      </Menu>
    </span>
  );
}

export function GroupFrame({ data: { group } }: NodeProps<GroupNode>) {
  return (
    <div className="group-frame">
      <div className="group-header">
        <FoldButton group={group} />
        <strong title={group.name}>{group.name}</strong>
        <GroupMenu group={group} />
      </div>
    </div>
  );
}

export function FoldedGroup({ data: { group, steps } }: NodeProps<GroupNode>) {
  const hasUnfinished = useInspection(({ nodes }) =>
    steps.some((id) => {
      const failure = nodes.get(id)?.failure;
      return failure?.node === id && isUnfinished(failure);
    }),
  );
  const isTraced = useOrigins(({ origins }) => origins.some(({ node }) => steps.includes(node)));
  const port = { isConnectable: false, style: { top: NODE_SIZE.height / 2 } };
  return (
    <div
      className="card folded-group"
      style={{ height: NODE_SIZE.height }}
      data-status={hasUnfinished ? "unfinished" : "ok"}
      data-traced={isTraced}
      title={group.name}
    >
      <Handle type="target" position={Position.Left} {...port} />
      <FoldButton group={group} />
      <div className="card-text">
        <strong>{group.name}</strong>
        <span>{pluralize(steps.length, "step")}</span>
      </div>
      <GroupMenu group={group} />
      {/* They lie on top of each other, with the gravest in front. */}
      {steps.map((id) => (
        <Badge key={id} id={id} />
      ))}
      <Handle type="source" position={Position.Right} {...port} />
    </div>
  );
}
