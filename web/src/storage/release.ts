/** A deleted Blob keeps its disk space until every handle to it has been garbage collected. */
import { create } from "zustand";

// Enough to start a full collection. The pages are never touched, so they cost no memory.
const PRESSURE_BYTES = 256 * 2 ** 20;
const DELAYS_MS = [0, 300, 1000];

/** Rises when the engine should let go of its handles. */
export const useReleases = create(() => 0);

/** For when space is short. An idle page might not collect its garbage for minutes, and no call asks it to. */
export function releaseDeletedBlobs(): void {
  useReleases.setState((count) => count + 1);
  for (const delay of DELAYS_MS) setTimeout(() => Reflect.construct(ArrayBuffer, [PRESSURE_BYTES]), delay);
}
