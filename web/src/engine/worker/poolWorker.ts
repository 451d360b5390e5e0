/** A worker of the pool. It starts DuckDB or Python when a job first needs it, and replies once to each message, in order. */
import type { PyBuffer } from "pyodide/ffi";
import { messageOf } from "../../base/errors";
import type { AssetSource } from "../protocol";
import { Assets } from "./assets";
import { readRanges } from "./blobs";
import { withBytes } from "./buffers";
import { Database } from "./duckdb";
import { Pending } from "./pending";
import { startPython } from "./python";

export interface StartPoolWorker {
  type: "startPoolWorker";
  module: WebAssembly.Module;
  assets: AssetSource;
}

interface Query {
  sql: string;
  setup: string[];
  files: Array<[path: string, blob: Blob]>;
}

/** `call` is packed by lite/runtime/browser_pool.py, and gets these ranges of the blob. An empty one only starts Python. */
interface Call {
  call: Uint8Array;
  blob?: Blob;
  ranges?: string;
}

export type Job = Query | Call;

/** A query's rows come as Arrow IPC streams. */
export type Outcome = { pieces: Uint8Array[] } | { error: string };

type RunJob = (call: Pending, content: Pending) => PyBuffer;

export function runPoolWorker({ module, assets }: StartPoolWorker): void {
  // Any error ends this worker, so fatal errors need no other handling.
  const fail = (error: unknown) => postMessage({ error: messageOf(error) } satisfies Outcome);
  let database: Database | undefined;
  let runJob: RunJob | undefined;

  async function query({ sql, setup, files }: Query): Promise<Uint8Array[]> {
    if (!database) {
      database = await Database.start(Promise.resolve(module), fail);
      for (const statement of setup) database.execute(statement);
    }
    for (const [path, blob] of files) database.mount(path, blob, false);
    const pieces = database.pieces(sql);
    for (const [path] of files) database.unmount(path);
    return pieces;
  }

  async function call(packed: Uint8Array, content: Pending): Promise<Uint8Array[]> {
    runJob ??= (await startPython(new Assets(assets, fail), fail)).pyimport("lite.runtime.browser_pool")
      .run_job as RunJob;
    if (packed.length === 0) return [];
    const packedCall = new Pending(Promise.resolve([packed]));
    await Promise.all([packedCall.wait(), content.wait()]);
    if (content.hasFailed) throw new Error("A pool worker could not read a file.");
    const result = runJob(packedCall, content);
    const copy = withBytes(result, (bytes) => bytes.slice());
    result.destroy();
    return [copy];
  }

  /** A call's bytes are read at once, while an earlier job may still be running. */
  function prepare(job: Job): () => Promise<Uint8Array[]> {
    if (!("call" in job)) return () => query(job);
    const content = new Pending(job.blob && job.ranges ? readRanges(job.blob, job.ranges) : Promise.resolve([]));
    return () => call(job.call, content);
  }

  let last = Promise.resolve();
  self.onmessageerror = () => fail("A pool worker could not read its job.");
  self.onmessage = ({ data }: MessageEvent<Job>) => {
    last = last
      .then(prepare(data))
      .then((pieces) =>
        postMessage({ pieces } satisfies Outcome, { transfer: pieces.map(({ buffer }) => buffer as ArrayBuffer) }),
      )
      .catch(fail);
  };
  postMessage({ pieces: [] } satisfies Outcome);
}
