/** The frame's side of the protocol. */
import { startApp } from "../app/start";
import { config } from "../config";
import { engine } from "../engine/engine";
import { EngineError, failureOf } from "../engine/errors";
import { codeIn, emptyFlow, withPositions } from "../flow/document";
import { readFlow } from "../flow/flowFile";
import { runFlow, stop } from "../flow/run";
import { edit, useFlow } from "../flow/store";
import { lendFile } from "../storage/files";
import { newId } from "../storage/ids";
import { trustForThisVisit } from "../storage/trust";
import { useWorkspace } from "../storage/workspace";
import { type FrameMessage, type Methods, type Params, PROTOCOL, type Request } from "./protocol";

type Handlers = {
  [Name in keyof Methods]: (params: Params<Name>, origin: string) => Promise<ReturnType<Methods[Name]>>;
};

function insist(condition: boolean, message: string): void {
  if (!condition) throw EngineError.of("request", message);
}

async function isAllowed(origin: string): Promise<boolean> {
  if (origin === "null") return false;
  if (origin === location.origin) return true;
  return (await config).allowedOrigins.includes(origin);
}

let hostOrigin: string | undefined;
let stops = 0;

const handlers: Handlers = {
  async connect({ storage = "", headless = false }, origin) {
    insist(hostOrigin === undefined, "The frame is connected already.");
    if (!(await isAllowed(origin))) {
      throw EngineError.of("origin", `${origin} may not embed this page. Add it to allowedOrigins in config.json.`);
    }
    await startApp({ hostOrigin: origin, storage: String(storage) }, headless);
    await engine.call("inspect", { flow: emptyFlow() });
    hostOrigin = origin;
    return null;
  },
  async setInput({ name, data, fileName = name }) {
    insist(
      typeof name === "string" && typeof fileName === "string" && data instanceof Blob,
      "setInput needs a name and data.",
    );
    const dataset = { id: newId(), blob: data, name, fileName };
    useWorkspace.setState(({ datasets }) => ({ datasets: new Map(datasets).set(name, dataset) }));
    return null;
  },
  async addFile({ path, data }) {
    insist(typeof path === "string" && data instanceof Blob, "addFile needs a path and data.");
    trustForThisVisit([lendFile(path, data)]);
    return null;
  },
  async loadFlow({ flow }) {
    // A host may hand over the text of a file, such as Flowfile's YAML.
    const text = typeof flow === "string" ? flow : JSON.stringify(flow ?? null);
    const isYaml = typeof flow === "string" && !flow.trimStart().startsWith("{");
    const { flow: opened, report } = await readFlow(isYaml ? "flow.yaml" : "The flow", text);
    trustForThisVisit(codeIn(opened));
    edit(() => withPositions(opened));
    return { report };
  },
  async getFlow() {
    return useFlow.getState().flow;
  },
  async run({ parameters }) {
    const { value, products } = await runFlow(parameters);
    const outputs = await Promise.all(
      [...products.outputs].map(async ([name, blob]) => [name, await blob.arrayBuffer()]),
    );
    return {
      outputs: Object.fromEntries(outputs),
      files: Object.fromEntries(products.downloads),
      notices: value.notices,
    };
  },
  async stop() {
    stops++;
    stop();
    return null;
  },
};

function isRequest(data: Partial<Request> | null): data is Request {
  return data?.protocol === PROTOCOL && typeof data.id === "number" && Object.hasOwn(handlers, data.method ?? "");
}

async function answer({ id, method, params }: Request, origin: string, stopsAtArrival: number): Promise<void> {
  const reply = (body: { result: unknown } | { error: object }, transfer: Transferable[] = []) =>
    parent.postMessage({ protocol: PROTOCOL, id, ...body }, origin === "null" ? "*" : origin, transfer);
  try {
    if (method !== "connect" && origin !== hostOrigin) throw EngineError.of("origin", "This host is not connected.");
    if (method === "run" && stops !== stopsAtArrival) throw EngineError.of("stopped", "Stopped.");
    const result = await handlers[method]((params ?? {}) as never, origin);
    reply({ result }, method === "run" ? Object.values((result as ReturnType<Methods["run"]>).outputs) : []);
  } catch (error) {
    const { code, message, node } = failureOf(error);
    reply({ error: { code, message, node } });
  }
}

export function serveHost(): void {
  // Requests take effect in the order sent, so a host need not wait between them. Only Stop jumps the line.
  let line = Promise.resolve();
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== parent || !isRequest(data)) return;
    const take = answer.bind(null, data, origin, stops);
    if (data.method === "stop") void take();
    else line = line.then(take);
  });
  parent.postMessage({ protocol: PROTOCOL, event: "hello" } satisfies FrameMessage, "*");
}
