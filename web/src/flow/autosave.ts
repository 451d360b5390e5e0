/** Saves each edit of the open flow. */
import { create } from "zustand";
import type { FlowDocument } from "../generated/types";
import { database } from "../storage/database";
import { showError } from "../ui/toasts";
import { lendFlows, type SavedFlow, saveFlow, shelve } from "./library";
import { edit, useFlow } from "./store";

let adopted: FlowDocument | undefined;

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

function onEdit(listener: (id: string, flow: FlowDocument) => void): void {
  useFlow.subscribe(({ id, flow }, before) => {
    if (id !== before.id || flow === before.flow || flow === adopted) return;
    adopted = undefined;
    listener(id, flow);
  });
}

export function autosave(): void {
  addEventListener("beforeunload", (event) => useSaving.getState().pending > 0 && event.preventDefault());
  onEdit((id, flow) => {
    const saving = saveFlow(id, flow);
    saving.then(
      () => useSaving.setState({ failed: false }),
      () => useSaving.setState({ failed: true }),
    );
    void tracked(saving);
  });
}

/** Tabs that have one flow open show the same, so that a stale tab cannot save over newer work. Undo still has it. */
export function shareFlowWithOtherTabs(): void {
  const name = database()?.name;
  if (!name) return;
  const otherTabs = new BroadcastChannel(`${name} flows`);
  otherTabs.onmessage = ({ data }: MessageEvent<SavedFlow>) => {
    shelve(data);
    if (data.id !== useFlow.getState().id) return lendFlows();
    adopted = data.flow;
    edit(() => data.flow, "another tab");
  };
  onEdit((id, flow) => otherTabs.postMessage({ id, flow, modified: Date.now() } satisfies SavedFlow));
}
