/** The worker pool, which parses, decodes and encodes parts of large files on other cores. Its workers share no memory. */
import type { PyBuffer } from "pyodide/ffi";
import { messageOf } from "../../base/errors";
import type { AssetSource } from "../protocol";
import { readRanges } from "./blobs";
import { withBytes } from "./buffers";
import type { Database } from "./duckdb";
import { Pending } from "./pending";
import type { Job, Outcome, StartPoolWorker } from "./poolWorker";
import { reportReading, withProgress } from "./progress";

const MAX_WORKERS = 7;
const IDLE_MS = 60_000;
// After a worker has failed, the engine works this much longer by itself before it starts another.
const RETRY_SECONDS = 5;
// With a second job in hand, a worker goes on while the engine is too busy to give it another.
const JOBS_PER_WORKER = 2;

/** The engine's end of one worker. After any error it has ended, and fails all that it is asked. */
class Member {
  python: "none" | "starting" | "ready" = "none";
  failure: Error | undefined;
  readonly loaded: Promise<unknown>;
  private readonly worker: Worker;
  private readonly waiting: Array<{ resolve(pieces: Uint8Array[]): void; reject(error: Error): void }> = [];

  constructor(scriptUrl: string, start: StartPoolWorker) {
    const worker = new Worker(scriptUrl);
    this.worker = worker;
    worker.onmessage = ({ data }: MessageEvent<Outcome>) =>
      "pieces" in data ? this.waiting.shift()?.resolve(data.pieces) : this.stop(data.error ?? "A pool worker failed.");
    worker.onmessageerror = () => this.stop("A pool worker's rows could not be read.");
    worker.onerror = (event) => {
      event.preventDefault();
      this.stop(`A pool worker failed: ${event.message}`);
    };
    this.loaded = this.ask(start).catch(() => {}); // the first job reports the error
  }

  get jobs(): number {
    return this.waiting.length;
  }

  ask(message: StartPoolWorker | Job, transfer: Transferable[] = []): Promise<Uint8Array[]> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.waiting.push({ resolve, reject });
      this.worker.postMessage(message, transfer);
    });
  }

  startPython(): void {
    this.python = "starting";
    this.ask({ call: new Uint8Array() }).then(
      () => {
        this.python = "ready";
      },
      () => {}, // the engine runs the jobs itself
    );
  }

  stop(reason: string): void {
    this.failure ??= new Error(reason);
    this.worker.terminate();
    for (const { reject } of this.waiting.splice(0)) reject(this.failure);
  }
}

export class WorkerPool {
  readonly maxWorkers: number;
  /** Each time that the engine has spent this long on jobs, the cores in use double. */
  private readonly secondsToGrow: number;
  private members: Member[] = [];
  private busySeconds = 0;
  /** On file://, a worker may start another only from a URL that it has made itself. */
  private readonly scriptUrl: string;
  private idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly database: Database,
    private readonly assets: AssetSource,
  ) {
    this.scriptUrl = URL.createObjectURL(assets.script);
    // A worker needs a few hundred megabytes.
    this.maxWorkers =
      Math.min(navigator.hardwareConcurrency - 1, MAX_WORKERS, database.deviceGigabytes ?? MAX_WORKERS) >> 0;
    // Python takes over half a second to start, and the browser needs a second core to optimise WebAssembly.
    this.secondsToGrow = this.maxWorkers > 1 ? 0.25 : 1;
  }

  /** Runs `own` here and `others` in the pool, and appends their rows to `table` in order. Returns the first error, or "". */
  async runQueries(
    own: string,
    others: Iterable<string>,
    table: string | undefined,
    setup: Iterable<string>,
  ): Promise<string> {
    const jobs = [...others].map((sql) => ({ sql, setup: [...setup], files: this.database.filesIn(sql) }));
    try {
      const members = await this.startWorkers(jobs.length);
      const outcomes = jobs.map((job, index) => (members[index] as Member).ask(job));
      for (const outcome of outcomes) outcome.catch(() => {}); // only the first error is awaited
      this.database.execute(own);
      for (const outcome of outcomes)
        for (const piece of (await outcome).splice(0)) if (table) this.database.insertBytes(table, piece);
      return "";
    } catch (error) {
      this.stopWorkers();
      return messageOf(error);
    }
  }

  get pythonWorkers(): number {
    return this.readyMembers().length;
  }

  get hasRoom(): boolean {
    return this.readyMembers().some(({ jobs }) => jobs < JOBS_PER_WORKER);
  }

  /** Gives a packed call to the least busy worker. */
  submit(packed: PyBuffer, blob: Blob | undefined, ranges: string): Pending {
    const call = withBytes(packed, (bytes) => bytes.slice());
    const [member] = this.readyMembers().sort((one, other) => one.jobs - other.jobs);
    if (blob) reportReading(blob, JSON.parse(ranges)[0][0]);
    this.keepAlive();
    return new Pending((member as Member).ask({ call, blob, ranges }, [call.buffer]));
  }

  /** Counts time that the engine has spent on a job, starts the workers that this has earned, and takes in their replies. */
  async countWork(seconds: number): Promise<void> {
    this.busySeconds += seconds;
    if (this.members.some(({ failure }) => failure)) this.busySeconds = -RETRY_SECONDS;
    const doublings = Math.max(0, Math.floor(this.busySeconds / this.secondsToGrow));
    const count = Math.min(this.maxWorkers, 2 ** doublings - 1);
    // A browser may refuse to make a worker. The engine then runs the jobs itself.
    const members = await this.startWorkers(count).catch(() => []);
    for (const member of members.slice(0, count)) if (member.python === "none") member.startPython();
    if (members.length > 0) await nextTask();
  }

  /** Starts to read the ranges for a job that the engine will run itself. */
  read(blob: Blob, ranges: string): Pending {
    return new Pending(readRanges(withProgress(blob), ranges));
  }

  private readyMembers(): Member[] {
    return this.members.filter(({ python, failure }) => python === "ready" && !failure);
  }

  /** A new worker's script loads only while this worker is idle, so wait for that. */
  private async startWorkers(count: number): Promise<Member[]> {
    this.members = this.members.filter(({ failure }) => !failure);
    const { members, database, assets } = this;
    this.keepAlive();
    while (members.length < count)
      members.push(new Member(this.scriptUrl, { type: "startPoolWorker", module: database.module, assets }));
    await Promise.all(members.map(({ loaded }) => loaded));
    return members;
  }

  private keepAlive(): void {
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(
      () => (this.members.some(({ jobs }) => jobs > 0) ? this.keepAlive() : this.stopWorkers()),
      IDLE_MS,
    );
  }

  private stopWorkers(): void {
    this.busySeconds = 0;
    for (const member of this.members.splice(0)) member.stop("The pool was stopped.");
  }
}

/** Resolves after the messages that have arrived. A timer would wait longer. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(0);
  return new Promise((resolve) => {
    port1.onmessage = resolve;
  }).finally(() => port1.close());
}
