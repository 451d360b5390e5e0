/** Leads a wire around the cards that it would otherwise pass behind, where it would seem to enter them. */
import { type Box, boundsOf, contains, endOf, overlaps, overlapsOn } from "../flow/boxes";
import type { Position } from "../generated/types";

/** How far from a card a wire turns or runs. */
const CLEARANCE = 22;
const CORNER = 10;
const SPACING = 8;

export interface Ends {
  from: Position;
  to: Position;
}

const between = (a: Position, b: Position): Box => boundsOf([a, b].map((point) => ({ ...point, width: 0, height: 0 })));

/** Follows the curve that React Flow draws between two ports. */
function curveCrosses({ from, to }: Ends, card: Box): boolean {
  const samples = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / 16);
  for (let index = 1; index < samples; index++) {
    const t = index / samples;
    const x = from.x + (to.x - from.x) * (1.5 * t * (1 - t) + t ** 3);
    const y = from.y + (to.y - from.y) * t * t * (3 - 2 * t);
    if (contains(card, { x, y })) return true;
  }
  return false;
}

/** A wire leaves its port, turns after `turn`, runs along the height `lane`, and turns as far before the other port. */
export interface Route {
  lane: number;
  turn: number;
}

export function cornersOf({ from, to }: Ends, { lane, turn }: Route): Position[] {
  const [out, into] = [from.x + turn, to.x - turn];
  return [from, { x: out, y: from.y }, { x: out, y: lane }, { x: into, y: lane }, { x: into, y: to.y }, to];
}

function bestLane(ends: Ends, obstacles: Box[]): number {
  const [, out, , into] = cornersOf(ends, { lane: 0, turn: CLEARANCE });
  const span = between(out as Position, into as Position);
  const near = obstacles.filter((box) => overlapsOn(box, span, "x"));
  const lanes = new Set(near.flatMap((box) => [endOf(box, "y") + CLEARANCE, box.y - CLEARANCE]));
  function crossings(lane: number): number {
    const points = cornersOf(ends, { lane, turn: CLEARANCE });
    const legs = [1, 2, 3].map((at) => between(points[at] as Position, points[at + 1] as Position));
    return near.filter((box) => legs.some((leg) => overlaps(leg, box))).length;
  }
  const detour = (lane: number) => Math.abs(lane - ends.from.y) + Math.abs(lane - ends.to.y);
  let best = { lane: ends.from.y, count: Number.POSITIVE_INFINITY };
  for (const lane of [ends.to.y, ends.from.y, ...lanes].sort((a, b) => detour(a) - detour(b))) {
    const count = crossings(lane);
    if (count < best.count) best = { lane, count };
    if (count === 0) break;
  }
  return best.lane;
}

/** For each wire, its way around the cards, or undefined if a plain curve is clear of them. A route avoids `labels` too. */
export function routesOf(wires: Ends[], cards: Box[], labels: Box[] = []): Array<Route | undefined> {
  const routed: Array<Ends & { lane: number; area: Box }> = [];
  // A wire along a card's edge is as hard to follow as one behind it.
  const padded = cards.map((card) => ({ ...card, y: card.y - SPACING, height: card.height + 2 * SPACING }));
  return wires.map((ends) => {
    const area = between(ends.from, ends.to);
    const isClear = ends.to.x > ends.from.x && !padded.some((card) => overlaps(card, area) && curveCrosses(ends, card));
    if (isClear) return undefined;
    const lane = bestLane(ends, [...cards, ...labels]);
    // Wires that would lie on each other run side by side.
    const inLane = routed.filter((other) => other.lane === lane && overlapsOn(other.area, area, "x"));
    const atTurn = routed.filter(
      (other) => (other.from.x === ends.from.x || other.to.x === ends.to.x) && overlapsOn(other.area, area, "y"),
    );
    routed.push({ ...ends, lane, area });
    return {
      lane: lane + SPACING * ([0, 1, -1, 2, -2][inLane.length % 5] as number),
      turn: CLEARANCE + SPACING * (atTurn.length % 4),
    };
  });
}

/** An SVG path through the points, with rounded corners. */
export function roundedPath(points: Position[]): string {
  function towards(from: Position, to: Position): string {
    const share = Math.min(0.5, CORNER / Math.hypot(to.x - from.x, to.y - from.y));
    return `${from.x + (to.x - from.x) * share},${from.y + (to.y - from.y) * share}`;
  }
  const parts = points.map((point, index) => {
    const [before, after, at] = [points[index - 1], points[index + 1], `${point.x},${point.y}`];
    if (!before || !after) return `${before ? "L" : "M"}${at}`;
    return `L${towards(point, before)} Q${at} ${towards(point, after)}`;
  });
  return parts.join(" ");
}
