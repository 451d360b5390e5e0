import type { Dimensions, Edge } from "@xyflow/react";
import { useMemo, useRef } from "react";
import { MAIN, NODE_SIZE, specOf } from "../flow/document";
import type { FlowDocument, Position } from "../generated/types";
import type { CardNode } from "./NodeCard";
import type { NoteNode } from "./NoteCard";

export type Drawn = CardNode | NoteNode;

/** The flow as React Flow takes it. What has not changed stays the same object, and is not drawn again. */
export function useDrawn(
  flow: FlowDocument,
  wires: Edge[],
  selection: string[],
  dragged: Map<string, Position>,
  sizes: Map<string, Dimensions>,
): Drawn[] {
  const known = useRef(new WeakMap<object, { key: string; drawn: Drawn }>());
  return useMemo(() => {
    const leaving = Map.groupBy(wires, (edge) => edge.source);
    return [...(flow.notes ?? []), ...flow.nodes].map((thing) => {
      const { id } = thing;
      const wired = [...new Set(leaving.get(id)?.map((edge) => edge.sourceHandle ?? MAIN))];
      const position = dragged.get(id) ?? thing.position ?? { x: 0, y: 0 };
      const placed = {
        id,
        position,
        selected: selection.includes(id),
        measured: sizes.get(id),
        initialWidth: NODE_SIZE.width,
        initialHeight: NODE_SIZE.height,
      };
      const key = JSON.stringify([placed, wired]);
      if (known.current.get(thing)?.key !== key) {
        const drawn: Drawn =
          "type" in thing
            ? {
                ...placed,
                type: "card",
                data: { node: thing, wired },
                ariaLabel: `${specOf(thing.type)?.title ?? thing.type} ${id}`,
              }
            : { ...placed, type: "note", data: { note: thing }, ariaLabel: `Note ${id}` };
        known.current.set(thing, { key, drawn });
      }
      return known.current.get(thing)?.drawn as Drawn;
    });
  }, [flow, wires, selection, dragged, sizes]);
}
