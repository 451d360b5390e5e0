/** Runs in the frame, and forwards the engine's requests to the host's backends. */
import { connectBackends } from "../engine/backends";
import { NODE_SPECS } from "../generated/declarations";
import { useWorkspace } from "../storage/workspace";
import { asFile } from "./datasets";
import { post } from "./events";
import { type BackendAnswer, isObject } from "./protocol";
import { assertRequest } from "./settings";

const waiting = new Map<unknown, (answer: BackendAnswer) => void>();
let nextId = 1;

export const resolveBackendCall = (answer: BackendAnswer): void => waiting.get(answer.id)?.(answer);

export function grantBackends(origin: string, backends: Record<string, string[]> = {}): void {
  assertRequest(
    isObject(backends) && Object.values(backends).every(Array.isArray),
    "backends must list each one's actions.",
  );
  for (const name of Object.keys(backends)) {
    const isKnown = name !== "network" && NODE_SPECS.some(({ capability }) => capability === name);
    assertRequest(isKnown, `backends names "${name}", which is not a capability that a host can supply.`);
  }
  useWorkspace.setState(({ grants }) => ({ grants: { ...grants, backends } }));

  connectBackends(async ({ capability, action, settings }, data, signal) => {
    if (!backends[capability]?.includes(action)) throw new Error(`It does not offer ${action}.`);
    signal.throwIfAborted();
    const id = nextId++;
    const { result, error } = await new Promise<BackendAnswer>((resolve, reject) => {
      waiting.set(id, resolve);
      signal.onabort = () =>
        waiting.has(id) && [post(origin, { event: "cancel", detail: { id } }), reject(signal.reason)];
      post(origin, { event: "request", detail: { id, capability, request: { action, ...settings }, data } });
    }).finally(() => waiting.delete(id));
    if (error !== undefined) throw new Error(String(error));
    if (action !== "read") return { value: result };
    const file = await asFile("The answer", result);
    return { value: file?.fileName, data: file?.blob };
  });
}
