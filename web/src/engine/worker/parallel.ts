/** Other cores parse parts of a large file, each in a worker that has only DuckDB. This needs no shared memory. */
import { messageOf } from "../../base/errors";
import { Database } from "./duckdb";

const MOST_ASSISTANTS = 3;
const IDLE_MS = 60_000;

export interface Assist {
  type: "assist";
  module: WebAssembly.Module;
  setup: string[];
}

interface Job {
  sql: string;
  files: Array<[path: string, blob: Blob]>;
}

/** The rows come as Arrow IPC streams. */
type Outcome = { pieces: Uint8Array[] } | { error: string };

/** What a worker does when it is started as an assistant. It answers each message once. */
export function assist({ module, setup }: Assist): void {
  // Any error ends this worker, so a fatal one needs no word of its own.
  const started = Database.start(Promise.resolve(module), () => {}).then((database) => {
    for (const sql of setup) database.execute(sql);
    return database;
  });
  started.catch(() => {}); // the first job tells
  const refuse = (error: unknown) => postMessage({ error: messageOf(error) } satisfies Outcome);
  self.onmessageerror = () => refuse("An assistant could not read its job.");
  self.onmessage = async ({ data: { sql, files } }: MessageEvent<Job>) => {
    try {
      const database = await started;
      for (const [path, blob] of files) database.mount(path, blob, false);
      const pieces = database.pieces(sql);
      for (const [path] of files) database.unmount(path);
      postMessage({ pieces } satisfies Outcome, { transfer: pieces.map(({ buffer }) => buffer as ArrayBuffer) });
    } catch (error) {
      refuse(error);
    }
  };
  postMessage({ pieces: [] } satisfies Outcome);
}

function ask(worker: Worker, message: Assist | Job): Promise<Outcome> {
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onmessageerror = () => resolve({ error: "An assistant's rows could not be read." });
    worker.onerror = (event) => {
      event.preventDefault();
      resolve({ error: `An assistant failed: ${event.message}` });
    };
    worker.postMessage(message);
  });
}

export class WorkerPool {
  readonly most = Math.min(navigator.hardwareConcurrency - 1, MOST_ASSISTANTS);
  private workers: Worker[] = [];
  private idle: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly database: Database) {}

  /** Runs `own` here, and meanwhile the `others`, whose rows it adds to `table` in order. It gives the first error. */
  async share(
    own: string,
    others: Iterable<string>,
    table: string | undefined,
    setup: Iterable<string>,
  ): Promise<string> {
    const jobs = [...others].map((sql) => ({ sql, files: this.database.filesIn(sql) }));
    clearTimeout(this.idle);
    try {
      await this.startWorkers(jobs.length, [...setup]);
      const outcomes = jobs.map((job, at) => ask(this.workers[at] as Worker, job));
      this.database.execute(own);
      for (const awaited of outcomes) {
        const outcome = await awaited;
        if ("error" in outcome) throw new Error(outcome.error);
        for (const piece of outcome.pieces.splice(0)) if (table) this.database.insertBytes(table, piece);
      }
      this.idle = setTimeout(() => this.stopWorkers(), IDLE_MS);
      return "";
    } catch (error) {
      this.stopWorkers();
      return messageOf(error);
    }
  }

  /** A worker loads only while this one is free, but it then starts DuckDB by itself. */
  private async startWorkers(count: number, setup: string[]): Promise<void> {
    const hired = Array.from({ length: count - this.workers.length }, () => new Worker(location.href));
    this.workers.push(...hired);
    const message: Assist = { type: "assist", module: this.database.module, setup };
    for (const outcome of await Promise.all(hired.map((worker) => ask(worker, message)))) {
      if ("error" in outcome) throw new Error(outcome.error);
    }
  }

  private stopWorkers(): void {
    for (const worker of this.workers.splice(0)) worker.terminate();
  }
}
