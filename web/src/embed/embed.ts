/** embed.js: Lite Flows inside another page. */
import { type FrameMessage, type HostFailure, type HostNotice, type Methods, type Params, PROTOCOL } from "./protocol";
import { type Row, toNdjson, toRows } from "./rows";

export interface EmbedOptions {
  /** Where Lite Flows is served. By default, the folder of embed.js. */
  src?: string;
  flow?: unknown;
  /** Embeds with different names keep their flows and tables apart. */
  storage?: string;
  headless?: boolean;
}

export type Bytes = Blob | ArrayBuffer | ArrayBufferView<ArrayBuffer>;

export interface Output {
  /** An Arrow IPC stream. */
  arrow: Uint8Array;
  toRows(): Row[];
}

export interface RunResult {
  outputs: Record<string, Output>;
  files: Record<string, Blob>;
  notices: HostNotice[];
}

export type LiteError = Error & Omit<HostFailure, "message">;

const HELLO_MS = 10_000;

function failure({ message, ...details }: HostFailure): LiteError {
  return Object.assign(new Error(message), details);
}

function asBlob(data: string | Bytes): Blob {
  if (data instanceof Blob) return data;
  if (typeof data === "string" || data instanceof ArrayBuffer || ArrayBuffer.isView(data)) return new Blob([data]);
  throw failure({ code: "request", message: "Data must be row objects, text, bytes or a Blob.", node: null });
}

class Lite {
  readonly #frame = document.createElement("iframe");
  readonly #origin: string;
  readonly #pending = new Map<number, { resolve(result: never): void; reject(error: LiteError): void }>();
  readonly #listening = new AbortController();
  #nextId = 1;

  constructor(src: URL) {
    this.#origin = src.origin;
    Object.assign(this.#frame, { src: src.href, title: "Lite Flows" });
    Object.assign(this.#frame.style, {
      width: "100%",
      height: "100%",
      minHeight: "480px",
      border: "0",
      display: "block",
    });
  }

  static async open(element: Element, { src, flow, storage, headless }: EmbedOptions): Promise<Lite> {
    const here = import.meta.url;
    const lite = new Lite(src ? new URL(src, document.baseURI) : new URL("index.html", here));
    try {
      await lite.#attach(element, headless);
      await lite.#call("connect", { storage, headless });
      if (flow) await lite.loadFlow(flow);
      return lite;
    } catch (error) {
      lite.destroy();
      throw error;
    }
  }

  #attach(element: Element, headless = false): Promise<void> {
    return new Promise((resolve, reject) => {
      const receive = ({ source, origin, data }: MessageEvent<FrameMessage | null>) => {
        if (source !== this.#frame.contentWindow || origin !== this.#origin || data?.protocol !== PROTOCOL) return;
        if ("event" in data) return resolve();
        if ("error" in data) this.#pending.get(data.id)?.reject(failure(data.error));
        else this.#pending.get(data.id)?.resolve(data.result as never);
        this.#pending.delete(data.id);
      };
      const silent = failure({
        code: "engine",
        message: `Lite Flows did not answer at ${this.#frame.src}.`,
        node: null,
      });
      addEventListener("message", receive, { signal: this.#listening.signal });
      this.#frame.onload = () => setTimeout(reject, HELLO_MS, silent);
      if (headless) this.#frame.style.display = "none";
      element.append(this.#frame);
    });
  }

  #call<Name extends keyof Methods>(method: Name, params: Params<Name>): Promise<ReturnType<Methods[Name]>> {
    return new Promise((resolve, reject) => {
      const target = this.#frame.contentWindow;
      if (!target) throw failure({ code: "destroyed", message: "This embed was destroyed.", node: null });
      const id = this.#nextId++;
      target.postMessage({ protocol: PROTOCOL, id, method, params }, this.#origin);
      this.#pending.set(id, { resolve, reject });
    });
  }

  /** For External Data nodes: row objects, CSV text, or a file of any format that Lite Flows reads. */
  async setInput(name: string, data: Row[] | string | Bytes): Promise<void> {
    const fileName = Array.isArray(data) ? `${name}.ndjson` : data instanceof File ? data.name : name;
    await this.#call("setInput", { name, fileName, data: Array.isArray(data) ? toNdjson(data) : asBlob(data) });
  }

  /** For Read data nodes. */
  async addFile(path: string, data: string | Bytes): Promise<void> {
    await this.#call("addFile", { path, data: asBlob(data) });
  }

  /** A flow, or the text of its file. For one of Flowfile's, the report says what did not carry over. */
  loadFlow(flow: unknown): Promise<{ report: HostNotice[] }> {
    return this.#call("loadFlow", { flow });
  }

  getFlow(): Promise<unknown> {
    return this.#call("getFlow", {});
  }

  async run({ parameters }: Params<"run"> = {}): Promise<RunResult> {
    const { outputs, files, notices } = await this.#call("run", { parameters });
    const tables = Object.entries(outputs).map(([name, buffer]): [string, Output] => {
      const arrow = new Uint8Array(buffer);
      return [name, { arrow, toRows: () => toRows(arrow) }];
    });
    return { outputs: Object.fromEntries(tables), files, notices };
  }

  async stop(): Promise<void> {
    await this.#call("stop", {});
  }

  destroy(): void {
    this.#listening.abort();
    this.#frame.remove();
    for (const { reject } of this.#pending.values()) {
      reject(failure({ code: "destroyed", message: "This embed was destroyed.", node: null }));
    }
    this.#pending.clear();
  }
}

export type { Lite };

/** Resolves when the engine is ready. */
export function embed(element: Element, options: EmbedOptions = {}): Promise<Lite> {
  return Lite.open(element, options);
}
