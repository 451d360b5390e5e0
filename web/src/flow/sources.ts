/** Tracks the data that a run can read, so that the page can tell when its result is out of date. */

import type { Reference } from "../generated/types";
import { useWorkspace } from "../storage/workspace";
import { rootOf } from "./addFiles";
import { useFlow } from "./store";
import { usageOfAll } from "./usage";

export type Sources = Pick<ReturnType<typeof useWorkspace.getState>, "files" | "flows" | "datasets" | "revision">;

function changedKeys(before: Map<string, { id: string }>, now: Map<string, { id: string }>): string[] {
  return [...new Set([...before.keys(), ...now.keys()])].filter((key) => before.get(key)?.id !== now.get(key)?.id);
}

export function changesSince(before: Sources) {
  const now = useWorkspace.getState();
  return {
    // Compare by top-level folder, because a file that was removed from one is no longer among the flow's references.
    roots: [...new Set(changedKeys(before.files, now.files).map(rootOf))],
    flows: changedKeys(before.flows, now.flows),
    datasets: changedKeys(before.datasets, now.datasets),
    catalog: before.revision !== now.revision,
  };
}

/** Whether the open flow reads anything that changed. If the engine cannot tell, the answer is yes. */
export async function readsAnyOf({
  roots,
  flows,
  datasets,
  catalog,
}: ReturnType<typeof changesSince>): Promise<boolean> {
  const { id, flow } = useFlow.getState();
  if (datasets.length > 0 && flow.nodes.some(({ type }) => type === "external_data")) return true;
  if (roots.length + flows.length === 0 && !catalog) return false;
  const isChanged = ({ kind, name, access }: Reference) =>
    kind === "cursor"
      ? catalog
      : access === "read" && { file: roots.includes(rootOf(name)), flow: flows.includes(name), table: catalog }[kind];
  const users = await usageOfAll().catch(() => null);
  return users?.some((user) => user.kind === "flow" && user.id === id && user.references.some(isChanged)) ?? true;
}
