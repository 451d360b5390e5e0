/** The error to show on a node: one in its settings, or else one met while its rows were computed. */
import { create } from "zustand";
import type { Failure } from "../generated/types";
import { useInspection } from "./inspection";
import { useRun } from "./run";

const useComputeFailure = create<{ failure: Failure | null }>(() => ({ failure: null }));

export function reportFailure(failure: Failure): void {
  useComputeFailure.setState({ failure });
}

useInspection.subscribe((now, before) => {
  if (now.generation !== before.generation) useComputeFailure.setState({ failure: null });
});
useRun.subscribe((now, before) => {
  if (now.failure !== before.failure) useComputeFailure.setState({ failure: now.failure });
});

export function useProblem(id: string): Failure | null {
  const bound = useInspection((state) => state.nodes.get(id)?.failure);
  const computed = useComputeFailure((state) => state.failure);
  return bound ?? (computed?.node === id ? computed : null);
}

/** The node only waits to be filled in or connected. */
export function isUnfinished(failure: Failure): boolean {
  return failure.code === "settings" || failure.code === "input";
}
