import { newId } from "../base/ids";
import type { FlowDocument } from "../generated/types";
import { database } from "../storage/database";
import { checkVersion } from "../storage/flows";
import { freeName } from "../ui/words";
import { emptyFlow } from "./document";
import { lendFlows, nameOf, useLibrary } from "./library";
import { insistAllowed, useLimits } from "./limits";
import { forgetFlow, loadFlows, saveFlow } from "./saving";
import { goTo } from "./screen";
import { openFlow, useFlow } from "./store";

export function switchTo(id: string, flow: FlowDocument): void {
  checkVersion(flow);
  openFlow(id, flow);
  lendFlows();
  goTo("Flow");
  if (useLimits.getState().hostKeepsFlow) return;
  database()
    ?.put("meta", id, "open")
    .catch(() => {}); // the next visit then starts at the latest flow
}

/** An empty one is kept only once it has been edited. */
export async function startFlow(given: FlowDocument = emptyFlow()): Promise<void> {
  const taken = useLibrary.getState().flows.map(({ flow }) => nameOf(flow));
  switchTo(newId(), given.name ? { ...given, name: freeName(given.name, taken) } : given);
  const { id, flow } = useFlow.getState();
  if (flow.nodes.length > 0) await saveFlow(id, flow);
}

export async function deleteFlow(id: string): Promise<void> {
  insistAllowed();
  await forgetFlow(id);
  if (useFlow.getState().id === id) await startFlow();
  lendFlows();
}

export async function restoreLibrary(): Promise<void> {
  if (!database()) return;
  const [open] = await Promise.all([database()?.get("meta", "open"), loadFlows()]);
  const { flows } = useLibrary.getState();
  const last = open ? flows.find(({ id }) => id === open) : flows[0];
  switchTo(last?.id ?? open ?? "main", last?.flow ?? emptyFlow());
}
