/** The frame's side of the protocol. */

import { root, startApp } from "../app/start";
import { config } from "../base/config";
import { EngineError, failureOf } from "../base/errors";
import { newId } from "../base/ids";
import { queue } from "../base/queue";
import { engine } from "../engine/engine";
import { codeIn, emptyFlow } from "../flow/document";
import { readFlow } from "../flow/flowFile";
import { withoutOverlaps } from "../flow/layout";
import { publishFlowsToEngine, useLibrary } from "../flow/library";
import { useLimits } from "../flow/limits";
import { runFlow, stop } from "../flow/run";
import { goToStartOf } from "../flow/screen";
import { openGivenFlow, useFlow } from "../flow/store";
import { bundleSubflows, withItsSubflows } from "../flow/subflows";
import { isDurable } from "../storage/database";
import { trustForThisVisit } from "../storage/trust";
import { storeDataset } from "./datasets";
import { forwardProgress, forwardUserEvents, post, replyOf } from "./events";
import { grantBackends, resolveBackendCall } from "./frameBackends";
import { addHostFile, flushHostFiles } from "./hostFiles";
import { type HostFailure, isObject, type Methods, type Params, PROTOCOL, type Request, type Result } from "./protocol";
import type { FlowSource, Settings } from "./public";
import { asBlob } from "./serialize";
import { applySettings, assertRequest, checkSettings } from "./settings";

type Handlers = { [Name in keyof Methods]: (params: Params<Name>, origin: string) => Promise<Result<Name>> };

let connection: Promise<Result<"connect">> | undefined;
let stops = 0;

async function checkOrigin(origin: string): Promise<void> {
  if (origin !== "null" && (origin === location.origin || (await config).allowedOrigins.includes(origin))) return;
  root.textContent = `${origin} may not embed this page. Add it to allowedOrigins in config.json.`;
  throw EngineError.of("origin", root.textContent);
}

/** Stop is meant for runs, but it cancels every pending engine call, so other calls are retried. */
async function retryIfStopped<T>(work: () => Promise<T>): Promise<T> {
  return work().catch((error) => (failureOf(error).code === "stopped" ? retryIfStopped(work) : Promise.reject(error)));
}

function isTrusted(trusted: unknown): boolean {
  assertRequest(typeof (trusted ?? false) === "boolean", "trusted must be true or false.");
  return trusted === true;
}

/** A host may hand over the text of a file, such as Flowfile's YAML. */
function readGivenFlow(flow: FlowSource): ReturnType<typeof readFlow> {
  const text = typeof flow === "string" ? flow : JSON.stringify(flow ?? null);
  const isYaml = typeof flow === "string" && !flow.trimStart().startsWith("{");
  return retryIfStopped(() => readFlow(isYaml ? "flow.yaml" : "The flow", text));
}

/** The engine reads it at once, so that a fault in it reaches the host and not the user who presses Reset. */
async function keepOriginal({ original }: Settings): Promise<void> {
  useLimits.setState({ original: original ? (await readGivenFlow(original)).flow : null });
}

async function connect(params: Params<"connect">, origin: string): Promise<Result<"connect">> {
  const { storage, headless = false, flow, trusted, edited } = params;
  assertRequest(typeof (storage ?? "") === "string", "storage must be text.");
  checkSettings(params);
  grantBackends(origin, params.backends);
  forwardProgress(origin);
  useLimits.setState({ hostKeepsFlow: Boolean(flow) });
  root.inert = Boolean(flow); // an edit would be lost when the flow arrives
  await startApp({ hostOrigin: origin, storage: storage ?? "" }, headless);
  // Apply the limits only now, because they would block opening the stored flow. Nothing has been rendered yet.
  applySettings(params);
  if (!flow) goToStartOf(useFlow.getState().flow);
  forwardUserEvents(origin);
  if (flow) await handlers.loadFlow({ flow, trusted }, origin);
  else await retryIfStopped(() => engine.call("inspect", { flow: emptyFlow() }));
  // The host's consent was for the flow that it gave, not for code that the user has brought in since.
  if (flow && edited) await handlers.loadFlow({ flow: edited }, origin);
  await keepOriginal(params);
  root.inert = false;
  return { persistent: isDurable() };
}

const handlers: Handlers = {
  connect(params, origin) {
    assertRequest(!connection, "The frame is connected already.");
    connection = connect(params, origin);
    return connection;
  },
  async configure(settings) {
    checkSettings(settings);
    if ("original" in settings) await keepOriginal(settings);
    applySettings(settings);
    return null;
  },
  async setInput({ name, data, fileName }) {
    assertRequest(
      name && typeof name === "string" && typeof (fileName ?? "") === "string",
      "setInput needs a name and data.",
    );
    await storeDataset(name, data, fileName);
    return null;
  },
  async addFile({ path, data, trusted }) {
    assertRequest(path && typeof path === "string", "addFile needs a path and data.");
    addHostFile(path, asBlob(data), isTrusted(trusted));
    return null;
  },
  async loadFlow({ flow, trusted }) {
    const mayRun = isTrusted(trusted);
    const { flow: given, report } = await readGivenFlow(flow);
    // Positions that the host kept are the user's own, even where they overlap.
    const opened = given.nodes.some(({ position }) => position) ? given : await withoutOverlaps(given);
    if (mayRun) trustForThisVisit(withItsSubflows(opened).flatMap(codeIn));
    useLimits.setState({ hostKeepsFlow: true });
    useLibrary.setState({ flows: [] });
    openGivenFlow(newId(), opened);
    publishFlowsToEngine();
    goToStartOf(opened);
    return { report };
  },
  async getFlow() {
    const { flow } = useFlow.getState();
    // A host that stores the flow also supplies its subflows' files, which may change, so they are not bundled.
    return useLimits.getState().hostKeepsFlow ? flow : retryIfStopped(() => bundleSubflows(flow));
  },
  async run({ parameters = {} }) {
    assertRequest(isObject(parameters) && !Array.isArray(parameters), "parameters must be an object.");
    return replyOf(await runFlow(parameters));
  },
  async answer(given) {
    resolveBackendCall(given);
    return null;
  },
  async stop() {
    stop();
    return null;
  },
};

function isRequest(data: unknown): data is Request {
  if (!isObject(data) || data.protocol !== PROTOCOL) return false;
  return ["number", "string"].includes(typeof data.id) && typeof data.method === "string";
}

function hostFailure(error: unknown): HostFailure {
  const { code, message, node } = isObject(error) && "node" in error ? (error as HostFailure) : failureOf(error);
  return { code, message, node };
}

async function answer({ id, method, params }: Request, origin: string, stopsAtArrival: number): Promise<void> {
  try {
    await checkOrigin(origin);
    assertRequest(Object.hasOwn(handlers, method), `There is no method "${method}".`);
    assertRequest(isObject(params ?? {}), "params must be an object.");
    if (method !== "connect" && method !== "stop") assertRequest(await connection, "The first method must be connect.");
    if (method === "run" && stops !== stopsAtArrival) throw EngineError.of("stopped", "Stopped.");
    if (method !== "addFile") flushHostFiles();
    const result = await handlers[method]((params ?? {}) as never, origin);
    post(origin, { id, result }, method === "run" ? Object.values((result as Result<"run">).outputs) : []);
  } catch (error) {
    post(origin === "null" ? "*" : origin, { id, error: hostFailure(error) });
  }
}

export function serveHost(): void {
  // Requests are handled in the order sent, so a host need not wait between them. Stop and a backend's answer concern
  // the call in progress, so they skip the queue.
  const enqueue = queue();
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== parent || !isRequest(data)) return;
    const take = answer.bind(null, data, origin, data.method === "stop" ? ++stops : stops);
    if (data.method === "stop" || data.method === "answer") void take();
    else void enqueue(take);
  });
  post("*", { event: "hello", detail: {} });
}
