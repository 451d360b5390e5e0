/** The flows that this browser keeps. */

import { create } from "zustand";
import { goTo } from "../app/screen";
import { EngineError } from "../engine/errors";
import { FLOW_VERSION } from "../generated/declarations";
import type { FlowDocument } from "../generated/types";
import { DURABLE, database, storageError } from "../storage/database";
import { newId } from "../storage/ids";
import { useWorkspace } from "../storage/workspace";
import { counted, freeName, moment } from "../ui/words";
import { emptyFlow } from "./document";
import { insistAllowed, useLimits } from "./limits";
import { openFlow, useFlow } from "./store";

export interface SavedFlow {
  id: string;
  flow: FlowDocument;
  modified: number;
}

/** The latest first. */
export const useLibrary = create<{ flows: SavedFlow[] }>(() => ({ flows: [] }));

export const nameOf = (flow: FlowDocument): string => flow.name || "Untitled flow";

export const sizeAndAge = (flow: FlowDocument, modified: number): string =>
  [counted(flow.nodes.length, "step"), moment(modified)].filter(Boolean).join(" · ");

export function shelve(saved: SavedFlow): void {
  useLibrary.setState(({ flows }) => ({ flows: [saved, ...flows.filter(({ id }) => id !== saved.id)] }));
}

/** By id, so that renaming a flow, or giving another the same name, does not change what a Run Flow runs. */
export const pathOf = (id: string): string => `.flows/${id}`;

/** Run Flow reads flows as files, so the engine finds the saved ones in a hidden folder. */
export function lendFlows(): void {
  const lent = useLibrary.getState().flows.map(({ id, flow, modified }) => {
    const blob = new Blob([JSON.stringify({ ...flow, name: nameOf(flow) })]);
    return [pathOf(id), { id: `${id} ${modified}`, blob, size: blob.size }] as const;
  });
  useWorkspace.setState({ flows: new Map(lent) });
}

export async function saveFlow(id: string, flow: FlowDocument): Promise<void> {
  if (useLimits.getState().hostKeepsFlow) return;
  const modified = Date.now();
  shelve({ id, flow, modified });
  try {
    const transaction = database()?.transaction(["flows", "meta"], "readwrite", DURABLE);
    await Promise.all([
      transaction?.done,
      transaction?.objectStore("flows").put(flow, id),
      transaction?.objectStore("meta").put(String(modified), `modified ${id}`),
    ]);
  } catch (error) {
    throw storageError(error, "The flow was");
  }
}

export function switchTo(id: string, flow: FlowDocument): void {
  if (flow.version > FLOW_VERSION) {
    throw EngineError.of(
      "storage",
      "This browser holds a flow saved by a newer Lite Flows. Reload to get that version.",
    );
  }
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
  await Promise.all([database()?.delete("flows", id), database()?.delete("meta", `modified ${id}`)]);
  useLibrary.setState(({ flows }) => ({ flows: flows.filter((saved) => saved.id !== id) }));
  if (useFlow.getState().id === id) await startFlow();
  lendFlows();
}

export async function restoreLibrary(): Promise<void> {
  const transaction = database()?.transaction(["flows", "meta"]);
  if (!transaction) return;
  const [store, meta] = [transaction.objectStore("flows"), transaction.objectStore("meta")];
  const [ids, documents, open] = await Promise.all([store.getAllKeys(), store.getAll(), meta.get("open")]);
  const times = await Promise.all(ids.map((id) => meta.get(`modified ${id}`)));
  const flows = ids
    .map((id, at) => ({ id, flow: documents[at] as FlowDocument, modified: Number(times[at] ?? 0) }))
    .toSorted((a, b) => b.modified - a.modified);
  useLibrary.setState({ flows });
  const last = open ? flows.find(({ id }) => id === open) : flows[0];
  switchTo(last?.id ?? open ?? "main", last?.flow ?? emptyFlow());
}
