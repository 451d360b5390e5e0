/** Keeps the open flow in IndexedDB. */
import { create } from "zustand";
import { EngineError } from "../engine/errors";
import { FLOW_VERSION } from "../generated/declarations";
import type { FlowDocument } from "../generated/types";
import { DURABLE, database, storageError } from "../storage/database";
import { showError } from "../ui/toasts";
import { edit, openFlow, useFlow } from "./store";

const KEY = "main";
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

export async function restoreAndAutosave(): Promise<void> {
  const connection = database();
  if (!connection) return;
  const saved = await connection.get("flows", KEY);
  if (saved && saved.version > FLOW_VERSION) {
    throw EngineError.of(
      "storage",
      "This browser holds a flow saved by a newer Lite Flows. Reload to get that version.",
    );
  }
  if (saved) openFlow(saved);

  const save = async () => {
    try {
      const transaction = connection.transaction("flows", "readwrite", DURABLE);
      await Promise.all([transaction.done, transaction.store.put(useFlow.getState().flow, KEY)]);
      useSaving.setState({ failed: false });
    } catch (error) {
      useSaving.setState({ failed: true });
      throw storageError(error, "The flow was");
    }
  };
  useFlow.subscribe((now, before) => now.flow !== before.flow && now.flow !== adopted && void tracked(save()));
}

/** Every tab shows the one flow, so that a stale tab cannot save over newer work. Undo still has what it showed. */
export function shareFlowWithOtherTabs(): void {
  const name = database()?.name;
  if (!name) return;
  const otherTabs = new BroadcastChannel(`${name} flow`);
  otherTabs.onmessage = ({ data }: MessageEvent<FlowDocument>) => {
    adopted = data;
    edit(() => data, "another tab");
  };
  useFlow.subscribe((now, before) => {
    if (now.flow === before.flow || now.flow === adopted) return;
    adopted = undefined;
    otherTabs.postMessage(now.flow);
  });
}
