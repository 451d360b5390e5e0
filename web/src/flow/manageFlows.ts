import { newId } from "../base/ids";
import { engine } from "../engine/engine";
import type { FlowDocument } from "../generated/types";
import { database, inTransaction } from "../storage/database";
import { checkVersion } from "../storage/flows";
import { showError, showMessage } from "../ui/toasts";
import { freeName } from "../ui/words";
import { emptyFlow } from "./document";
import { nameOf, publishFlowsToEngine, savedFlow, useLibrary } from "./library";
import { assertAllowed, useLimits } from "./limits";
import { migrateIds, SHARED_ID } from "./migration";
import { forgetFlow, loadFlows, saveFlow } from "./saving";
import { goTo } from "./screen";
import { openFlow, useFlow } from "./store";
import { hasCursor } from "./usage";

export function switchTo(id: string, flow: FlowDocument): void {
  checkVersion(flow);
  openFlow(id, flow);
  publishFlowsToEngine();
  goTo("Flow");
  if (useLimits.getState().hostKeepsFlow) return;
  database()
    ?.put("meta", id, "open")
    .catch(() => {}); // the next visit then starts at the latest flow
}

/** Opens a new flow. An empty flow is saved only once it has been edited. */
export async function startFlow(given: FlowDocument = emptyFlow()): Promise<void> {
  const taken = useLibrary.getState().flows.map(({ flow }) => nameOf(flow));
  switchTo(newId(), given.name ? { ...given, name: freeName(given.name, taken) } : given);
  const { id, flow } = useFlow.getState();
  if (flow.nodes.length > 0) await saveFlow(id, flow);
}

/** The copy gets new cursors, so that running it does not make the original skip rows. */
export async function duplicateFlow(flow: FlowDocument): Promise<void> {
  const copy = hasCursor(flow) ? ((await engine.call("duplicate", { flow })).value.flow as FlowDocument) : flow;
  await startFlow({ ...copy, name: `${nameOf(flow)} copy` });
  if (copy !== flow) showMessage("The copy has its own cursors, so its first run starts over.");
}

export async function deleteFlow(id: string): Promise<void> {
  assertAllowed();
  await forgetFlow(id);
  if (useFlow.getState().id === id) await startFlow();
  publishFlowsToEngine();
}

/** Uses a transaction, so that tabs that start at the same time in a new browser agree on the first flow's id. */
function idToOpen(): Promise<string> {
  return inTransaction(["meta"], async (transaction) => {
    const store = transaction.objectStore("meta");
    const open = await store.get("open");
    if (open && open !== SHARED_ID) return open;
    const id = useLibrary.getState().flows[0]?.id ?? newId();
    await store.put(id, "open");
    return id;
  });
}

export async function restoreLibrary(): Promise<void> {
  if (!database()) return;
  await migrateIds().catch(showError);
  await loadFlows();
  const id = await idToOpen().catch(() => useLibrary.getState().flows[0]?.id ?? newId());
  switchTo(id, savedFlow(id)?.flow ?? emptyFlow());
}
