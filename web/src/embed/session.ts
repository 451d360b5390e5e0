/** The host's side of the protocol: one frame, from before it is added until it is destroyed. */

import { callBackend, supportedActions } from "./hostBackends";
import {
  type BackendAnswer,
  type BackendCall,
  type FrameEvent,
  type HostFailure,
  isObject,
  liteError,
  type Methods,
  type Params,
  PROTOCOL,
  type Request,
  type Result,
  type RunReply,
} from "./protocol";
import type * as Api from "./public";
import { outputOf } from "./rows";
import { asBlob, asDataset, toCloneable } from "./serialize";

const HELLO_MS = 10_000;

function resultOf({ outputs, files, notices }: RunReply): Api.RunResult {
  const tables = Object.entries(outputs).map(([name, buffer]) => [name, outputOf(buffer)]);
  return { outputs: Object.fromEntries(tables), files, notices };
}

/** A flow as the host supplied it, and whether the host marked it as trusted. */
export interface GivenFlow extends Api.Consent {
  flow?: Api.FlowSource;
}

export class Session implements Api.Lite {
  persistent = false;
  readonly ready: Promise<void>;
  readonly #frame = document.createElement("iframe");
  readonly #events = new EventTarget();
  readonly #lifetime = new AbortController();
  readonly #pending = new Map<unknown, { resolve(result: never): void; reject(error: unknown): void }>();
  readonly #backendCalls = new Map<number, AbortController>();
  /** The requests that wait for the frame's hello. Null once it has arrived. */
  #unsent: Request[] | null = [];
  /** Kept up to date, so that a reloaded frame can be connected again. */
  #options: Api.EmbedOptions = {};
  #given: GivenFlow = {};
  #origin = "";
  #nextId = 1;

  constructor() {
    this.ready = new Promise((resolve, reject) => {
      this.on("ready", () => resolve());
      this.#lifetime.signal.onabort = () => reject(this.#lifetime.signal.reason);
    });
    this.ready.catch(() => {}); // avoids an unhandled rejection if nobody awaits it
  }

  get hasEnded(): boolean {
    return this.#lifetime.signal.aborted;
  }

  /** If `given` is passed, `options.flow` is that flow with the user's edits. */
  attach(parent: ParentNode, options: Api.EmbedOptions, given: GivenFlow = options): void {
    this.#given = { flow: given.flow, trusted: given.trusted ?? options.trusted };
    const here = import.meta.url;
    const src = options.src ? new URL(options.src, document.baseURI) : new URL("index.html", here);
    const frame = Object.assign(this.#frame, { src: src.href, title: "Lite Flows", allow: "clipboard-write" });
    frame.style.cssText = `width:100%;height:100%;min-height:480px;border:0;display:${options.headless ? "none" : "block"}`;
    const causes = "Check the address, this page's frame-src, and that address's frame-ancestors and X-Frame-Options.";
    const failIfNoHello = () =>
      this.#unsent && this.#end(liteError("engine", `Lite Flows did not answer at ${src}. ${causes}`));
    frame.onload = () => setTimeout(failIfNoHello, HELLO_MS);
    [this.#origin, this.#options] = [src.origin, { ...options }];
    addEventListener("message", (event) => this.#receive(event), { signal: this.#lifetime.signal });
    parent.append(frame);
  }

  #receive({ source, origin, data }: MessageEvent<unknown>): void {
    if (source !== this.#frame.contentWindow || origin !== this.#origin) return;
    if (!isObject(data) || data.protocol !== PROTOCOL) return;
    if (isObject(data.detail)) this.#handleEvent(data as FrameEvent);
    if (!isObject(data.error) && !("result" in data)) return;
    const [call, error] = [this.#pending.get(data.id), data.error as HostFailure | undefined];
    if (error) call?.reject(liteError(error.code, error.message, error.node));
    else call?.resolve(data.result as never);
    this.#pending.delete(data.id);
  }

  #handleEvent({ event, detail }: FrameEvent): void {
    if (event === "hello") void this.#connect();
    if (event === "progress" && "text" in detail) this.#emit(event, detail);
    if (event === "output" && isObject(detail.outputs)) this.#emit(event, resultOf(detail));
    if (event === "request" && isObject(detail.request)) void this.#answer(detail);
    if (event === "cancel") this.#backendCalls.get(detail.id)?.abort();
    if (event === "change" && Array.isArray(detail.nodes)) {
      this.#options.flow &&= detail;
      this.#emit(event, detail);
    }
  }

  async #answer(call: BackendCall): Promise<void> {
    const controller = new AbortController();
    this.#backendCalls.set(call.id, controller);
    const answer = await callBackend(this.#options.backends ?? {}, call, controller.signal);
    if (controller.signal.aborted) return;
    this.#backendCalls.delete(call.id);
    const sendAnswer = (params: BackendAnswer) => this.#call("answer", params);
    await sendAnswer(answer).catch(({ message }) => sendAnswer({ id: call.id, error: message }).catch(() => {}));
  }

  async #connect(): Promise<void> {
    const unsent = this.#unsent;
    if (!unsent) this.#rejectPending(liteError("crash", "The frame was reloaded."));
    this.#unsent = null;
    try {
      const { storage, headless, flow: current, readonly, palette, locked, original, theme, accent } = this.#options;
      const { flow, trusted } = this.#given;
      const edited = current === flow ? undefined : current;
      const backends = supportedActions(this.#options.backends);
      const connected = this.#call(
        "connect",
        toCloneable({
          storage,
          headless,
          flow,
          trusted,
          edited,
          readonly,
          palette,
          locked,
          original,
          theme,
          accent,
          backends,
        }),
      );
      for (const request of unsent ?? []) this.#post(request);
      const state = await connected;
      this.persistent = state.persistent;
      this.#emit("ready", state);
    } catch (error) {
      if ((error as Api.LiteError).code !== "crash") this.#end(error);
    }
  }

  #call<Name extends keyof Methods>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    return new Promise((resolve, reject) => {
      if (!this.#unsent && !this.#frame.contentWindow) this.destroy();
      this.#lifetime.signal.throwIfAborted();
      const request = { id: this.#nextId++, method, params };
      this.#pending.set(request.id, { resolve, reject });
      if (this.#unsent) this.#unsent.push(request);
      else this.#post(request);
    });
  }

  #post(request: Request): void {
    try {
      this.#frame.contentWindow?.postMessage({ protocol: PROTOCOL, ...request }, this.#origin);
    } catch (error) {
      this.#pending.get(request.id)?.reject(liteError("request", (error as Error).message));
      this.#pending.delete(request.id);
    }
  }

  #emit<Name extends keyof Api.LiteEvents>(name: Name, detail: Api.LiteEvents[Name]): void {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  #rejectPending(error: unknown): void {
    for (const { reject } of this.#pending.values()) reject(error);
    for (const controller of this.#backendCalls.values()) controller.abort();
    this.#pending.clear();
    this.#backendCalls.clear();
  }

  #end(error: unknown): void {
    this.#lifetime.abort(error);
    this.#frame.remove();
    this.#unsent = null;
    this.#rejectPending(error);
  }

  /** Replaces the backends' functions. Returns false if the set of actions changed, which needs a new frame. */
  updateBackends(backends: Api.Backends | undefined): boolean {
    const before = JSON.stringify(supportedActions(this.#options.backends));
    this.#options.backends = backends;
    return JSON.stringify(supportedActions(backends)) === before;
  }

  on<Name extends keyof Api.LiteEvents>(name: Name, listener: (detail: Api.LiteEvents[Name]) => void): () => void {
    const handler = (event: Event) => listener((event as CustomEvent).detail);
    this.#events.addEventListener(name, handler, { signal: this.#lifetime.signal });
    return () => this.#events.removeEventListener(name, handler);
  }

  async configure(settings: Api.Settings): Promise<void> {
    await this.#call("configure", toCloneable(settings));
    Object.assign(this.#options, settings);
  }

  async setInput(name: string, data: Api.Data): Promise<void> {
    await this.#call("setInput", { name, data: asDataset(data) });
  }

  async addFile(path: string, data: string | Api.Bytes, consent?: Api.Consent): Promise<void> {
    await this.#call("addFile", { path, data: asBlob(data), trusted: consent?.trusted ?? this.#options.trusted });
  }

  async loadFlow(flow: Api.FlowSource, consent?: Api.Consent): Promise<{ report: Api.Notice[] }> {
    const trusted = consent?.trusted ?? this.#options.trusted;
    const reply = await this.#call("loadFlow", { flow: toCloneable(flow), trusted });
    this.#given = { flow, trusted };
    this.#options.flow = flow;
    return reply;
  }

  getFlow(): Promise<Api.Flow> {
    return this.#call("getFlow", {});
  }

  async run({ parameters }: Params<"run"> = {}): Promise<Api.RunResult> {
    const result = resultOf(await this.#call("run", { parameters: toCloneable(parameters) }));
    this.#emit("output", result);
    return result;
  }

  async stop(): Promise<void> {
    await this.#call("stop", {});
  }

  destroy(): void {
    this.#end(liteError("destroyed", "This embed was destroyed."));
  }
}
