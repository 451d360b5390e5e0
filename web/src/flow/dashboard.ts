/** What a flow has on its dashboard. */

import type { FlowDocument, FlowNode, Parameter } from "../generated/types";
import { upstream } from "./document";

interface StoredChart {
  kind?: string;
  title?: string;
  pinned?: boolean;
}

export function chartsOf({ type, settings }: FlowNode): StoredChart[] {
  return type === "explore" && Array.isArray(settings?.charts) ? settings.charts : [];
}

export const pinnedCharts = (flow: FlowDocument) =>
  flow.nodes.flatMap((node) =>
    chartsOf(node).flatMap((chart, number) => (chart?.pinned ? [{ node, number, kind: chart.kind }] : [])),
  );

/** The parameters that can change a pinned chart. One that holds a credential is not for the readers. */
export function controlsOf(flow: FlowDocument): Parameter[] {
  const leading = new Set(pinnedCharts(flow).flatMap(({ node }) => [...upstream(flow, node.id)]));
  const settings = JSON.stringify(flow.nodes.filter(({ id }) => leading.has(id)).map((node) => node.settings));
  const used = new Set(Array.from(settings.matchAll(/(\$?)\$\{(\w+)\}/g), ([, escaped, name]) => !escaped && name));
  return (flow.parameters ?? []).filter((each) => used.has(each.name) && !String(each.default).includes("${secret:"));
}
