import {
  Background,
  type Dimensions,
  type EdgeChange,
  type FinalConnectionState,
  type NodeChange,
  Panel,
  ReactFlow,
  useReactFlow,
  useViewportStore,
} from "@xyflow/react";
import { Maximize, Network, Plus, StickyNote, ZoomIn, ZoomOut } from "lucide-react";
import { type DragEvent, type KeyboardEvent, useEffect, useMemo, useRef, useState } from "react";
import { addNote, deleteSelection, tidy } from "../flow/commands";
import { connect, dependsOn, MAIN, move, NODE_SIZE, specOf } from "../flow/document";
import { useReadonly } from "../flow/limits";
import { edit, isRefused, select, useFlow } from "../flow/store";
import type { Position } from "../generated/types";
import { IconButton } from "../ui/IconButton";
import { isTyping } from "../ui/keys";
import { edgeAt, edgesOf, insertOn, join, joinToCard } from "./edges";
import { Hints } from "./Hints";
import { NodeCard } from "./NodeCard";
import { NoteCard } from "./NoteCard";
import { addStep, NODE_DRAG_TYPE, showPicker } from "./Palette";
import { type CanvasNode, useCanvasNodes } from "./useCanvasNodes";

const NODE_TYPES = { card: NodeCard, note: NoteCard };
const FIT = { maxZoom: 1, minZoom: 0.3, padding: 40 };
const MULTI_SELECT_KEYS = ["Control", "Meta", "Shift"];

/** Keeps the selection visible, including when the drawer opens and narrows the canvas. */
function useSelectionInView(selection: string[]): void {
  const view = useReactFlow();
  const [width, height] = [useViewportStore((state) => state.width), useViewportStore((state) => state.height)];
  useEffect(() => {
    const timer = setTimeout(() => {
      const nodes = selection.filter(view.getNode);
      if (nodes.length === 0) return;
      const [bounds, { x, y, zoom }] = [view.getNodesBounds(nodes), view.getViewport()];
      const [left, top] = [bounds.x * zoom + x, bounds.y * zoom + y];
      if (left >= 0 && top >= 0 && left + bounds.width * zoom <= width && top + bounds.height * zoom <= height) return;
      // A small flow is fitted into view completely. In a large one, the view only moves to the selection.
      const isSmall = view.getNodesBounds(view.getNodes()).width * 0.45 < width;
      void view.fitView(
        isSmall ? { ...FIT, duration: 150 } : { nodes: nodes.map((id) => ({ id })), maxZoom: zoom, duration: 150 },
      );
    }, 60);
    return () => clearTimeout(timer);
  }, [selection, view, width, height]);
}

function Tools({ readonly }: { readonly: boolean }) {
  const view = useReactFlow();
  const [width, height] = [useViewportStore((state) => state.width), useViewportStore((state) => state.height)];
  function addNoteInView() {
    const { x, y, zoom } = view.getViewport();
    addNote({ x: Math.round((width / 2 - x) / zoom - 100), y: Math.round((height / 8 - y) / zoom) });
  }
  return (
    <Panel position="bottom-left" className="canvas-tools">
      {!readonly && (
        <>
          <IconButton icon={Plus} label="Add a step" onClick={() => showPicker()} />
          <IconButton icon={StickyNote} label="Add a note" onClick={addNoteInView} />
          <IconButton icon={Network} label="Tidy the layout" onClick={() => tidy().then(() => view.fitView(FIT))} />
        </>
      )}
      <IconButton icon={ZoomOut} label="Zoom out" onClick={() => view.zoomOut()} />
      <IconButton icon={ZoomIn} label="Zoom in" onClick={() => view.zoomIn()} />
      <IconButton icon={Maximize} label="Show all" onClick={() => view.fitView(FIT)} />
    </Panel>
  );
}

export function Canvas() {
  const { flow, selection } = useFlow();
  const readonly = useReadonly();
  const view = useReactFlow();
  const [selectedEdge, setSelectedEdge] = useState<string>();
  const [edgeUnderDrag, setEdgeUnderDrag] = useState<string>();
  // A drag reaches the document only when it ends, so that it is saved and undone as one edit.
  const [dragged, setDragged] = useState(new Map<string, Position>());
  const [sizes, setSizes] = useState(new Map<string, Dimensions>());
  const startedWithNodes = useRef(flow.nodes.length > 0);

  const wires = useMemo(() => edgesOf(flow), [flow]);
  const edges = useMemo(
    () => wires.map((edge) => ([selectedEdge, edgeUnderDrag].includes(edge.id) ? { ...edge, selected: true } : edge)),
    [wires, selectedEdge, edgeUnderDrag],
  );
  const nodes = useCanvasNodes(flow, wires, selection, dragged, sizes);
  useSelectionInView(selection);

  function onNodesChange(given: Iterable<NodeChange<CanvasNode>>) {
    const changes = [...given];
    const picks = changes.filter((change) => change.type === "select");
    if (picks.length > 0) {
      const chosen = new Set(useFlow.getState().selection);
      for (const { id, selected } of picks) chosen[selected ? "add" : "delete"](id);
      select(...chosen);
    }
    const measured = changes.flatMap((c) =>
      c.type === "dimensions" && c.dimensions ? [[c.id, c.dimensions] as const] : [],
    );
    if (measured.length > 0) setSizes((before) => new Map([...before, ...measured]));
    const moves = changes.filter((change) => change.type === "position");
    const positions = new Map(moves.flatMap(({ id, position }) => (position ? [[id, position] as const] : [])));
    if (positions.size === 0) return;
    setDragged(moves[0]?.dragging ? positions : new Map());
    if (!moves[0]?.dragging) edit((current) => move(current, positions), `move ${[...positions.keys()]}`);
  }

  function onEdgesChange(changes: Iterable<EdgeChange>) {
    const picks = [...changes].filter((change) => change.type === "select");
    if (picks.length > 0) setSelectedEdge(picks.find((change) => change.selected)?.id);
  }

  // Only while the canvas has the focus: elsewhere these keys belong to what the user is editing.
  function onKeyDown({ key, nativeEvent }: KeyboardEvent) {
    if ((key !== "Delete" && key !== "Backspace") || isTyping(nativeEvent)) return;
    const edge = wires.find(({ id }) => id === selectedEdge);
    if (selection.length > 0 || !edge) deleteSelection();
    else edit((current) => connect(current, edge.target, Number(edge.targetHandle), null));
  }

  function pointedAt({ clientX, clientY }: { clientX: number; clientY: number }, across: number): Position {
    const { x, y } = view.screenToFlowPosition({ x: clientX, y: clientY });
    return { x: Math.round(x - across * NODE_SIZE.width), y: Math.round(y - NODE_SIZE.height / 2) };
  }

  /** Dropping a connection on the empty canvas opens the step picker. */
  function onConnectEnd(event: MouseEvent | TouchEvent, { isValid, fromHandle }: FinalConnectionState) {
    if (isValid || fromHandle?.type !== "source" || !(event.target instanceof Element)) return;
    const after = { node: fromHandle.nodeId, output: fromHandle.id ?? MAIN };
    const card = event.target.closest(".react-flow__node")?.getAttribute("data-id");
    if (card) joinToCard(after.node, after.output, card);
    else if (event.target.closest(".react-flow") && "clientX" in event)
      showPicker({ after, position: pointedAt(event, 0), where: "branch" });
  }

  function putOnEdge(id: string, point: { clientX: number; clientY: number }, gesture: string) {
    insertOn(
      wires.find((edge) => edge.id === edgeAt(point)),
      id,
      gesture,
    );
    setEdgeUnderDrag(undefined);
  }

  function onDrop(event: DragEvent) {
    const { kind, settings } = JSON.parse(event.dataTransfer.getData(NODE_DRAG_TYPE) || "{}");
    const [spec, gesture] = [specOf(kind), `drop ${event.timeStamp}`];
    if (spec && !isRefused([kind]))
      putOnEdge(addStep({ spec, settings }, { position: pointedAt(event, 0.5) }, gesture), event, gesture);
  }

  const isUnconnected = ({ id, type }: CanvasNode) =>
    type === "card" && !wires.some(({ source, target }) => id === source || id === target);
  return (
    <ReactFlow
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      fitView={startedWithNodes.current}
      fitViewOptions={FIT}
      defaultViewport={{ x: 60, y: 120, zoom: 1 }}
      onNodesChange={onNodesChange}
      onEdgesChange={onEdgesChange}
      onConnect={join}
      onConnectEnd={onConnectEnd}
      isValidConnection={({ source, target }) => !dependsOn(flow, source, target)}
      onDragOver={(event) => [event.preventDefault(), setEdgeUnderDrag(edgeAt(event))]}
      onDrop={onDrop}
      onNodeDrag={(event, node) => isUnconnected(node) && "clientX" in event && setEdgeUnderDrag(edgeAt(event))}
      onNodeDragStop={(event, node) =>
        isUnconnected(node) && "clientX" in event && putOnEdge(node.id, event, `move ${node.id}`)
      }
      onKeyDown={onKeyDown}
      nodesDraggable={!readonly}
      nodesConnectable={!readonly}
      deleteKeyCode={null}
      // A raised connection would cover the + of the step that it leaves.
      elevateEdgesOnSelect={false}
      multiSelectionKeyCode={MULTI_SELECT_KEYS}
      connectOnClick={false}
      connectionRadius={32}
      minZoom={0.1}
    >
      <Background gap={20} />
      <Hints />
      <Tools readonly={readonly} />
    </ReactFlow>
  );
}
