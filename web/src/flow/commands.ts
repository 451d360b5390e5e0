/** Edits of the selection, or of the whole canvas. */
import type { FlowDocument, Position } from "../generated/types";
import { emptyFlow, MAIN, move, nextId, nodesAndNotes, portsOf, remove, STEP, withPositions } from "./document";
import { readFlow, tellOfSharedCursors } from "./flowFile";
import { tidyPositions } from "./layout";
import { edit, select, useFlow } from "./store";

export function deleteSelection(): void {
  const { selection } = useFlow.getState();
  if (selection.length > 0) edit((flow) => remove(flow, selection));
}

export function selectAll(): void {
  const { nodes, notes = [] } = useFlow.getState().flow;
  select(...[...nodes, ...notes].map(({ id }) => id));
}

/** A flow of its own, without the wires that come from outside it. */
export function selectedPart(): FlowDocument | null {
  const { flow, selection } = useFlow.getState();
  const others = nodesAndNotes(flow)
    .map(({ id }) => id)
    .filter((id) => !selection.includes(id));
  const { nodes, notes } = remove(flow, others);
  return selection.length > 0 ? { ...emptyFlow(), nodes, notes } : null;
}

/** Below all that is there, under new ids. */
function addPart(given: FlowDocument): void {
  const { flow } = useFlow.getState();
  const { nodes, notes = [] } = withPositions(given);
  const heights = (things: Array<{ position?: Position | null }>) => things.map(({ position }) => position?.y ?? 0);
  const there = heights(nodesAndNotes(flow));
  const drop = there.length > 0 ? Math.max(...there) + STEP.y - Math.min(...heights([...nodes, ...notes])) : 0;
  const ids = new Map([...nodes, ...notes].map(({ id }, at) => [id, String(Number(nextId(flow)) + at)]));
  const placed = ({ id, position }: { id: string; position?: Position | null }) => ({
    id: ids.get(id) as string,
    position: { x: position?.x ?? 0, y: (position?.y ?? 0) + drop },
  });
  const copies = nodes.map((node) => {
    const ports = portsOf(node).map((port) => port && { ...port, node: ids.get(port.node) as string });
    return { ...node, ...placed(node), inputs: ports.map((port) => (port?.output === MAIN ? port.node : port)) };
  });
  const isAdded = edit(() => ({
    ...flow,
    nodes: [...flow.nodes, ...copies],
    notes: [...(flow.notes ?? []), ...notes.map((note) => ({ ...note, ...placed(note) }))],
  }));
  if (isAdded) select(...ids.values());
}

export async function pastePart(text: string): Promise<void> {
  addPart((await readFlow("The clipboard", text)).flow);
  await tellOfSharedCursors();
}

export function duplicateSelection(): void {
  const part = selectedPart();
  if (part) addPart(part);
}

export function addNote(position: Position): void {
  const id = nextId(useFlow.getState().flow);
  if (edit((flow) => ({ ...flow, notes: [...(flow.notes ?? []), { id, text: "", position }] }))) select(id);
}

export async function tidy(): Promise<void> {
  const positions = await tidyPositions(useFlow.getState().flow);
  edit((flow) => move(flow, positions));
}
