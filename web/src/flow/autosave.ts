/** Saves each edit of the open flow, and takes in what other tabs save. */
import { create } from "zustand";
import { refreshCatalog } from "../storage/catalog";
import { loadFiles } from "../storage/files";
import { loadLastBackup } from "../storage/safety";
import { type News, onNews, tellOtherTabs } from "../storage/tabs";
import { showError, showMessage } from "../ui/toasts";
import { isFromAnotherTab, refreshFlows, saveFlow } from "./saving";
import { useFlow } from "./store";

export const useSaving = create(() => ({ pending: 0, failed: false }));

/** Shows "Saving" until the write is durable. */
export async function tracked(write: Promise<unknown>): Promise<void> {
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
    if (id !== before.id || flow === before.flow || isFromAnotherTab(flow)) return;
    const saving = saveFlow(id, flow);
    saving.then(
      () => useSaving.setState({ failed: false }),
      () => useSaving.setState({ failed: true }),
    );
    void tracked(saving);
  });
}

async function takeNews({ flows, files, catalog, backup, message }: News): Promise<void> {
  if (message) showMessage(message);
  await Promise.all([
    flows && refreshFlows(flows === "all" ? undefined : flows),
    files && loadFiles(),
    catalog && refreshCatalog(),
    backup && loadLastBackup(),
  ]);
}

/** After a change to the storage that this tab's own state has not seen. */
export async function refreshEveryTab(): Promise<void> {
  const news: News = { flows: "all", files: true, catalog: true };
  tellOtherTabs(news);
  await takeNews(news).catch(showError);
}

export async function followOtherTabs(): Promise<void> {
  onNews((news) => takeNews(news).catch(showError));
  await loadLastBackup();
}
