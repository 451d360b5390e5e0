/** Runs in the host page, and calls the host's backends on behalf of the frame. */
import { type BackendAnswer, type BackendCall, isObject, liteError } from "./protocol";
import type { Backend, Backends } from "./public";
import { outputOf } from "./rows";
import { asDataset, toCloneable } from "./serialize";

/** A bare function handles only reads, so that a write cannot appear to succeed while doing nothing. */
function actionsOf(backend: unknown): Record<string, unknown> {
  if (typeof backend === "function") return { read: backend };
  if (!isObject(backend)) throw liteError("request", "A backend must be a function, or an object of functions.");
  return backend;
}

const ACTIONS = ["read", "write", "upsert", "list", "validate", "connections", "topics", "commit", "reset_offsets"];

export function supportedActions(backends: Backends = {}): Record<string, string[]> {
  const given = Object.entries(backends).filter(([, backend]) => backend);
  const offered = (backend: Backend) => ACTIONS.filter((name) => typeof actionsOf(backend)[name] === "function");
  return Object.fromEntries(given.map(([capability, backend]) => [capability, offered(backend)]));
}

export async function callBackend(backends: Backends, call: BackendCall, signal: AbortSignal): Promise<BackendAnswer> {
  const { id, capability, request, data } = call;
  try {
    const rows = data && capability === "database" ? outputOf(await data.arrayBuffer()) : data;
    const actions = actionsOf(backends[capability as keyof Backends]) as Record<
      string,
      (...given: object[]) => unknown
    >;
    const result = await actions[request.action]?.(rows ? { ...request, data: rows } : request, { signal });
    // Ignore what a write returns. It may be a driver's result object, which cannot be sent to the frame.
    if (["write", "upsert", "commit", "reset_offsets"].includes(request.action)) return { id };
    return { id, result: request.action === "read" ? asDataset(result) : toCloneable(result) };
  } catch (error) {
    return { id, error: String((error as Error)?.message ?? error) };
  }
}
