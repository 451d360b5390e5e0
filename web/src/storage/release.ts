/** A deleted Blob keeps its disk space until every handle to it has been garbage collected. */
import { create } from "zustand";

// Enough to start a full collection. The pages are never touched, so they cost no memory.
const PRESSURE_BYTES = 256 * 2 ** 20;
const DELAYS_MS = [0, 300, 1000];

/** Incremented when the engine should release its Blob handles. */
export const useReleases = create(() => 0);

/**
 * Provokes garbage collection when space is short. An idle page might not collect for minutes, and there is no API to
 * request it.
 */
export function releaseDeletedBlobs(): void {
  useReleases.setState((count) => count + 1);
  for (const delay of DELAYS_MS) setTimeout(() => Reflect.construct(ArrayBuffer, [PRESSURE_BYTES]), delay);
}
