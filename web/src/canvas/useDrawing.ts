/** Converts the flow to React Flow's nodes and edges. */
import type { Dimensions, Edge } from "@xyflow/react";
import { useMemo, useRef } from "react";
import { type Box, endOf } from "../flow/boxes";
import { cardBox, MAIN, membersOf, NODE_SIZE, outputNames, PORT_PX } from "../flow/document";
import { blocksOf, cardsOf, FRAME, frameAround, groupOf } from "../flow/groups";
import { stepLabel } from "../flow/labels";
import type { FlowDocument, FlowNode, Group, Position } from "../generated/types";
import type { GroupNode } from "./GroupCards";
import type { CardNode } from "./NodeCard";
import type { NoteNode } from "./NoteCard";
import { routesOf } from "./routing";
import type { WireEdge } from "./Wire";

export type CanvasNode = CardNode | NoteNode | GroupNode;

export const groupKey = ({ id }: Group): string => `group ${id}`;

/** The ids of the steps or the note that one of React Flow's nodes stands for. */
export const itemsOf = (node: CanvasNode): string[] => ("steps" in node.data ? node.data.steps : [node.id]);

/** Under a finger, only what is selected can be dragged, so that a swipe over the cards moves the view. */
const isByTouch = matchMedia("(pointer: coarse)");

/** An unchanged item keeps its object identity, so that it is not rendered again. `source` is compared by identity. */
function useStable<Drawn extends { id: string }>() {
  const cache = useRef(new Map<string, { source: unknown; key: string; drawn: Drawn }>());
  return (drawn: Drawn, source?: unknown): Drawn => {
    const key = JSON.stringify(drawn, (_, value) => (value === source ? undefined : value));
    const known = cache.current.get(drawn.id);
    if (known?.key === key && known.source === source) return known.drawn;
    cache.current.set(drawn.id, { source, key, drawn });
    return drawn;
  };
}

export function useCanvasNodes(
  flow: FlowDocument,
  wires: Edge[],
  selection: string[],
  sizes: Map<string, Dimensions>,
): CanvasNode[] {
  const stable = useStable<CanvasNode>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: `stable` only reads and writes its cache
  return useMemo(() => {
    const [leaving, chosen] = [Map.groupBy(wires, (edge) => edge.source), new Set(selection)];
    const placed = (id: string, position: Position, selected: boolean) => ({
      id,
      position: { x: position.x, y: position.y },
      selected,
      draggable: isByTouch.matches && !selected ? false : undefined,
      measured: sizes.get(id),
      initialWidth: NODE_SIZE.width,
      initialHeight: NODE_SIZE.height,
    });
    const groups = [...membersOf(flow)].map(([group, members]) => {
      const [id, steps] = [groupKey(group), members.map((member) => member.id)];
      const { width, height, ...corner } = frameAround(
        members.map((each) => ({ ...cardBox(each), ...sizes.get(each.id) })),
      );
      const common = { data: { group, steps }, ariaLabel: `Group ${group.name ?? ""}` };
      if (!group.folded) {
        const behind = { zIndex: -1, selectable: false, focusable: false, style: { pointerEvents: "none" } } as const;
        return stable({ ...placed(id, corner, false), ...common, ...behind, type: "frame", width, height });
      }
      const card = { x: corner.x + FRAME.side, y: corner.y + FRAME.top };
      const isSelected = steps.every((step) => chosen.has(step));
      return stable({ ...placed(id, card, isSelected), ...common, type: "folded" });
    });
    const notes = (flow.notes ?? []).map((note) => {
      const { id, position } = note;
      return stable({ ...placed(id, position, chosen.has(id)), type: "note", data: { note }, ariaLabel: `Note ${id}` });
    });
    const cards = flow.nodes
      .filter((node) => !groupOf(flow, node)?.folded)
      .map((node) => {
        const [{ id }, label] = [node, stepLabel(flow, node.id)];
        const wired = [...new Set(leaving.get(id)?.map((edge) => edge.sourceHandle ?? MAIN))];
        const data = { node, label, wired };
        return stable({ ...placed(id, cardBox(node), chosen.has(id)), type: "card", data, ariaLabel: label }, node);
      });
    return [...groups, ...notes, ...cards];
  }, [flow, wires, selection, sizes]);
}

/** A wire to or from a step in a folded group ends at the group's card. One within such a group is not drawn. */
function routed(flow: FlowDocument, wires: Edge[]): WireEdge[] {
  const [steps, cards] = [new Map(flow.nodes.map((node) => [node.id, node])), cardsOf(flow)];
  function drawnAs(id: string) {
    const [step, box] = [steps.get(id) as FlowNode, cards.get(id) as Box];
    const group = groupOf(flow, step);
    const name = group?.folded ? `group ${group.name ?? ""}` : stepLabel(flow, id);
    return { step, box, name, key: group?.folded ? groupKey(group) : undefined };
  }
  const drawn = wires.flatMap((wire) => {
    const [source, target] = [drawnAs(wire.source), drawnAs(wire.target)];
    if (source.key && source.key === target.key) return [];
    const port = source.key ? 0 : Math.max(0, outputNames(source.step).indexOf(wire.sourceHandle ?? MAIN));
    const edge = {
      ...wire,
      ...(source.key && { source: source.key, sourceHandle: null }),
      ...(target.key && { target: target.key, targetHandle: null }),
      ariaLabel: `Wire from ${source.name} to ${target.name}`,
    };
    const from = { x: endOf(source.box, "x"), y: source.box.y + NODE_SIZE.height / 2 + port * PORT_PX };
    return [{ edge, from, to: { x: target.box.x, y: target.box.y + NODE_SIZE.height / 2 } }];
  });
  const frames = blocksOf(flow).filter(({ group }) => group && !group.folded);
  const names = frames.map(({ x, y, width }) => ({ x, y, width, height: FRAME.top - 8 }));
  const routes = routesOf(drawn, [...new Set(cards.values())], names);
  return drawn.map(({ edge }, index) => ({ ...edge, type: "wire", data: { route: routes[index] } }));
}

/** `marked` has the ids of the wires to show as selected. Those of a selected step stand out too. */
export function useCanvasEdges(flow: FlowDocument, wires: Edge[], selection: string[], marked: unknown[]): WireEdge[] {
  const stable = useStable<WireEdge>();
  const drawn = useMemo(() => routed(flow, wires), [flow, wires]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `marked` is compared by its items
  return useMemo(
    () =>
      drawn.map((edge) => {
        const isNear = selection.length === 1 && [edge.source, edge.target].includes(selection[0] as string);
        return stable({ ...edge, selected: marked.includes(edge.id), className: isNear ? "of-selected" : undefined });
      }),
    [drawn, selection, ...marked],
  );
}
