import type { Dimensions, Edge } from "@xyflow/react";
import { useMemo, useRef } from "react";
import { MAIN, NODE_SIZE, specOf } from "../flow/document";
import type { FlowDocument, Position } from "../generated/types";
import type { CardNode } from "./NodeCard";
import type { NoteNode } from "./NoteCard";

export type CanvasNode = CardNode | NoteNode;

/**
 * Converts the flow to React Flow's nodes. An unchanged node keeps its object identity, so it is not rendered again.
 */
export function useCanvasNodes(
  flow: FlowDocument,
  wires: Edge[],
  selection: string[],
  dragged: Map<string, Position>,
  sizes: Map<string, Dimensions>,
): CanvasNode[] {
  const cache = useRef(new WeakMap<object, { key: string; drawn: CanvasNode }>());
  return useMemo(() => {
    const leaving = Map.groupBy(wires, (edge) => edge.source);
    return [...(flow.notes ?? []), ...flow.nodes].map((item) => {
      const { id } = item;
      const wired = [...new Set(leaving.get(id)?.map((edge) => edge.sourceHandle ?? MAIN))];
      const position = dragged.get(id) ?? item.position ?? { x: 0, y: 0 };
      const placed = {
        id,
        position,
        selected: selection.includes(id),
        measured: sizes.get(id),
        initialWidth: NODE_SIZE.width,
        initialHeight: NODE_SIZE.height,
      };
      const key = JSON.stringify([placed, wired]);
      if (cache.current.get(item)?.key !== key) {
        const drawn: CanvasNode =
          "type" in item
            ? {
                ...placed,
                type: "card",
                data: { node: item, wired },
                ariaLabel: `${specOf(item.type)?.title ?? item.type} ${id}`,
              }
            : { ...placed, type: "note", data: { note: item }, ariaLabel: `Note ${id}` };
        cache.current.set(item, { key, drawn });
      }
      return cache.current.get(item)?.drawn as CanvasNode;
    });
  }, [flow, wires, selection, dragged, sizes]);
}
