/** Passes the page's RPC calls to lite/worker/rpc.py. They arrive one at a time. */
import type { PyodideAPI } from "pyodide";
import type { PyProxy } from "pyodide/ffi";
import type { FromWorker, ToWorker } from "../protocol";
import type { ExtraWheels } from "./extras";
import type { PythonHost } from "./host";
import { report, withoutProgress } from "./progress";

type Call = Extract<ToWorker, { type: "call" }>;

const IDLE_MS = 100;
// Writing the parse cache would slow a series of edits, so it waits for a pause.
const PAUSE_MS = 1200;

export class Calls {
  private readonly rpc: PyProxy;
  private readonly gate: PyProxy;
  private isCold = true;
  private idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly pyodide: PyodideAPI,
    private readonly host: PythonHost,
    private readonly extras: ExtraWheels,
  ) {
    this.rpc = pyodide.pyimport("lite.worker.rpc").RpcHandler(host);
    this.gate = this.rpc.gate;
  }

  async answer(call: Call, send: (message: FromWorker) => void): Promise<void> {
    const { host, extras, gate } = this;
    clearTimeout(this.idleTimer);
    report("Working");
    host.update(call.workspace);
    gate.begin_call();
    let reply = await this.attempt(call);
    let hasFetched = false;
    // The engine is synchronous. A call that needs a wheel or outside data ends, and is repeated once that has arrived.
    while (extras.areNeeded || gate.is_waiting) {
      hasFetched ||= gate.is_waiting;
      await (extras.areNeeded ? extras.install() : gate.fetch_pending());
      host.takeOutputs();
      reply = await this.attempt(call);
    }
    if (await host.hasReadEditedFile(call.name !== "run")) {
      host.takeOutputs();
      reply = await this.attempt(call);
    }
    if (hasFetched) send({ type: "fetched" });
    send({ type: "reply", reply, callOutputs: host.takeOutputs() });
    host.database.freeSpill();
    this.idleTimer = setTimeout(() => this.useIdleTime(), IDLE_MS);
  }

  /** Where the browser has JSPI, the engine can wait for the worker pool. Nothing else depends on JSPI. */
  private attempt({ name, request }: Call): string | Promise<string> {
    const { answer } = this.rpc;
    return "Suspending" in WebAssembly ? answer.callPromising(name, request) : answer(name, request);
  }

  /** The work comes in short steps, between which a call can start. */
  private useIdleTime(): void {
    if (this.isCold) withoutProgress(() => this.pyodide.pyimport("lite.worker.warm_up").warm_up());
    this.isCold = false;
    const step = () => {
      if (this.rpc.work_while_idle()) this.idleTimer = setTimeout(step);
    };
    this.idleTimer = setTimeout(step, PAUSE_MS);
  }
}
