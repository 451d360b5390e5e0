/** Saves each edit of the open flow, and loads what other tabs save. */
import { create } from "zustand";
import { refreshCatalog } from "../storage/catalog";
import { loadFiles } from "../storage/files";
import { reloadFolders } from "../storage/folderScan";
import { loadLastBackup } from "../storage/safety";
import { notifyOtherTabs, onTabMessage, type TabMessage } from "../storage/tabs";
import { showError, showMessage } from "../ui/toasts";
import { publishFlowsToEngine, savedFlow, useLibrary } from "./library";
import { isFromAnotherTab, refreshFlows, saveFlow } from "./saving";
import { openGivenFlow, useFlow } from "./store";

export const useSaving = create(() => ({ pending: 0, failed: false }));

/** Shows "Saving" until the write is durable. */
export async function trackSave(write: Promise<unknown>): Promise<void> {
  useSaving.setState(({ pending }) => ({ pending: pending + 1 }));
  try {
    await write;
  } catch (error) {
    showError(error);
  } finally {
    useSaving.setState(({ pending }) => ({ pending: pending - 1 }));
  }
}

export function autosave(): void {
  addEventListener("beforeunload", (event) => {
    const { pending, failed } = useSaving.getState();
    if (pending > 0 || failed) event.preventDefault();
  });
  useFlow.subscribe(({ id, flow }, before) => {
    if (flow === before.flow || id !== before.id || isFromAnotherTab(flow)) return;
    const saving = saveFlow(id, flow);
    saving.then(
      () => useSaving.setState({ failed: false }),
      () => useSaving.setState({ failed: true }),
    );
    void trackSave(saving);
  });
}

/** After a restore, an empty page opens the most recent flow. */
function showLatestIfBlank(): void {
  const [{ id, flow }, latest] = [useFlow.getState(), useLibrary.getState().flows[0]];
  if (latest && !savedFlow(id) && flow.nodes.length === 0) openGivenFlow(latest.id, latest.flow);
  publishFlowsToEngine();
}

async function applyTabMessage({ flows, files, catalog, backup, folders, message }: TabMessage): Promise<void> {
  if (message) showMessage(message);
  await Promise.all([
    flows && refreshFlows(flows === "all" ? undefined : flows),
    files && loadFiles(),
    catalog && refreshCatalog(),
    backup && loadLastBackup(),
    folders && reloadFolders(),
  ]);
  if (flows === "all") showLatestIfBlank();
}

/** Reloads everything in all tabs, including this one, after storage was changed directly. */
export async function refreshEveryTab(): Promise<void> {
  const tabMessage: TabMessage = { flows: "all", files: true, catalog: true };
  notifyOtherTabs(tabMessage);
  await applyTabMessage(tabMessage).catch(showError);
}

export async function followOtherTabs(): Promise<void> {
  onTabMessage((tabMessage) => applyTabMessage(tabMessage).catch(showError));
  await loadLastBackup();
}
