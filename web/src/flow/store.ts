/** The open flow, its history, and the selected node. */
import { create } from "zustand";
import type { FlowDocument, FlowNode, Position } from "../generated/types";
import { addNode, emptyFlow, nextId, specOf, withPositions } from "./document";

const MOST_UNDOS = 200;

interface FlowState {
  flow: FlowDocument;
  selected: string | null;
  past: FlowDocument[];
  future: FlowDocument[];
}

export const useFlow = create<FlowState>(() => ({ flow: emptyFlow(), selected: null, past: [], future: [] }));

let lastGesture: { name: string; at: number } | undefined;

/** Edits of one `gesture` that follow each other closely, such as keystrokes in a field, are undone together. */
export function edit(change: (flow: FlowDocument) => FlowDocument, gesture = ""): void {
  const continues = gesture !== "" && lastGesture?.name === gesture && Date.now() - lastGesture.at < 1500;
  lastGesture = { name: gesture, at: Date.now() };
  const { flow, past } = useFlow.getState();
  show(change(flow), continues ? past : [...past.slice(-MOST_UNDOS), flow], []);
}

function show(flow: FlowDocument, past: FlowDocument[], future: FlowDocument[]): void {
  const { selected } = useFlow.getState();
  useFlow.setState({ flow, past, future, selected: flow.nodes.some((node) => node.id === selected) ? selected : null });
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

export function openFlow(flow: FlowDocument): void {
  useFlow.setState({ flow: withPositions(flow), selected: null, past: [], future: [] });
}

export function select(selected: string | null): void {
  useFlow.setState({ selected });
}

export function useSelectedNode(): FlowNode | undefined {
  return useFlow(({ flow, selected }) => flow.nodes.find((node) => node.id === selected));
}

/** Unless it is dropped at a position, a node that takes an input is joined to the selected one. */
export function createNode(type: string, settings?: FlowNode["settings"], position?: Position): void {
  const { flow, selected } = useFlow.getState();
  const spec = specOf(type);
  const inputs = selected && !position && (spec?.variadic || (spec?.inputs.length && !spec.optional)) ? [selected] : [];
  const id = nextId(flow);
  edit((current) => addNode(current, { id, type, settings: settings ?? spec?.starter, inputs, position }));
  select(id);
}
