/** Converts between the inputs of the flow's nodes and the canvas's edges. */
import type { Connection, Edge } from "@xyflow/react";
import { connect, dependsOn, inputNames, insertBefore, MAIN, portsOf } from "../flow/document";
import { useInspection } from "../flow/inspection";
import { edit, useFlow } from "../flow/store";
import type { FlowDocument } from "../generated/types";

export function edgesOf(flow: FlowDocument): Edge[] {
  return flow.nodes.flatMap((node) =>
    portsOf(node).flatMap((port, slot) => {
      const ends = port && { source: port.node, sourceHandle: port.output, target: node.id, targetHandle: `${slot}` };
      return ends ? [{ id: `${slot} ${node.id}`, ...ends }] : [];
    }),
  );
}

export function join({ source, sourceHandle, target, targetHandle }: Connection): void {
  edit((flow) => connect(flow, target, Number(targetHandle), { node: source, output: sourceHandle ?? MAIN }));
}

/** A connection dropped anywhere on a node goes to its first free input. */
export function joinToCard(source: string, sourceHandle: string, target: string): void {
  const { flow } = useFlow.getState();
  const node = flow.nodes.find(({ id }) => id === target);
  if (!node || dependsOn(flow, source, target)) return;
  const free = inputNames(node, useInspection.getState().nodes.get(target)).findIndex(
    (_, slot) => !portsOf(node)[slot],
  );
  if (free >= 0) join({ source, sourceHandle, target, targetHandle: `${free}` });
}

export function disconnect({ target, targetHandle }: Edge): void {
  edit((flow) => connect(flow, target, Number(targetHandle), null));
}

export interface Point {
  clientX: number;
  clientY: number;
}

export const pointOf = (event: Point | TouchEvent): Point =>
  "clientX" in event ? event : (event.changedTouches[0] as Touch);

export function edgeAt({ clientX, clientY }: Point): string | undefined {
  const wires = document.elementsFromPoint(clientX, clientY).map((element) => element.closest(".react-flow__edge"));
  return wires.find(Boolean)?.getAttribute("data-id") ?? undefined;
}

export function insertOn(edge: Edge | undefined, id: string, gesture: string): void {
  if (edge) edit((flow) => insertBefore(flow, id, edge.target, Number(edge.targetHandle)), gesture);
}
