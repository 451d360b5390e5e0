import { BaseEdge, type Edge, type EdgeProps, getBezierPath } from "@xyflow/react";
import { cornersOf, type Route, roundedPath } from "./routing";

/** Without a route it is a plain curve. */
export type WireEdge = Edge<{ route: Route | undefined }, "wire">;

export function Wire(props: EdgeProps<WireEdge>) {
  const { sourceX, sourceY, targetX, targetY, data } = props;
  const ends = { from: { x: sourceX, y: sourceY }, to: { x: targetX, y: targetY } };
  const path = data?.route ? roundedPath(cornersOf(ends, data.route)) : getBezierPath(props)[0];
  return <BaseEdge path={path} interactionWidth={28} />;
}
