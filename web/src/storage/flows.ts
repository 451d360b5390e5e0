/** The flows in IndexedDB. Each function works within the transaction that it is given. */
import { EngineError } from "../base/errors";
import { FLOW_VERSION } from "../generated/declarations";
import type { FlowDocument } from "../generated/types";
import type { Reading, Writing } from "./database";
import { scheduleKey } from "./schedules";

export interface SavedFlow {
  id: string;
  flow: FlowDocument;
  modified: number;
}

export function checkVersion(flow: FlowDocument): void {
  if (flow.version > FLOW_VERSION) {
    throw EngineError.of(
      "storage",
      "This browser holds a flow saved by a newer Lite Flows. Reload to get that version.",
    );
  }
}

export async function getFlow(transaction: Reading, id: string): Promise<SavedFlow | undefined> {
  const [flow, modified] = await Promise.all([
    transaction.objectStore("flows").get(id),
    transaction.objectStore("meta").get(`modified ${id}`),
  ]);
  return flow && { id, flow, modified: Number(modified ?? 0) };
}

export async function getFlows(transaction: Reading): Promise<SavedFlow[]> {
  const ids = await transaction.objectStore("flows").getAllKeys();
  return (await Promise.all(ids.map((id) => getFlow(transaction, id)))) as SavedFlow[];
}

export function putFlow(transaction: Writing, { id, flow, modified }: SavedFlow): Promise<unknown> {
  return Promise.all([
    transaction.objectStore("flows").put(flow, id),
    transaction.objectStore("meta").put(String(modified), `modified ${id}`),
  ]);
}

export function removeFlow(transaction: Writing, id: string): Promise<unknown> {
  return Promise.all([
    transaction.objectStore("flows").delete(id),
    transaction.objectStore("meta").delete(`modified ${id}`),
    transaction.objectStore("meta").delete(scheduleKey(id)),
  ]);
}
