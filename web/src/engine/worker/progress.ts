/** Progress is how far into a file the engine has read. DuckDB's own meter needs eval, which the page forbids. */
import type { FromWorker } from "../protocol";

const LARGE_BYTES = 4 << 20;
const INTERVAL_MS = 100;

let activity = "";
let reportedAt = 0;
let isSilent = false;

export function report(text: string, fraction: number | null = null): void {
  if (isSilent) return;
  activity = text;
  reportedAt = performance.now();
  postMessage({ type: "progress", text, fraction } satisfies FromWorker);
}

/** For work that nobody waits for. */
export function withoutProgress<T>(work: () => T): T {
  isSilent = true;
  try {
    return work();
  } finally {
    isSilent = false;
  }
}

export function reportReading({ size }: Blob, position: number): void {
  if (size > LARGE_BYTES && performance.now() - reportedAt > INTERVAL_MS) report(activity, position / size);
}

/** Wraps a blob so that reading it reports progress. */
export function withProgress(blob: Blob): Pick<Blob, "size" | "slice"> {
  return {
    size: blob.size,
    slice(start = 0, end = blob.size) {
      reportReading(blob, start);
      return blob.slice(start, end);
    },
  };
}

/** A file counts once it has fully arrived. Counting its bytes as they come would keep the browser from caching its code. */
export function watchDownloads(base: string, sizes: Record<string, number>): () => void {
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  let arrived = 0;
  const update = () => {
    const megabytes = `${Math.round(arrived / 1e6)} of ${Math.round(total / 1e6)} MB`;
    report(
      arrived < total ? `Loading the engine, ${megabytes}` : "Starting Python and DuckDB",
      arrived < total ? arrived / total : null,
    );
  };
  const observer = new PerformanceObserver((entries) => {
    for (const { name } of entries.getEntries()) arrived += sizes[name.slice(base.length)] ?? 0;
    update();
  });
  observer.observe({ type: "resource" });
  update();
  return () => observer.disconnect();
}
