/** The open flow, its history, and what is selected in it. */
import { create } from "zustand";
import type { FlowDocument, FlowNode, Port, Position } from "../generated/types";
import { addNode, emptyFlow, firstSlot, MAIN, nextId, specOf, withPositions } from "./document";

const MOST_UNDOS = 200;

interface FlowState {
  /** Its key among the saved flows. */
  id: string;
  flow: FlowDocument;
  /** The ids of nodes and notes. */
  selection: string[];
  past: FlowDocument[];
  future: FlowDocument[];
}

export const useFlow = create<FlowState>(() => ({
  id: "main",
  flow: emptyFlow(),
  selection: [],
  past: [],
  future: [],
}));

let lastGesture: { name: string; at: number } | undefined;

/** Edits of one `gesture` that follow each other closely, such as keystrokes in a field, are undone together. */
export function edit(change: (flow: FlowDocument) => FlowDocument, gesture = ""): void {
  const continues = gesture !== "" && lastGesture?.name === gesture && Date.now() - lastGesture.at < 1500;
  lastGesture = { name: gesture, at: Date.now() };
  const { flow, past } = useFlow.getState();
  show(change(flow), continues ? past : [...past.slice(-MOST_UNDOS), flow], []);
}

function show(flow: FlowDocument, past: FlowDocument[], future: FlowDocument[]): void {
  const ids = new Set([...flow.nodes, ...(flow.notes ?? [])].map(({ id }) => id));
  useFlow.setState(({ selection }) => ({ flow, past, future, selection: selection.filter((id) => ids.has(id)) }));
}

export function undo(): void {
  const { flow, past, future } = useFlow.getState();
  const previous = past.at(-1);
  lastGesture = undefined;
  if (previous) show(previous, past.slice(0, -1), [flow, ...future]);
}

export function redo(): void {
  const { flow, past, future } = useFlow.getState();
  if (future[0]) show(future[0], [...past, flow], future.slice(1));
}

export function openFlow(id: string, flow: FlowDocument): void {
  lastGesture = undefined;
  useFlow.setState({ id, flow: withPositions(flow), selection: [], past: [], future: [] });
}

export function select(...selection: string[]): void {
  useFlow.setState({ selection });
}

function selectedNode({ flow, selection }: FlowState): FlowNode | undefined {
  return selection.length === 1 ? flow.nodes.find((node) => node.id === selection[0]) : undefined;
}

export const useSelectedNode = (): FlowNode | undefined => useFlow(selectedNode);

export interface Placing {
  settings?: FlowNode["settings"];
  position?: Position;
  /** By default the selected node, unless the new one is put at a position. */
  after?: Required<Port>;
}

export function createNode(type: string, { settings, position, after }: Placing = {}, gesture = ""): string {
  const state = useFlow.getState();
  const [spec, selected, id] = [specOf(type), selectedNode(state), nextId(state.flow)];
  const source = after ?? (selected && !position ? { node: selected.id, output: MAIN } : undefined);
  const slot = source && spec ? firstSlot(spec) : undefined;
  const input = source?.output === MAIN ? source.node : source;
  const inputs = slot === undefined || !input ? [] : [...Array<null>(slot).fill(null), input];
  edit((flow) => addNode(flow, { id, type, settings: settings ?? spec?.starter, inputs, position }), gesture);
  select(id);
  return id;
}
