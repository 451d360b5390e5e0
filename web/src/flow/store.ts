/** The open flow, its history, and what is selected in it. */

import { create } from "zustand";
import { newId } from "../base/ids";
import type { FlowDocument, FlowNode, NodeSpec, Port, Position } from "../generated/types";
import { showBriefly } from "../ui/toasts";
import { concealEdit } from "./credentials";
import { addNode, emptyFlow, MAIN, nextId, nodesAndNotes, portsOf, specOf, withPositions } from "./document";
import { adoptedByFrames } from "./groups";
import { mainResult, type Where, withStep } from "./insertion";
import { assertAllowed, kindsAdded, reasonEditNotAllowed, reasonNotAllowed, refuseFor, useLimits } from "./limits";
import { isSame } from "./merge";
import { namedAfterFirstFile } from "./naming";

const MAX_UNDOS = 200;

interface FlowState {
  /** Its key among the saved flows. */
  id: string;
  flow: FlowDocument;
  /** The ids of nodes and notes. */
  selection: string[];
  /** The step that was just added, until the selection changes. */
  added?: string;
  past: FlowDocument[];
  future: FlowDocument[];
  /** The user has changed or chosen the flow since a host gave it. */
  isTouched: boolean;
}

export const useFlow = create<FlowState>(() => ({
  id: newId(),
  flow: emptyFlow(),
  selection: [],
  past: [],
  future: [],
  isTouched: false,
}));

let lastGesture: { name: string; at: number } | undefined;

// A click or a change of focus starts a new undo step.
function endGesture(): void {
  lastGesture = undefined;
}
for (const type of ["pointerdown", "focusin"]) addEventListener(type, endGesture, { capture: true });

function showsRefusal(reason: string | undefined): boolean {
  if (reason) showBriefly(reason);
  return Boolean(reason);
}

/** Returns true, and shows the reason, if the host does not allow a change that adds these kinds of node. */
export const isRefused = (added: string[] = []): boolean => showsRefusal(reasonNotAllowed(added));

export interface Edit {
  before: FlowDocument;
  after: FlowDocument;
  /** The previous edit was in the same field, however long ago. */
  isSameGesture: boolean;
}

export const editListeners = new Set<(edit: Edit) => void>();

/** Edits of one `gesture` that follow each other closely, such as keystrokes in a field, are undone together. */
export function edit(change: (flow: FlowDocument) => FlowDocument, gesture = ""): boolean {
  const { flow, past } = useFlow.getState();
  const changed = namedAfterFirstFile(flow, concealEdit(flow, change(flow)));
  if (showsRefusal(reasonEditNotAllowed(flow, changed))) return false;
  if (isSame(flow, changed)) return true;
  const isSameGesture = gesture !== "" && lastGesture?.name === gesture;
  const continues = isSameGesture && Date.now() - (lastGesture?.at ?? 0) < 1500;
  // A gesture that ends where it began leaves nothing to undo.
  const isBack = continues && isSame(past.at(-1), changed);
  lastGesture = isBack ? undefined : { name: gesture, at: Date.now() };
  show(changed, isBack ? past.slice(0, -1) : continues ? past : [...past.slice(-MAX_UNDOS), flow], []);
  for (const listener of editListeners) listener({ before: flow, after: changed, isSameGesture });
  return true;
}

/** Changes the flow and its whole history alike, so that the change is no undo step of its own. */
export function amend(change: (flow: FlowDocument) => FlowDocument): void {
  useFlow.setState(({ flow, past, future }) => ({
    flow: change(flow),
    past: past.map(change),
    future: future.map(change),
  }));
}

function show(flow: FlowDocument, past: FlowDocument[], future: FlowDocument[]): void {
  const ids = new Set(nodesAndNotes(flow).map(({ id }) => id));
  const { selection: before } = useFlow.getState();
  // The same list, if it can be, since the view moves to a new selection.
  const selection = before.every((id) => ids.has(id)) ? before : before.filter((id) => ids.has(id));
  useFlow.setState({ flow, past, future, selection, isTouched: true });
}

/** The one step that only `longer` has, and the step that it reads. */
function extraStep(longer: FlowDocument, shorter: FlowDocument): { id?: string; input?: string } {
  const [node, ...more] = longer.nodes.filter(({ id }) => !shorter.nodes.some((other) => other.id === id));
  return node && more.length === 0 ? { id: node.id, input: portsOf(node).find(Boolean)?.node } : {};
}

/** If the selected step comes or goes, the selection moves along, so that its table stays in view. */
function revisit(flow: FlowDocument, past: FlowDocument[], future: FlowDocument[]): void {
  const { flow: left, selection } = useFlow.getState();
  const [gone, back] = [extraStep(left, flow), extraStep(flow, left)];
  const only = selection.length === 1 ? selection[0] : null;
  const next = only === gone.id ? gone.input : only === back.input ? back.id : undefined;
  show(flow, past, future);
  if (next) select(next);
}

export function undo(): void {
  const { flow, past, future } = useFlow.getState();
  const previous = past.at(-1);
  endGesture();
  if (previous && !isRefused()) revisit(previous, past.slice(0, -1), [flow, ...future]);
}

export function redo(): void {
  const { flow, past, future } = useFlow.getState();
  if (future[0] && !isRefused()) revisit(future[0], [...past, flow], future.slice(1));
}

function open(id: string, flow: FlowDocument, isTouched: boolean): void {
  endGesture();
  useFlow.setState({ id, flow: withPositions(flow), selection: [], past: [], future: [], isTouched });
}

/** Opens a flow. If the host stores the open flow, its content is replaced instead, as an undoable edit. */
export function openFlow(id: string, flow: FlowDocument): void {
  if (useLimits.getState().hostKeepsFlow) {
    refuseFor(reasonEditNotAllowed(useFlow.getState().flow, flow));
    edit(() => withPositions(flow));
  } else {
    assertAllowed(kindsAdded(emptyFlow(), flow));
    open(id, flow, true);
  }
}

/** Opens a flow without checking the limits, which apply to the user and not to the host. */
export const openGivenFlow = (id: string, flow: FlowDocument): void => open(id, flow, false);

/** Goes back to the host's original flow. The limits do not apply, since the host gave it. It can be undone. */
export function resetFlow(original: FlowDocument): void {
  const [{ flow, past }, fresh] = [useFlow.getState(), withPositions(original)];
  endGesture();
  if (isRefused() || isSame(flow, fresh)) return;
  select();
  show(fresh, [...past.slice(-MAX_UNDOS), flow], []);
}

// Undo and Redo check no locks, so the history must not hold an edit from before a lock.
useLimits.subscribe(({ locked }, before) => {
  if ([...locked].some((id) => !before.locked.has(id))) useFlow.setState({ past: [], future: [] });
});

export function select(...selection: string[]): void {
  useFlow.setState({ selection, added: undefined });
}

function selectedNode({ flow, selection }: FlowState): FlowNode | undefined {
  return selection.length === 1 ? flow.nodes.find((node) => node.id === selection[0]) : undefined;
}

export const useSelectedNode = (): FlowNode | undefined => useFlow(selectedNode);

/** The output that a new step follows, unless the user points at another. */
export function defaultSource(state: FlowState): Required<Port> | undefined {
  const node = selectedNode(state);
  return node ? { node: node.id, output: MAIN } : mainResult(state.flow);
}

export interface Placement {
  settings?: FlowNode["settings"];
  position?: Position;
  /** The output to connect the new node to. The default is the selected node, unless `position` is given. */
  after?: Required<Port>;
  /** By default it is inserted before the steps that read that output. */
  where?: Where;
}

/** A new node's initial settings. Each {id} in them becomes a random id, for names that must be unique. */
export const initialSettings = (spec?: NodeSpec): FlowNode["settings"] =>
  spec && JSON.parse(JSON.stringify(spec.initial_settings).replaceAll("{id}", newId().slice(0, 12)));

export function createNode(type: string, { settings, position, after, where }: Placement = {}, gesture = ""): string {
  const state = useFlow.getState();
  const [selected, id] = [selectedNode(state), nextId(state.flow)];
  const source = after ?? (selected && !position ? { node: selected.id, output: MAIN } : undefined);
  const node = { id, type, settings: settings ?? initialSettings(specOf(type)), inputs: [], position };
  const added = (flow: FlowDocument) => (source ? withStep(flow, node, source, where) : addNode(flow, node));
  if (edit((flow) => adoptedByFrames(added(flow), [id]), gesture)) useFlow.setState({ selection: [id], added: id });
  return id;
}
