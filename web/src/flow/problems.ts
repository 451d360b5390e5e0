/** The error to show on a node: one in its settings, or else one met while its rows were computed. */
import { create } from "zustand";
import type { Failure, FlowDocument } from "../generated/types";
import { useWorkspace } from "../storage/workspace";
import { computationKey, upstream } from "./document";
import { useInspection } from "./inspection";
import { useRun } from "./run";
import { useFlow } from "./store";

const useComputeFailure = create<{ failure: Failure | null }>(() => ({ failure: null }));

export function reportFailure(failure: Failure): void {
  useComputeFailure.setState({ failure });
}

function computationKeyUpTo(flow: FlowDocument, id: string): string | null {
  if (!flow.nodes.some((node) => node.id === id)) return null;
  const leading = upstream(flow, id);
  return computationKey({ ...flow, nodes: flow.nodes.filter((node) => leading.has(node.id)) });
}

// The error is shown until something changes that the node's rows depend on.
const forget = () => useComputeFailure.setState({ failure: null });
useWorkspace.subscribe(forget);
useFlow.subscribe((now, before) => {
  const id = useComputeFailure.getState().failure?.node;
  if (id && (now.id !== before.id || computationKeyUpTo(now.flow, id) !== computationKeyUpTo(before.flow, id)))
    forget();
});
useRun.subscribe((now, before) => {
  if (now.failure !== before.failure) useComputeFailure.setState({ failure: now.isOutdated ? null : now.failure });
});

export function useProblem(id: string): Failure | null {
  const bound = useInspection((state) => state.nodes.get(id)?.failure);
  const computed = useComputeFailure((state) => state.failure);
  return bound ?? (computed?.node === id ? computed : null);
}

/** Whether the node is not broken, but only needs to be filled in, connected, fetched or enabled. */
export function isUnfinished(failure: Failure): boolean {
  return ["settings", "input", "unfetched", "capability"].includes(failure.code);
}
