/** The flows that this browser keeps. */

import { create } from "zustand";
import type { FlowDocument } from "../generated/types";
import type { SavedFlow } from "../storage/flows";
import { useWorkspace } from "../storage/workspace";
import { formatTimestamp, pluralize } from "../ui/words";

/** The latest first. */
export const useLibrary = create<{ flows: SavedFlow[] }>(() => ({ flows: [] }));

export const nameOf = (flow: FlowDocument): string => flow.name || "Untitled flow";

export const sizeAndAge = (flow: FlowDocument, modified: number): string =>
  [pluralize(flow.nodes.length, "step"), formatTimestamp(modified)].filter(Boolean).join(" · ");

export const savedFlow = (id: string): SavedFlow | undefined =>
  useLibrary.getState().flows.find((each) => each.id === id);

export function addToLibrary(...saved: SavedFlow[]): void {
  useLibrary.setState(({ flows }) => {
    const others = flows.filter(({ id }) => saved.every((each) => each.id !== id));
    return { flows: [...saved, ...others].sort((a, b) => b.modified - a.modified) };
  });
}

export function removeFromLibrary(id: string): void {
  useLibrary.setState(({ flows }) => ({ flows: flows.filter((saved) => saved.id !== id) }));
}

/** A saved flow's path uses its id, so that renaming flows does not change which one a Run Flow step runs. */
export const pathOf = (id: string): string => `.flows/${id}`;

export const idOf = (path: string): string => path.slice(pathOf("").length);

/** Replaces the ids in the paths of saved flows, according to `ids`. */
export const withNewPathsInText = (text: string, ids: Map<string, string>): string =>
  text.replaceAll(/\.flows\/([\w-]+)/g, (_, id) => pathOf(ids.get(id) ?? id));

export const withNewPaths = (flow: FlowDocument, ids: Map<string, string>): FlowDocument =>
  ids.size === 0 ? flow : JSON.parse(withNewPathsInText(JSON.stringify(flow), ids));

/** Run Flow reads flows as files, so the engine finds the saved ones in a hidden folder. */
export function publishFlowsToEngine(): void {
  const files = useLibrary.getState().flows.map(({ id, flow, modified }) => {
    const blob = new Blob([JSON.stringify({ ...flow, name: nameOf(flow) })]);
    return [pathOf(id), { id: `${id} ${modified}`, blob, size: blob.size }] as const;
  });
  useWorkspace.setState({ flows: new Map(files) });
}
