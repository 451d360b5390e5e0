/** The RPC client for the worker. Calls are queued, and the worker is replaced whenever it is stopped or dies. */

import { EngineError } from "../base/errors";
import type { EngineCalls, Failure } from "../generated/types";
import type { ParsedEntry, Workspace } from "../storage/workspaceTypes";
import { askBackend } from "./backends";
import type { AssetSource, CallOutputs, FromWorker, ToWorker } from "./protocol";

export interface EngineStatus {
  phase: "loading" | "ready" | "busy" | "failed";
  text: string;
  fraction: number | null;
}

export interface Answer<Name extends keyof EngineCalls> {
  value: EngineCalls[Name]["reply"];
  callOutputs: CallOutputs;
}

interface Call {
  name: keyof EngineCalls;
  request: string;
  /** A call that is no longer wanted is dropped if it has not started. */
  signal: AbortSignal | undefined;
  resolve(answer: Answer<never>): void;
  reject(error: EngineError): void;
}

export interface EngineSetup {
  script(): Promise<Blob>;
  assets: Omit<AssetSource, "script">;
  workspace(): Workspace;
  /** No call starts while this returns a promise. */
  preparing(): Promise<unknown> | undefined;
  onStatus(status: EngineStatus): void;
  onFetched(): void;
  onParsed(entry: ParsedEntry): void;
  /** Frees what disk space it can, and returns whether there was any. */
  makeRoom(): Promise<boolean>;
}

/** How the engine says that the disk is full. */
const NO_ROOM = /has no room/;

export class EngineClient {
  private worker: Worker | null = null;
  private phase: EngineStatus["phase"] = "loading";
  private queue: Call[] = [];
  private current: Call | undefined;
  private sent: Partial<Workspace> = {};
  private mustRestart = false;
  private activity = "";
  private lifetime = new AbortController();
  private script: Blob | undefined;
  private scriptUrl: string | undefined;

  constructor(private readonly setup: EngineSetup) {}

  async start(): Promise<void> {
    this.mustRestart = false;
    this.setPhase("loading", "Loading the engine");
    try {
      // A worker from a blob: URL inherits the page's content security policy; one from a server does not.
      this.script ??= await this.setup.script();
      this.scriptUrl ??= URL.createObjectURL(this.script);
    } catch (error) {
      return this.handleCrash(String(error));
    }
    this.sent = {};
    this.worker = new Worker(this.scriptUrl, { name: "Lite Flows engine" });
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.receive(data);
    this.worker.onerror = (event) => {
      event.preventDefault();
      // The error has no message when the browser blocked the worker.
      this.handleCrash(event.message || "Its worker was refused. A content security policy needs blob: in worker-src.");
    };
    this.send({ type: "start", assets: { ...this.setup.assets, script: this.script } });
  }

  call<Name extends keyof EngineCalls>(
    name: Name,
    request: EngineCalls[Name]["request"],
    signal?: AbortSignal,
  ): Promise<Answer<Name>> {
    return new Promise((resolve, reject) => {
      this.queue.push({ name, request: JSON.stringify(request), signal, resolve, reject });
      if (this.phase === "failed") void this.start();
      this.startNextCall();
    });
  }

  /** Cancels the current call and the queued ones. The worker has saved nothing, so nothing is left half done. */
  stop(): void {
    const error = EngineError.of("stopped", "Stopped.");
    for (const call of this.queue.splice(0)) call.reject(error);
    if (this.current) this.replaceWorker(error);
  }

  /** Replaces the worker once its call has ended, which frees all its memory. */
  restart(): void {
    this.mustRestart = true;
    this.startNextCall();
  }

  private startNextCall(): void {
    if (this.phase === "loading" || this.phase === "failed" || this.current) return;
    if (this.mustRestart) {
      this.endWorker();
      return void this.start();
    }
    const preparing = this.setup.preparing();
    if (preparing) return void preparing.then(() => this.startNextCall());
    this.current = this.queue.shift();
    if (!this.current) {
      this.setPhase("ready", "");
    } else if (this.current.signal?.aborted) {
      this.takeCurrentCall().reject(EngineError.of("superseded", "A newer request took its place."));
      this.startNextCall();
    } else {
      const parts = Object.entries(this.setup.workspace());
      const workspace = Object.fromEntries(parts.filter(([key, part]) => this.sent[key as keyof Workspace] !== part));
      Object.assign(this.sent, workspace);
      this.setPhase("busy", "Working");
      this.send({ type: "call", name: this.current.name, request: this.current.request, workspace });
    }
  }

  private takeCurrentCall(): Call {
    const call = this.current as Call;
    this.current = undefined;
    return call;
  }

  private receive(message: FromWorker): void {
    if (message.type === "progress") {
      this.activity = message.text;
      this.setup.onStatus({ phase: this.phase, text: message.text, fraction: message.fraction });
    } else if (message.type === "fatal") {
      this.handleCrash(message.message);
    } else if (message.type === "ask") {
      const { signal } = this.lifetime;
      void askBackend(message.request, signal).then(
        (reply) => signal.aborted || this.send({ type: "answer", id: message.id, reply }),
      );
    } else if (message.type === "fetched") {
      this.setup.onFetched();
    } else if (message.type === "parsed") {
      this.setup.onParsed(message.entry);
    } else if (message.type === "ready") {
      this.setPhase("ready", "");
      this.startNextCall();
    } else {
      const { value, failure }: { value: never; failure?: Failure } = JSON.parse(message.reply);
      if (failure?.code === "memory" && NO_ROOM.test(failure.message)) return void this.retryWithRoom(failure);
      // After an unexpected error nothing in the worker can be trusted, and a heap that has filled never shrinks.
      if (failure?.code === "internal" || failure?.code === "memory") {
        this.replaceWorker(new EngineError(failure));
        return;
      }
      if (failure) this.takeCurrentCall().reject(new EngineError(failure));
      else this.takeCurrentCall().resolve({ value, callOutputs: message.callOutputs });
      this.startNextCall();
    }
  }

  private async retryWithRoom(failure: Failure): Promise<void> {
    const [call, hasFreed] = [this.current, await this.setup.makeRoom()];
    if (this.current !== call) return; // It was stopped meanwhile.
    if (hasFreed) this.queue.unshift(this.takeCurrentCall());
    this.replaceWorker(new EngineError(failure));
  }

  private handleCrash(cause: string): void {
    if (this.phase !== "loading") {
      const message = `The engine crashed at "${this.activity}", and is starting again. A damaged file or a lack of memory can do this. (${cause})`;
      this.replaceWorker(EngineError.of("crash", message));
      return;
    }
    this.endWorker();
    const error = EngineError.of("engine", `The engine could not start: ${cause}`);
    this.setPhase("failed", error.message);
    for (const call of this.queue.splice(0)) call.reject(error);
  }

  private replaceWorker(error: EngineError): void {
    this.endWorker();
    if (this.current) this.takeCurrentCall().reject(error);
    void this.start();
  }

  private endWorker(): void {
    if (!this.worker) return;
    this.worker.onmessage = this.worker.onerror = null;
    this.worker.terminate();
    this.lifetime.abort();
    this.lifetime = new AbortController();
    this.worker = null;
  }

  private setPhase(phase: EngineStatus["phase"], text: string): void {
    this.phase = phase;
    this.setup.onStatus({ phase, text, fraction: null });
  }

  private send(message: ToWorker): void {
    this.worker?.postMessage(message);
  }
}
