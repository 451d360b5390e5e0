/** The page passes the engine's requests on to a host's backends, and keeps their time. */
import { EngineError, messageOf } from "../base/errors";
import type { BackendReply, BackendRequest, OutboundMessage } from "./protocol";

/** It rejects with the host's own error, or once the signal aborts. */
export type Backends = (
  request: BackendRequest,
  data: Blob | undefined,
  signal: AbortSignal,
) => Promise<{ value: unknown; data?: Blob }>;

let backends: Backends | undefined;

export function connectBackends(given: Backends): void {
  backends = given;
}

export async function askBackend(text: string, stopped: AbortSignal, data?: Blob): Promise<BackendReply> {
  const request: BackendRequest = JSON.parse(text);
  const signal = AbortSignal.any([stopped, AbortSignal.timeout(request.seconds * 1000)]);
  try {
    if (!backends) throw new Error("No site supplies a backend.");
    const reply = await backends(request, data, signal);
    return { ...reply, value: JSON.stringify(reply.value ?? null) };
  } catch (error) {
    const who = `The site's ${request.capability.replace("_", " ")} backend`;
    const failure = stopped.aborted
      ? { code: "stopped", message: "Stopped." }
      : signal.aborted
        ? { code: "timeout", message: `${who} did not answer in ${request.seconds} seconds.` }
        : { code: "backend", message: `${who} failed: ${messageOf(error)}` };
    return { value: "null", failure };
  }
}

/** In order, up to the first that fails. */
export async function deliver(outbound: OutboundMessage[], stopped: AbortSignal): Promise<void> {
  for (const [sent, { request, data, node }] of outbound.entries()) {
    const { failure } = await askBackend(request, stopped, data);
    if (!failure) continue;
    const doubt = failure.code === "backend" ? "" : " It may have acted all the same.";
    const earlier = sent > 0 ? " What was sent before this has arrived." : "";
    const error = EngineError.of(failure.code, failure.message + doubt + earlier);
    error.failure.node = node ?? null;
    throw error;
  }
}
