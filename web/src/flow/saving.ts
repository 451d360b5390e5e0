/** Synchronises this tab's flows with IndexedDB, which other tabs write to as well. */

import { create } from "zustand";
import { newId } from "../base/ids";
import { queue } from "../base/queue";
import type { FlowDocument } from "../generated/types";
import { database, inTransaction, storageError } from "../storage/database";
import { checkVersion, getFlow, getFlows, putFlow, removeFlow, type SavedFlow } from "../storage/flows";
import { notifyOtherTabs } from "../storage/tabs";
import { showMessage } from "../ui/toasts";
import { freeName } from "../ui/words";
import { emptyFlow, nodesAndNotes, withPositions } from "./document";
import { addToLibrary, nameOf, publishFlowsToEngine, removeFromLibrary, savedFlow, useLibrary } from "./library";
import { useLimits } from "./limits";
import { isSame, merge, renumber } from "./merge";
import { useFlow } from "./store";

/** For each flow, the stored version that this tab's edits are based on. */
const bases = new Map<string, FlowDocument>();
const unsaved = new Set<string>();
/** The message to show for each conflict copy, once it is stored. */
const announcements = new Map<string, string>();
const enqueue = queue();

/** The id of the open flow, if another tab has deleted it. Saving it, as any edit does, brings it back. */
export const useDeletedElsewhere = create<string | null>(() => null);

/** The open flow, if it came from another tab. After an edit, an Undo back to it is an edit too, and must be saved. */
let arrived: FlowDocument | undefined;
useFlow.subscribe(({ flow }) => {
  if (flow !== arrived) arrived = undefined;
});

export const isFromAnotherTab = (flow: FlowDocument): boolean => flow === arrived;
export const unsavedFlows = (): SavedFlow[] => [...unsaved].flatMap((id) => savedFlow(id) ?? []);

function markUnsaved(id: string, flow: FlowDocument): void {
  // The modification time identifies a version, so it must always increase.
  addToLibrary({ id, flow, modified: Math.max(Date.now(), (savedFlow(id)?.modified ?? 0) + 1) });
  unsaved.add(id);
}

/** Shows a merged flow. The undo history is rebased onto it, so that Undo reverts only this tab's edits. */
function showMerged(id: string, merged: FlowDocument, renumbered = new Map<string, string>()): void {
  const state = useFlow.getState();
  if (state.id !== id || isSame(state.flow, merged)) return;
  const [before, flow] = [renumber(state.flow, renumbered), withPositions(merged)];
  // Unchanged nodes keep their object identity, which saves work in the canvas and in the merges below.
  const nodes = new Map(before.nodes.map((node) => [node.id, node]));
  const shown = { ...flow, nodes: flow.nodes.map((n) => (isSame(n, nodes.get(n.id)) && nodes.get(n.id)) || n) };
  const rebase = (step: FlowDocument) => merge(before, shown, renumber(step, renumbered)).flow;
  const present = new Set(nodesAndNotes(shown).map((thing) => thing.id));
  arrived = shown;
  useFlow.setState({
    flow: shown,
    past: state.past.map(rebase),
    future: state.future.map(rebase),
    selection: state.selection.map((each) => renumbered.get(each) ?? each).filter((each) => present.has(each)),
  });
}

function keepAsCopy({ id, flow }: SavedFlow): void {
  const { flows } = useLibrary.getState();
  const wanted = `${nameOf(flow)} (other tab)`;
  const isKept = (other: SavedFlow) =>
    other.id !== id && nameOf(other.flow).startsWith(wanted) && isSame({ ...other.flow, name: flow.name }, flow);
  if (flows.some(isKept)) return;
  const taken = flows.map((other) => nameOf(other.flow));
  const [copy, name] = [newId(), freeName(wanted, taken)];
  markUnsaved(copy, { ...flow, name });
  announcements.set(
    copy,
    `Two tabs changed the same part of "${nameOf(flow)}". It has the later edit, and the earlier one is kept in the flow "${name}".`,
  );
}

/** Merges the stored version into this tab's. Returns whether another tab had changed it. */
function mergeStoredVersion(id: string, stored: SavedFlow | undefined): boolean {
  const [base, mine] = [bases.get(id), unsaved.has(id) ? savedFlow(id)?.flow : undefined];
  if (!stored) {
    bases.delete(id);
    if (!mine) removeFromLibrary(id);
    if (!mine && base && useFlow.getState().id === id) useDeletedElsewhere.setState(id, true);
    return base !== undefined;
  }
  if (useDeletedElsewhere.getState() === id) useDeletedElsewhere.setState(null, true);
  const isChangedElsewhere = !isSame(base, stored.flow);
  if (mine || useFlow.getState().id === id) checkVersion(stored.flow);
  if (!mine || isSame(mine, stored.flow)) {
    unsaved.delete(id);
    if (isChangedElsewhere || savedFlow(id)?.modified !== stored.modified) addToLibrary(stored);
    if (isChangedElsewhere) showMerged(id, stored.flow);
  } else if (isChangedElsewhere) {
    const { flow, conflicts, renumbered } = merge(base ?? emptyFlow(), mine, stored.flow);
    if (conflicts) keepAsCopy(stored);
    markUnsaved(id, flow);
    showMerged(id, flow, renumbered);
  }
  bases.set(id, stored.flow);
  return isChangedElsewhere;
}

/** Compares and writes in one transaction, so that no other tab's save can fall in between. */
async function syncWithStorage(wanted: string[]): Promise<void> {
  const ids = [...new Set([...wanted, ...unsaved])];
  if (!database() || ids.length === 0) return;
  let isChanged = false;
  const written = await inTransaction(["flows", "meta"], async (transaction) => {
    const stored = await Promise.all(ids.map((id) => getFlow(transaction, id)));
    isChanged = ids.filter((id, index) => mergeStoredVersion(id, stored[index])).length > 0 || isChanged;
    const toWrite = unsavedFlows().filter(({ id }) => ids.includes(id) || announcements.has(id));
    await Promise.all(toWrite.map((saved) => putFlow(transaction, saved)));
    return toWrite;
  }).catch((error) => {
    throw storageError(error, "The flow was");
  });
  if (isChanged) publishFlowsToEngine();
  for (const saved of written) {
    const message = announcements.get(saved.id);
    announcements.delete(saved.id);
    bases.set(saved.id, saved.flow);
    if (useDeletedElsewhere.getState() === saved.id) useDeletedElsewhere.setState(null, true);
    if (savedFlow(saved.id) === saved) unsaved.delete(saved.id);
    if (message) showMessage(message);
    notifyOtherTabs({ flows: [saved.id], message });
  }
}

export async function saveFlow(id: string, flow: FlowDocument): Promise<void> {
  if (useLimits.getState().hostKeepsFlow) return;
  markUnsaved(id, flow);
  return saveUnsaved();
}

export const saveUnsaved = (): Promise<void> => enqueue(() => syncWithStorage([]));

/** Loads other tabs' changes to these flows, or to all flows if no ids are given. */
export async function refreshFlows(ids?: string[]): Promise<void> {
  if (useLimits.getState().hostKeepsFlow) return;
  return enqueue(async () =>
    syncWithStorage(ids ?? [...bases.keys(), ...((await database()?.getAllKeys("flows")) ?? [])]),
  );
}

export async function loadFlows(): Promise<void> {
  const transaction = database()?.transaction(["flows", "meta"]);
  const flows = transaction ? await getFlows(transaction) : [];
  for (const { id, flow } of flows) bases.set(id, flow);
  addToLibrary(...flows);
}

export function forgetFlow(id: string): Promise<void> {
  return enqueue(async () => {
    if (database()) await inTransaction(["flows", "meta"], (transaction) => removeFlow(transaction, id));
    bases.delete(id);
    unsaved.delete(id);
    removeFromLibrary(id);
    notifyOtherTabs({ flows: [id] });
  });
}
