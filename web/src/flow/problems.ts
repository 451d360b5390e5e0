/** The error to show on a node: one in its settings, or else one met while its rows were computed. */
import { create } from "zustand";
import type { Failure, FlowDocument } from "../generated/types";
import { useWorkspace } from "../storage/workspace";
import { computationKey, upstream } from "./document";
import { useInspection } from "./inspection";
import { useRun } from "./run";
import { useFlow } from "./store";

/** `key` stands for all that the node's rows depended on. The error is shown for as long as that is the same. */
const useComputeFailure = create<{ failure: Failure | null; key: string | null; isCurrent: boolean }>(() => ({
  failure: null,
  key: null,
  isCurrent: false,
}));

function computationKeyUpTo(flow: FlowDocument, id: string | null | undefined): string | null {
  if (!id || !flow.nodes.some((node) => node.id === id)) return null;
  const leading = upstream(flow, id);
  return computationKey({ ...flow, nodes: flow.nodes.filter((node) => leading.has(node.id)) });
}

export function reportFailure(failure: Failure | null): void {
  const key = computationKeyUpTo(useFlow.getState().flow, failure?.node);
  useComputeFailure.setState({ failure, key, isCurrent: true });
}

useWorkspace.subscribe(() => reportFailure(null));
useFlow.subscribe((now, before) => {
  const { failure, key } = useComputeFailure.getState();
  if (now.id !== before.id) reportFailure(null);
  else if (failure) useComputeFailure.setState({ isCurrent: computationKeyUpTo(now.flow, failure.node) === key });
});
useRun.subscribe((now, before) => {
  if (now.failure !== before.failure) reportFailure(now.isOutdated ? null : now.failure);
});

export function useProblem(id: string): Failure | null {
  const bound = useInspection((state) => state.nodes.get(id)?.failure);
  const computed = useComputeFailure((state) => (state.isCurrent ? state.failure : null));
  return bound ?? (computed?.node === id ? computed : null);
}

/** Whether the node is not broken, but only needs to be filled in, connected, fetched or enabled. */
export function isUnfinished(failure: Failure): boolean {
  return ["settings", "input", "unfetched", "capability"].includes(failure.code);
}
