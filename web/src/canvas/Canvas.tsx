import {
  Background,
  type Connection,
  Controls,
  type Edge,
  type EdgeChange,
  type FinalConnectionState,
  type NodeChange,
  ReactFlow,
  useReactFlow,
} from "@xyflow/react";
import { type DragEvent, type KeyboardEvent, useEffect, useMemo, useState } from "react";
import { connect, inputNames, isFedBy, MAIN, moveNode, NODE_SIZE, portsOf, removeNode, specOf } from "../flow/document";
import { createNode, edit, select, useFlow } from "../flow/store";
import type { FlowDocument, Position } from "../generated/types";
import { type CardNode, NodeCard } from "./NodeCard";
import { NODE_DRAG_TYPE } from "./Palette";

const NODE_TYPES = { card: NodeCard };
const FIT = { maxZoom: 1, minZoom: 0.4, padding: 0.08 };

function edgesOf(flow: FlowDocument, selected: string | null): Edge[] {
  return flow.nodes.flatMap((node) =>
    portsOf(node).flatMap((port, slot) => {
      const id = `${slot} ${node.id}`;
      const ends = port && { source: port.node, sourceHandle: port.output, target: node.id, targetHandle: `${slot}` };
      return ends ? [{ id, ...ends, selected: id === selected }] : [];
    }),
  );
}

function join({ source, sourceHandle, target, targetHandle }: Connection): void {
  edit((flow) => connect(flow, target, Number(targetHandle), { node: source, output: sourceHandle ?? MAIN }));
}

/** A wire let go anywhere on a node takes its first free input. */
function joinToCard(event: MouseEvent | TouchEvent, { isValid, fromHandle }: FinalConnectionState): void {
  const { flow } = useFlow.getState();
  const id = (event.target as Element).closest?.(".react-flow__node")?.getAttribute("data-id");
  const node = flow.nodes.find((each) => each.id === id);
  if (isValid || !node || fromHandle?.type !== "source" || isFedBy(flow, fromHandle.nodeId, node.id)) return;
  const free = inputNames(node).findIndex((_, slot) => !portsOf(node)[slot]);
  if (free < 0) return;
  join({ source: fromHandle.nodeId, sourceHandle: fromHandle.id ?? null, target: node.id, targetHandle: `${free}` });
}

export function Canvas() {
  const { flow, selected } = useFlow();
  const [selectedEdge, setSelectedEdge] = useState<string | null>(null);
  // A drag reaches the document only when it ends, so that it is saved and undone as one edit.
  const [dragged, setDragged] = useState<{ id: string; position: Position } | null>(null);
  const view = useReactFlow();

  const nodes = useMemo(
    () =>
      flow.nodes.map(
        (node): CardNode => ({
          id: node.id,
          type: "card",
          data: { node },
          position: (dragged?.id === node.id ? dragged.position : node.position) ?? { x: 0, y: 0 },
          selected: node.id === selected,
          ariaLabel: `${specOf(node.type)?.title ?? node.type} ${node.id}`,
          measured: NODE_SIZE,
          ...NODE_SIZE,
        }),
      ),
    [flow, selected, dragged],
  );
  const edges = useMemo(() => edgesOf(flow, selectedEdge), [flow, selectedEdge]);

  const [placedByHand, setPlacedByHand] = useState(0);
  const arrivals = flow.nodes.length - placedByHand;
  useEffect(() => {
    // After the drawer has opened and taken its share of the width.
    const timer = arrivals ? setTimeout(() => view.fitView({ ...FIT, duration: 150 }), 50) : undefined;
    return () => clearTimeout(timer);
  }, [arrivals, view]);
  useEffect(() => {
    const refit = () => view.fitView(FIT);
    addEventListener("resize", refit);
    return () => removeEventListener("resize", refit);
  }, [view]);

  function onNodesChange(changes: Iterable<NodeChange<CardNode>>) {
    for (const change of changes) {
      if (change.type === "select" && (change.selected || useFlow.getState().selected === change.id)) {
        select(change.selected ? change.id : null);
      } else if (change.type === "position" && change.position) {
        const { id, position, dragging } = change;
        setDragged(dragging ? { id, position } : null);
        if (!dragging) edit((current) => moveNode(current, id, position), `move ${id}`);
      }
    }
  }

  function onEdgesChange(changes: Iterable<EdgeChange>) {
    const picks = [...changes].filter((change) => change.type === "select");
    if (picks.length > 0) setSelectedEdge(picks.find((change) => change.selected)?.id ?? null);
  }

  // Only while the canvas has the focus: elsewhere these keys belong to what the user is editing.
  function onKeyDown({ key }: KeyboardEvent) {
    if (key !== "Delete" && key !== "Backspace") return;
    const edge = edges.find((each) => each.selected);
    if (edge) edit((current) => connect(current, edge.target, Number(edge.targetHandle), null));
    else if (selected) edit((current) => removeNode(current, selected));
  }

  function onDrop(event: DragEvent) {
    const kind = event.dataTransfer.getData(NODE_DRAG_TYPE);
    if (!specOf(kind)) return;
    const { x, y } = view.screenToFlowPosition({ x: event.clientX, y: event.clientY });
    setPlacedByHand(placedByHand + 1);
    createNode(kind, undefined, { x: Math.round(x - NODE_SIZE.width / 2), y: Math.round(y - NODE_SIZE.height / 2) });
  }

  return (
    <ReactFlow
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      onNodesChange={onNodesChange}
      onEdgesChange={onEdgesChange}
      onConnect={join}
      isValidConnection={({ source, target }) => !isFedBy(flow, source, target)}
      onDragOver={(event) => event.preventDefault()}
      onDrop={onDrop}
      deleteKeyCode={null}
      onKeyDown={onKeyDown}
      onConnectEnd={joinToCard}
      multiSelectionKeyCode={null}
      selectionKeyCode={null}
      connectionRadius={32}
      minZoom={0.2}
    >
      <Background gap={18} />
      <Controls showInteractive={false} fitViewOptions={FIT} />
    </ReactFlow>
  );
}
