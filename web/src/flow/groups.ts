/** Pure functions for the groups of a flow. A group only changes how its steps are drawn. */
import type { FlowDocument, FlowNode, Group, Position } from "../generated/types";
import { type Box, boundsOf, closeGap, contains, makeWay, PADDING } from "./boxes";
import { cardBox, membersOf, move, NODE_SIZE, withoutEmptyGroups } from "./document";

/** The room between a group's steps and its frame. The name is at the top. */
export const FRAME = { side: PADDING.x, top: 40, bottom: PADDING.y };
const NOTE_SIZE = { width: 220, height: 60 };

export const groupOf = (flow: FlowDocument, node: FlowNode | undefined): Group | undefined =>
  flow.groups?.find(({ id }) => id === node?.group);

export function frameAround(cards: Box[]): Box {
  const { x, y, width, height } = boundsOf(cards);
  const { side, top, bottom } = FRAME;
  return { x: x - side, y: y - top, width: width + 2 * side, height: height + top + bottom };
}

/** The frame of an open group, or the card of a folded one. */
function boxOf(group: Group, members: FlowNode[]): Box {
  const cards = members.map(cardBox);
  return group.folded ? { ...boundsOf(cards), ...NODE_SIZE } : frameAround(cards);
}

/** What moves as one piece: a group with its steps, a step outside any group, or a note. */
interface Block extends Box {
  items: Array<{ id: string; position?: Position | null }>;
  group?: Group;
}

export function blocksOf(flow: FlowDocument): Block[] {
  return [
    ...[...membersOf(flow)].map(([group, members]) => ({ ...boxOf(group, members), items: members, group })),
    ...flow.nodes.filter((node) => !groupOf(flow, node)).map((node) => ({ ...cardBox(node), items: [node] })),
    ...(flow.notes ?? []).map((note) => ({ ...note.position, ...NOTE_SIZE, items: [note] })),
  ];
}

/** The card that shows each step and note. The steps of a folded group share one. */
export function cardsOf(flow: FlowDocument): Map<string, Box> {
  const cardOf = (block: Block, item: Block["items"][number]) =>
    block.group && !block.group.folded ? cardBox(item as FlowNode) : block;
  return new Map(blocksOf(flow).flatMap((block) => block.items.map((item) => [item.id, cardOf(block, item)])));
}

/** Moves each block by its offset. */
function shifted(flow: FlowDocument, offsets: Map<Block, Position>): FlowDocument {
  const positions = [...offsets].flatMap(([{ items }, by]) =>
    items.map(({ id, position }) => [id, { x: (position?.x ?? 0) + by.x, y: (position?.y ?? 0) + by.y }] as const),
  );
  return move(flow, new Map(positions));
}

function blockAndOthers(flow: FlowDocument, id: string): [Block | undefined, Block[]] {
  const blocks = blocksOf(flow);
  const own = blocks.find(({ group }) => group?.id === id);
  return [own, blocks.filter((block) => block !== own)];
}

/** Moves aside whatever lies in the group's frame and does not belong to it. */
export function withClearFrame(flow: FlowDocument, id: string): FlowDocument {
  const [own, others] = blockAndOthers(flow, id);
  return own ? shifted(flow, makeWay(own, others)) : flow;
}

export function changeGroup(flow: FlowDocument, id: string, change: Partial<Group>): FlowDocument {
  return { ...flow, groups: flow.groups?.map((group) => (group.id === id ? { ...group, ...change } : group)) };
}

/** Puts steps in a group, or with none takes them out of theirs. A group that the flow lacks is added. */
export function withGroup(flow: FlowDocument, steps: string[], group: Group | undefined): FlowDocument {
  const nodes = flow.nodes.map((node) => (steps.includes(node.id) ? { ...node, group: group?.id } : node));
  const isNew = group && !flow.groups?.some(({ id }) => id === group.id);
  const changed = withoutEmptyGroups({ ...flow, nodes, groups: isNew ? [...(flow.groups ?? []), group] : flow.groups });
  const affected = group ? [group.id] : flow.nodes.flatMap((node) => (steps.includes(node.id) && node.group) || []);
  return [...new Set(affected)].reduce(withClearFrame, changed);
}

/** The rest of the flow closes up behind a group that is folded, and makes way for one that is unfolded. */
export function withFolded(flow: FlowDocument, id: string, folded: boolean): FlowDocument {
  const [before] = blockAndOthers(flow, id);
  if (!before || (before.group?.folded ?? false) === folded) return flow;
  const changed = changeGroup(flow, id, { folded: folded || undefined });
  if (!folded) return withClearFrame(changed, id);
  const [card, others] = blockAndOthers(changed, id);
  return shifted(changed, closeGap(before, card as Box, others));
}

/** Removes a group, and keeps its steps. */
export function withoutGroup(flow: FlowDocument, id: string): FlowDocument {
  const steps = flow.nodes.filter(({ group }) => group === id).map((node) => node.id);
  return withGroup(withFolded(flow, id, false), steps, undefined);
}

/** A step with no group joins the open group in whose frame it has been put. */
export function adoptedByFrames(flow: FlowDocument, steps: string[]): FlowDocument {
  const frames = blocksOf(flow).filter(({ group }) => group && !group.folded);
  function adopted(node: FlowNode): FlowNode {
    const { x, y, width, height } = cardBox(node);
    const frame = frames.find((each) => contains(each, { x: x + width / 2, y: y + height / 2 }));
    return frame ? { ...node, group: frame.group?.id } : node;
  }
  if (frames.length === 0) return flow;
  return {
    ...flow,
    nodes: flow.nodes.map((node) => (steps.includes(node.id) && !groupOf(flow, node) ? adopted(node) : node)),
  };
}
