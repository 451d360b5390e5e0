/** Automatic layout of the canvas. */
import type { FlowDocument, FlowNode, Position } from "../generated/types";
import { type Box, boundsOf, endOf, GAP, overlaps } from "./boxes";
import { cardBox, membersOf, move, NODE_SIZE, portsOf, STEP } from "./document";
import { blocksOf, FRAME, groupOf, withClearFrame } from "./groups";

/** A flow up to this many steps long stays in one row. */
const MAX_UNWRAPPED = 8;
/** The width of the canvas over its height, on a desktop. */
const ASPECT = 2.4;
/** The room between two rows, where the wires run back. */
const ROW_GAP = 64;

/** A step, or a folded group. */
interface Card extends Box {
  steps: FlowNode[];
  /** The id of the open group that it is in. */
  frame?: string;
}

/** Puts the cards in columns from left to right, with few crossing wires, and the steps of a group side by side. */
async function inColumns(cards: Card[]): Promise<Card[][]> {
  const { Graph, layout } = await import("@dagrejs/dagre");
  const graph = new Graph({ compound: true }).setGraph({ rankdir: "LR", nodesep: GAP.y, edgesep: GAP.y / 2 });
  const keys = new Map(cards.flatMap(({ steps }, index) => steps.map(({ id }) => [id, `${index}`])));
  for (const [index, { width, height, frame }] of cards.entries()) {
    // The layout centres each box. A tall card grows only downwards, so its box must allow for that on both sides.
    graph.setNode(`${index}`, { width, height: 2 * height - NODE_SIZE.height });
    if (frame !== undefined) graph.setNode(`frame ${frame}`, {}).setParent(`${index}`, `frame ${frame}`);
  }
  for (const node of cards.flatMap(({ steps }) => steps)) {
    for (const port of portsOf(node)) {
      const [from, to] = [keys.get(port?.node ?? ""), keys.get(node.id)];
      if (from && to && from !== to) graph.setEdge(from, to, {});
    }
  }
  layout(graph);
  const placed = cards.map((card, index) => ({ ...card, x: graph.node(`${index}`).x, y: graph.node(`${index}`).y }));
  const columns = [...Map.groupBy(placed, ({ x }) => x)].sort(([a], [b]) => a - b);
  return columns.map(([, column], index) => column.map((card) => ({ ...card, x: index * STEP.x })));
}

/** The columns in runs that no frame reaches out of, unless it is too long for any row. */
function unbrokenRuns(columns: Card[][]): Card[][] {
  const framed = Map.groupBy(columns.flat(), ({ frame }) => frame);
  framed.delete(undefined);
  const frames = [...framed.values()].map(boundsOf).filter(({ width }) => width < 1.5 * MAX_UNWRAPPED * STEP.x);
  const runs: Card[][] = [];
  for (const [index, column] of columns.entries()) {
    if (frames.some((frame) => frame.x < index * STEP.x && index * STEP.x < endOf(frame, "x")))
      runs.at(-1)?.push(...column);
    else runs.push([...column]);
  }
  return runs;
}

/** Moves a row to the left edge and to `top`, without the empty stretches that the other rows' cards left in it. */
function packed(row: Card[], top: number): Card[] {
  const left = boundsOf(row).x;
  let [bottom, shift] = [top - GAP.y, Number.NEGATIVE_INFINITY];
  const reach = (card: Card) => card.y - (card.frame === undefined ? 0 : FRAME.top - GAP.y / 2);
  return row
    .toSorted((a, b) => reach(a) - reach(b))
    .map((card) => {
      shift = Math.max(shift, reach(card) - bottom - GAP.y);
      const moved = { ...card, x: card.x - left, y: card.y - shift };
      bottom = Math.max(bottom, endOf(moved, "y") + (card.frame === undefined ? 0 : FRAME.bottom));
      return moved;
    });
}

/** Breaks the runs into rows of at most this width, like the words of a text. */
function inRows(runs: Card[][], maxWidth: number): Card[] {
  const rows: Card[][] = [];
  for (const run of runs) {
    const row = rows.at(-1);
    if (row && endOf(run.at(-1) as Card, "x") - (row[0] as Card).x <= maxWidth) row.push(...run);
    else rows.push([...run]);
  }
  let top = 0;
  return rows.flatMap((row) => {
    const moved = packed(row, top);
    top = endOf(boundsOf(moved), "y") + ROW_GAP + FRAME.bottom;
    return moved;
  });
}

/** A long flow is wrapped at the width that shows it largest. */
function wrapped(columns: Card[][]): Card[] {
  const runs = unbrokenRuns(columns);
  const extent = (cards: Card[]) => Math.max(boundsOf(cards).width, boundsOf(cards).height * ASPECT);
  let best = inRows(runs, Number.POSITIVE_INFINITY);
  if (columns.length <= MAX_UNWRAPPED) return best;
  for (let count = MAX_UNWRAPPED - 2; count < columns.length; count += Math.ceil(count / 20)) {
    const candidate = inRows(runs, count * STEP.x);
    if (extent(candidate) < extent(best)) best = candidate;
  }
  return best;
}

export function isOneLongLine(flow: FlowDocument): boolean {
  const { width, height } = boundsOf(blocksOf(flow));
  return width > 1.5 * MAX_UNWRAPPED * STEP.x && width > 3 * ASPECT * height;
}

function cardsToPlace(flow: FlowDocument): Card[] {
  const folded = [...membersOf(flow)].filter(([group]) => group.folded);
  const shown = flow.nodes.filter((node) => !groupOf(flow, node)?.folded);
  return [
    ...shown.map((node) => ({ ...cardBox(node), steps: [node], frame: groupOf(flow, node)?.id })),
    ...folded.map(([, steps]) => ({ x: 0, y: 0, ...NODE_SIZE, steps })),
  ];
}

/** The steps of a folded group are laid out from its card on, ready for when it is unfolded. */
async function positionsOf(cards: Card[], corner: Position = { x: 0, y: 0 }): Promise<Array<[string, Position]>> {
  const positions: Array<[string, Position]> = [];
  for (const { x, y, steps } of cards.length > 0 ? wrapped(await inColumns(cards)) : []) {
    const at = { x: corner.x + x, y: corner.y + y };
    const within = steps.map((step) => ({ ...cardBox(step), steps: [step] }));
    if (steps.length > 1) positions.push(...(await positionsOf(within, at)));
    else positions.push([(steps[0] as FlowNode).id, at]);
  }
  return positions;
}

/** Lays the steps out in rows from left to right. Notes go in a row above them. */
export async function tidyPositions(flow: FlowDocument): Promise<Map<string, Position>> {
  const placed = move({ ...flow, notes: [] }, new Map(await positionsOf(cardsToPlace(flow))));
  const { nodes } = (flow.groups ?? []).map(({ id }) => id).reduce(withClearFrame, placed);
  const positions = new Map(nodes.map(({ id, position }) => [id, position as Position]));
  for (const [index, { id }] of (flow.notes ?? []).entries()) positions.set(id, { x: index * STEP.x, y: -STEP.y });
  return positions;
}

/** Flowfile's nodes are smaller than ours, and a flow made by a script has them all in one place. */
export async function withoutOverlaps(flow: FlowDocument): Promise<FlowDocument> {
  const folded = new Set(flow.groups?.filter((group) => group.folded).map(({ id }) => id));
  const cards = flow.nodes.flatMap(({ position, group }) =>
    position && !folded.has(group ?? "") ? { ...position, ...NODE_SIZE } : [],
  );
  const isCrowded = cards.some((a) => cards.some((b) => a !== b && overlaps(a, b)));
  // Steps without positions are put in a line, which suits only a short flow, and one with no groups.
  const isUnplaced = flow.nodes.every(({ position }) => !position);
  const needsLayout = isUnplaced && (flow.nodes.length > 2 * MAX_UNWRAPPED || membersOf(flow).size > 0);
  return isCrowded || needsLayout ? move(flow, await tidyPositions(flow)) : flow;
}
