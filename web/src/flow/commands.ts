/** Edits of the selection, or of the whole canvas. */
import { newId } from "../base/ids";
import type { FlowDocument, Position } from "../generated/types";
import {
  emptyFlow,
  MAIN,
  move,
  nextId,
  nodesAndNotes,
  portsOf,
  remove,
  STEP,
  withoutEmptyGroups,
  withPositions,
} from "./document";
import { readFlow, warnOfSharedCursors } from "./flowFile";
import { FRAME } from "./groups";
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

/** Returns the selection as a separate flow, without its connections to unselected nodes. */
export function selectedPart(): FlowDocument | null {
  const { flow, selection } = useFlow.getState();
  const others = nodesAndNotes(flow)
    .map(({ id }) => id)
    .filter((id) => !selection.includes(id));
  const { nodes, notes } = remove(flow, others);
  // A group is copied only along with all of its steps.
  const groups = flow.groups?.filter(
    ({ id }) => !flow.nodes.some((each) => each.group === id && others.includes(each.id)),
  );
  return selection.length > 0 ? withoutEmptyGroups({ ...emptyFlow(), nodes, notes, groups }) : null;
}

/** Adds the nodes and notes below the existing ones, with new ids. */
function addPart(given: FlowDocument): void {
  const { flow } = useFlow.getState();
  const { nodes, notes = [], groups = [] } = withPositions(given);
  const heights = (items: Array<{ position?: Position | null }>) => items.map(({ position }) => position?.y ?? 0);
  const existingHeights = heights(nodesAndNotes(flow));
  const gap = STEP.y + (groups.length > 0 ? FRAME.top : 0);
  const offsetY =
    existingHeights.length > 0 ? Math.max(...existingHeights) + gap - Math.min(...heights([...nodes, ...notes])) : 0;
  const ids = new Map([...nodes, ...notes].map(({ id }, index) => [id, String(Number(nextId(flow)) + index)]));
  const relocate = ({ id, position }: { id: string; position?: Position | null }) => ({
    id: ids.get(id) as string,
    position: { x: position?.x ?? 0, y: (position?.y ?? 0) + offsetY },
  });
  const groupIds = new Map(groups.map(({ id }) => [id, newId().slice(0, 8)]));
  const copies = nodes.map((node) => {
    const ports = portsOf(node).map((port) => port && { ...port, node: ids.get(port.node) as string });
    const inputs = ports.map((port) => (port?.output === MAIN ? port.node : port));
    return { ...node, ...relocate(node), inputs, group: groupIds.get(node.group ?? "") };
  });
  const allGroups = [
    ...(flow.groups ?? []),
    ...groups.map((group) => ({ ...group, id: groupIds.get(group.id) as string })),
  ];
  const isAdded = edit(() => ({
    ...flow,
    nodes: [...flow.nodes, ...copies],
    notes: [...(flow.notes ?? []), ...notes.map((note) => ({ ...note, ...relocate(note) }))],
    groups: allGroups.length > 0 ? allGroups : undefined,
  }));
  if (isAdded) select(...ids.values());
}

export async function pastePart(text: string): Promise<void> {
  addPart((await readFlow("The clipboard", text)).flow);
  await warnOfSharedCursors();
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
