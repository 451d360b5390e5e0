/** An exported flow includes its subflows, and importing it stores them as saved flows. */

import { newId } from "../base/ids";
import { engine } from "../engine/engine";
import type { FlowDocument } from "../generated/types";
import { freeName } from "../ui/words";
import { computationKey, withoutSeenValues, withPositions } from "./document";
import { idOf, nameOf, pathOf, publishFlowsToEngine, savedFlow, useLibrary, withNewPaths } from "./library";
import { saveFlow } from "./saving";

export const withItsSubflows = (flow: FlowDocument): FlowDocument[] => [flow, ...Object.values(flow.subflows ?? {})];

/** A flow without subflows needs no engine call, so it can be exported even if the engine has failed. */
export async function bundleSubflows(flow: FlowDocument): Promise<FlowDocument> {
  const runsOthers = flow.nodes.some(({ type }) => type === "run_flow") || JSON.stringify(flow).includes(pathOf(""));
  if (!runsOthers) return withoutSeenValues(flow);
  publishFlowsToEngine();
  return (await engine.call("bundle", { flow })).value.flow as FlowDocument;
}

/** The ids of the subflows that differ from the saved flow with the same id, or that run a subflow that does. */
async function changedSubflowIds(subflows: Map<string, FlowDocument>): Promise<Set<string>> {
  const saved = Object.fromEntries(
    [...subflows.keys()].flatMap((id) => (savedFlow(id) ? [[id, savedFlow(id)?.flow]] : [])),
  );
  // The engine removes default values, as it did for the incoming flows, so that the two can be compared.
  const here = (await engine.call("upgrade", { flows: saved })).value.flows as Record<string, FlowDocument>;
  const differs = (id: string) =>
    computationKey(here[id] as FlowDocument) !== computationKey(subflows.get(id) as FlowDocument);
  const found = new Set(Object.keys(here).filter(differs));
  for (const changed of found) {
    for (const id of Object.keys(here)) if (JSON.stringify(here[id]).includes(pathOf(changed))) found.add(id);
  }
  return found;
}

/** Saves the flow's subflows, and returns the flow without them. No saved flow is overwritten. */
export async function unbundleSubflows({ subflows: carried, ...flow }: FlowDocument): Promise<FlowDocument> {
  if (!carried) return flow;
  const subflows = new Map(Object.entries(carried).map(([path, subflow]) => [idOf(path), subflow]));
  const ids = new Map([...(await changedSubflowIds(subflows))].map((id) => [id, newId()]));
  for (const [id, subflow] of subflows) {
    if (savedFlow(id) && !ids.has(id)) continue;
    const taken = useLibrary.getState().flows.map((saved) => nameOf(saved.flow));
    const named = { ...withPositions(subflow), name: freeName(nameOf(subflow), taken) };
    await saveFlow(ids.get(id) ?? id, withNewPaths(named, ids));
  }
  return withNewPaths(flow, ids);
}
