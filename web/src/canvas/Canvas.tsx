import {
  Background,
  type Dimensions,
  type EdgeChange,
  type FinalConnectionState,
  type NodeChange,
  ReactFlow,
  SelectionMode,
  useReactFlow,
  useViewportStore,
} from "@xyflow/react";
import { type DragEvent, type KeyboardEvent, useEffect, useMemo, useRef, useState } from "react";
import { deleteSelection } from "../flow/commands";
import { dependsOn, MAIN, move, NODE_SIZE, nodesAndNotes, specOf } from "../flow/document";
import { askToRenameGroup, setFolded } from "../flow/groupCommands";
import { adoptedByFrames, groupOf } from "../flow/groups";
import { lockedSteps, useReadonly } from "../flow/limits";
import { edit, isRefused, select, useFlow } from "../flow/store";
import type { Position } from "../generated/types";
import { isTyping } from "../ui/keys";
import { disconnect, edgeAt, edgesOf, insertOn, join, joinToCard, type Point, pointOf } from "./edges";
import { FoldedGroup, GroupFrame } from "./GroupCards";
import { Hints } from "./Hints";
import { NodeCard } from "./NodeCard";
import { NoteCard } from "./NoteCard";
import { askToNameStep } from "./names";
import { addStep, NODE_DRAG_TYPE, showPicker } from "./Palette";
import { Tools } from "./Tools";
import { type CanvasNode, itemsOf, useCanvasEdges, useCanvasNodes } from "./useDrawing";
import { useAutomaticView } from "./useView";
import { detailAt, MIN_ZOOM } from "./viewport";
import { Wire } from "./Wire";

const NODE_TYPES = { card: NodeCard, note: NoteCard, frame: GroupFrame, folded: FoldedGroup };
const EDGE_TYPES = { wire: Wire };
const MULTI_SELECT_KEYS = ["Control", "Meta", "Shift"];

/** A step that is selected from elsewhere, such as by a search or an error, must be seen. */
function useUnfoldingSelected(): void {
  const hiding = useFlow(({ flow, selection }) => {
    const step = selection.length === 1 ? flow.nodes.find(({ id }) => id === selection[0]) : undefined;
    const group = groupOf(flow, step);
    return group?.folded ? group.id : undefined;
  });
  useEffect(() => {
    if (hiding !== undefined) setFolded(hiding, false);
  }, [hiding]);
}

export function Canvas() {
  const { flow, selection } = useFlow();
  const readonly = useReadonly();
  const view = useReactFlow();
  const detail = useViewportStore(({ transform }) => detailAt(transform[2]));
  const [selectedEdge, setSelectedEdge] = useState<string>();
  const [edgeUnderDrag, setEdgeUnderDrag] = useState<string>();
  const [isPickingSeveral, setPickingSeveral] = useState(false);
  const [isDrawingBox, setDrawingBox] = useState(false);
  // A drag reaches the document only when it ends, so that it is saved and undone as one edit.
  const [dragged, setDragged] = useState(new Map<string, Position>());
  const [sizes, setSizes] = useState(new Map<string, Dimensions>());
  const isDragging = useRef(false);

  const shown = useMemo(() => (dragged.size > 0 ? move(flow, dragged) : flow), [flow, dragged]);
  const wires = useMemo(() => edgesOf(flow), [flow]);
  const wire = selection.length === 0 ? wires.find(({ id }) => id === selectedEdge) : undefined;
  const edges = useCanvasEdges(shown, wires, selection, [wire?.id, edgeUnderDrag]);
  const nodes = useCanvasNodes(shown, wires, selection, sizes);
  const nodeOf = (id: string) => nodes.find((node) => node.id === id) as CanvasNode;
  useUnfoldingSelected();
  useAutomaticView(() => isDragging.current || isDrawingBox || isPickingSeveral);

  function pick(picks: Array<{ id: string; selected: boolean }>) {
    const chosen = new Set(useFlow.getState().selection);
    for (const { id, selected } of picks)
      for (const item of itemsOf(nodeOf(id))) chosen[selected ? "add" : "delete"](item);
    select(...chosen);
  }

  /** A group takes its steps along. */
  function positionsAfter(moves: Array<{ id: string; position?: Position }>): Map<string, Position> {
    const now = new Map(nodesAndNotes(shown).map(({ id, position }) => [id, position as Position]));
    const positions = moves.flatMap(({ id, position: to }) => {
      const node = nodeOf(id);
      const by = to && { x: to.x - node.position.x, y: to.y - node.position.y };
      const moved = (from: Position) => ({ x: from.x + (by?.x ?? 0), y: from.y + (by?.y ?? 0) });
      return by ? itemsOf(node).map((item) => [item, moved(now.get(item) as Position)] as const) : [];
    });
    return new Map(positions);
  }

  function onNodesChange(given: Iterable<NodeChange<CanvasNode>>) {
    const changes = [...given].filter((change) => "id" in change && nodeOf(change.id));
    const picks = changes.filter((change) => change.type === "select");
    if (picks.length > 0 && !isPickingSeveral) pick(picks);
    const measured = changes.flatMap((c) =>
      c.type === "dimensions" && c.dimensions ? [[c.id, c.dimensions] as const] : [],
    );
    if (measured.length > 0) setSizes((before) => new Map([...before, ...measured]));
    const moves = changes.filter((change) => change.type === "position");
    const positions = positionsAfter(moves);
    if (positions.size === 0) return;
    isDragging.current = Boolean(moves[0]?.dragging);
    setDragged(isDragging.current ? positions : new Map());
    const ids = [...positions.keys()];
    if (!isDragging.current) edit((current) => adoptedByFrames(move(current, positions), ids), `move ${ids}`);
  }

  function onEdgesChange(changes: Iterable<EdgeChange>) {
    const picks = [...changes].filter((change) => change.type === "select");
    if (picks.length > 0) setSelectedEdge(picks.find((change) => change.selected)?.id);
  }

  function askToName(node: CanvasNode | undefined) {
    if (readonly || !node) return;
    if (node.type === "card" && !lockedSteps().has(node.id)) askToNameStep(node.id);
    else if ("group" in node.data) askToRenameGroup(node.data.group.id);
  }

  // Only while the canvas has the focus: elsewhere these keys belong to what the user is editing.
  function onKeyDown({ key, nativeEvent }: KeyboardEvent) {
    if (isTyping(nativeEvent)) return;
    if (key === "F2") askToName(nodes.find(({ selected }) => selected));
    if (key !== "Delete" && key !== "Backspace") return;
    if (wire) disconnect(wire);
    else deleteSelection();
  }

  function pointedAt({ clientX, clientY }: Point, across: number): Position {
    const { x, y } = view.screenToFlowPosition({ x: clientX, y: clientY });
    return { x: Math.round(x - across * NODE_SIZE.width), y: Math.round(y - NODE_SIZE.height / 2) };
  }

  /** Dropping a connection on the empty canvas opens the step picker. */
  function onConnectEnd(event: MouseEvent | TouchEvent, { isValid, fromHandle }: FinalConnectionState) {
    const point = pointOf(event);
    // The target of a touch is where it began.
    const target = document.elementFromPoint(point.clientX, point.clientY);
    if (isValid || fromHandle?.type !== "source" || !target) return;
    const after = { node: fromHandle.nodeId, output: fromHandle.id ?? MAIN };
    const card = target.closest(".react-flow__node")?.getAttribute("data-id");
    if (card) joinToCard(after.node, after.output, card);
    else if (target.closest(".react-flow")) showPicker({ after, position: pointedAt(point, 0), where: "branch" });
  }

  function putOnEdge(id: string, point: Point, gesture: string) {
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
      data-detail={detail}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      defaultViewport={{ x: 60, y: 120, zoom: 1 }}
      onNodesChange={onNodesChange}
      onEdgesChange={onEdgesChange}
      onNodeClick={(_, { id, type, selected }) =>
        isPickingSeveral && type !== "frame" && pick([{ id, selected: !selected }])
      }
      onNodeDoubleClick={(_, node) =>
        node.type === "folded" ? setFolded(node.data.group.id, false) : isPickingSeveral || askToName(node)
      }
      onConnect={join}
      onConnectEnd={onConnectEnd}
      isValidConnection={({ source, target }) => !dependsOn(flow, source, target)}
      onDragOver={(event) => [event.preventDefault(), setEdgeUnderDrag(edgeAt(event))]}
      onDrop={onDrop}
      onNodeDrag={(event, node) => isUnconnected(node) && setEdgeUnderDrag(edgeAt(pointOf(event)))}
      onNodeDragStop={(event, node) => isUnconnected(node) && putOnEdge(node.id, pointOf(event), `move ${node.id}`)}
      onSelectionStart={() => setDrawingBox(true)}
      onSelectionEnd={() => setDrawingBox(false)}
      onKeyDown={onKeyDown}
      nodesDraggable={!readonly}
      nodesConnectable={!readonly}
      deleteKeyCode={null}
      // A raised connection would cover the + of the step that it leaves.
      elevateEdgesOnSelect={false}
      multiSelectionKeyCode={MULTI_SELECT_KEYS}
      selectionMode={SelectionMode.Partial}
      connectOnClick={false}
      connectionRadius={32}
      zoomOnDoubleClick={false}
      minZoom={MIN_ZOOM}
    >
      {detail !== "icons" && <Background gap={20} />}
      <Hints />
      <Tools isPickingSeveral={isPickingSeveral} onPickSeveral={setPickingSeveral} wire={wire} />
    </ReactFlow>
  );
}
