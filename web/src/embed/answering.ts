/** The host's side of its backends: it calls them for the frame. */
import { type BackendAnswer, type BackendCall, isObject, liteError } from "./protocol";
import type { Backend, Backends } from "./public";
import { outputOf } from "./rows";
import { asDataset, plain } from "./sending";

/** A bare function only reads, so that it cannot be taken for a writer that did nothing. */
function actionsOf(backend: unknown): Record<string, unknown> {
  if (typeof backend === "function") return { read: backend };
  if (!isObject(backend)) throw liteError("request", "A backend must be a function, or an object of functions.");
  return backend;
}

const ACTIONS = ["read", "write", "list", "validate", "connections", "topics", "commit", "reset_offsets"];

export function offersOf(backends: Backends = {}): Record<string, string[]> {
  const given = Object.entries(backends).filter(([, backend]) => backend);
  const offered = (backend: Backend) => ACTIONS.filter((name) => typeof actionsOf(backend)[name] === "function");
  return Object.fromEntries(given.map(([capability, backend]) => [capability, offered(backend)]));
}

export async function answerOf(backends: Backends, call: BackendCall, signal: AbortSignal): Promise<BackendAnswer> {
  const { id, capability, request, data } = call;
  try {
    const rows = data && capability === "database" ? outputOf(await data.arrayBuffer()) : data;
    const actions = actionsOf(backends[capability as keyof Backends]) as Record<
      string,
      (...given: object[]) => unknown
    >;
    const result = await actions[request.action]?.(rows ? { ...request, data: rows } : request, { signal });
    // What a writer returns, such as a driver's receipt, is not ours to refuse.
    if (["write", "commit", "reset_offsets"].includes(request.action)) return { id };
    return { id, result: request.action === "read" ? asDataset(result) : plain(result) };
  } catch (error) {
    return { id, error: String((error as Error)?.message ?? error) };
  }
}
