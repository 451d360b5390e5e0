/** The worker pool, which parses parts of a large file on other cores. Each worker has only DuckDB, and shares no memory. */
import { messageOf } from "../../base/errors";
import { Database } from "./duckdb";

const MAX_WORKERS = 3;
const IDLE_MS = 60_000;

export interface StartPoolWorker {
  type: "startPoolWorker";
  module: WebAssembly.Module;
  setup: string[];
}

interface Job {
  sql: string;
  files: Array<[path: string, blob: Blob]>;
}

/** The rows come as Arrow IPC streams. */
type Outcome = { pieces: Uint8Array[] } | { error: string };

/** The main function of a worker in the pool. It replies once to each message. */
export function runPoolWorker({ module, setup }: StartPoolWorker): void {
  // Any error ends this worker, so fatal errors need no separate handler.
  const started = Database.start(Promise.resolve(module), () => {}).then((database) => {
    for (const sql of setup) database.execute(sql);
    return database;
  });
  started.catch(() => {}); // the first job reports the error
  const replyWithError = (error: unknown) => postMessage({ error: messageOf(error) } satisfies Outcome);
  self.onmessageerror = () => replyWithError("A pool worker could not read its job.");
  self.onmessage = async ({ data: { sql, files } }: MessageEvent<Job>) => {
    try {
      const database = await started;
      for (const [path, blob] of files) database.mount(path, blob, false);
      const pieces = database.pieces(sql);
      for (const [path] of files) database.unmount(path);
      postMessage({ pieces } satisfies Outcome, { transfer: pieces.map(({ buffer }) => buffer as ArrayBuffer) });
    } catch (error) {
      replyWithError(error);
    }
  };
  postMessage({ pieces: [] } satisfies Outcome);
}

function request(worker: Worker, message: StartPoolWorker | Job): Promise<Outcome> {
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onmessageerror = () => resolve({ error: "A pool worker's rows could not be read." });
    worker.onerror = (event) => {
      event.preventDefault();
      resolve({ error: `A pool worker failed: ${event.message}` });
    };
    worker.postMessage(message);
  });
}

export class WorkerPool {
  readonly maxWorkers = Math.min(navigator.hardwareConcurrency - 1, MAX_WORKERS);
  private workers: Worker[] = [];
  private idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly database: Database) {}

  /** Runs `own` here and `others` in the pool, and appends their rows to `table` in order. Returns the first error, or "". */
  async runQueries(
    own: string,
    others: Iterable<string>,
    table: string | undefined,
    setup: Iterable<string>,
  ): Promise<string> {
    const jobs = [...others].map((sql) => ({ sql, files: this.database.filesIn(sql) }));
    clearTimeout(this.idleTimer);
    try {
      await this.startWorkers(jobs.length, [...setup]);
      const outcomes = jobs.map((job, index) => request(this.workers[index] as Worker, job));
      this.database.execute(own);
      for (const pending of outcomes) {
        const outcome = await pending;
        if ("error" in outcome) throw new Error(outcome.error);
        for (const piece of outcome.pieces.splice(0)) if (table) this.database.insertBytes(table, piece);
      }
      this.idleTimer = setTimeout(() => this.stopWorkers(), IDLE_MS);
      return "";
    } catch (error) {
      this.stopWorkers();
      return messageOf(error);
    }
  }

  /** A new worker's script loads only while this worker is idle, so wait for that. It then starts DuckDB by itself. */
  private async startWorkers(count: number, setup: string[]): Promise<void> {
    const newWorkers = Array.from({ length: count - this.workers.length }, () => new Worker(location.href));
    this.workers.push(...newWorkers);
    const message: StartPoolWorker = { type: "startPoolWorker", module: this.database.module, setup };
    for (const outcome of await Promise.all(newWorkers.map((worker) => request(worker, message)))) {
      if ("error" in outcome) throw new Error(outcome.error);
    }
  }

  private stopWorkers(): void {
    for (const worker of this.workers.splice(0)) worker.terminate();
  }
}
