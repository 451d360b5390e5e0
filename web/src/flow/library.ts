/** The flows that this browser keeps. */

import { create } from "zustand";
import { goTo } from "../app/screen";
import type { FlowDocument } from "../generated/types";
import { database } from "../storage/database";
import { checkVersion, type SavedFlow } from "../storage/flows";
import { newId } from "../storage/ids";
import { useWorkspace } from "../storage/workspace";
import { counted, freeName, moment } from "../ui/words";
import { emptyFlow } from "./document";
import { insistAllowed, useLimits } from "./limits";
import { forgetFlow, loadFlows, saveFlow } from "./saving";
import { openFlow, useFlow } from "./store";

export type { SavedFlow };

/** The latest first. */
export const useLibrary = create<{ flows: SavedFlow[] }>(() => ({ flows: [] }));

export const nameOf = (flow: FlowDocument): string => flow.name || "Untitled flow";

export const sizeAndAge = (flow: FlowDocument, modified: number): string =>
  [counted(flow.nodes.length, "step"), moment(modified)].filter(Boolean).join(" · ");

export const shelved = (id: string): SavedFlow | undefined =>
  useLibrary.getState().flows.find((each) => each.id === id);

export function shelve(...saved: SavedFlow[]): void {
  useLibrary.setState(({ flows }) => {
    const others = flows.filter(({ id }) => saved.every((each) => each.id !== id));
    return { flows: [...saved, ...others].sort((a, b) => b.modified - a.modified) };
  });
}

export function unshelve(id: string): void {
  useLibrary.setState(({ flows }) => ({ flows: flows.filter((saved) => saved.id !== id) }));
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
