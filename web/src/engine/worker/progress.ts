/** Progress is how far into a file the engine has read. DuckDB's own meter needs eval, which the page forbids. */
import type { FromWorker } from "../protocol";

const LARGE_BYTES = 4 << 20;
const EVERY_MS = 100;

let activity = "";
let reportedAt = 0;

export function report(text: string, fraction: number | null = null): void {
  activity = text;
  reportedAt = performance.now();
  postMessage({ type: "progress", text, fraction } satisfies FromWorker);
}

export function watched(blob: Blob): Pick<Blob, "size" | "slice"> {
  return {
    size: blob.size,
    slice(start = 0, end = blob.size) {
      if (blob.size > LARGE_BYTES && performance.now() - reportedAt > EVERY_MS) report(activity, start / blob.size);
      return blob.slice(start, end);
    },
  };
}
