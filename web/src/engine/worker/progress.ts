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

/** A file counts once all of it is here. Counting its bytes as they come would keep the browser from caching its code. */
export function watchDownloads(base: string, sizes: Record<string, number>): () => void {
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  let arrived = 0;
  const tell = () => {
    const megabytes = `${Math.round(arrived / 1e6)} of ${Math.round(total / 1e6)} MB`;
    report(
      arrived < total ? `Loading the engine, ${megabytes}` : "Starting Python and DuckDB",
      arrived < total ? arrived / total : null,
    );
  };
  const observer = new PerformanceObserver((entries) => {
    for (const { name } of entries.getEntries()) arrived += sizes[name.slice(base.length)] ?? 0;
    tell();
  });
  observer.observe({ type: "resource" });
  tell();
  return () => observer.disconnect();
}
