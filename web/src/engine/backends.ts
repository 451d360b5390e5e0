/** The page passes the engine's requests on to a host's backends, and enforces their time-outs. */
import { EngineError, messageOf } from "../base/errors";
import type { BackendReply, BackendRequest, OutboundMessage } from "./protocol";

/** Sends one request to the host. It rejects with the host's own error, or once the signal aborts. An EngineError is shown as it is. */
export type Backends = (
  request: BackendRequest,
  data: Blob | undefined,
  signal: AbortSignal,
) => Promise<{ value: unknown; data?: Blob }>;

let backends: Backends | undefined;

export function connectBackends(hostBackends: Backends): void {
  backends = hostBackends;
}

export async function askBackend(text: string, stopped: AbortSignal, data?: Blob): Promise<BackendReply> {
  const request: BackendRequest = JSON.parse(text);
  const signal = AbortSignal.any([stopped, AbortSignal.timeout(request.seconds * 1000)]);
  try {
    if (!backends) throw new Error("No site supplies a backend.");
    const reply = await backends(request, data, signal);
    return { ...reply, value: JSON.stringify(reply.value ?? null) };
  } catch (error) {
    if (error instanceof EngineError && !signal.aborted) return { value: "null", failure: error.failure };
    const backendName = `The site's ${request.capability.replace("_", " ")} backend`;
    const failure = stopped.aborted
      ? { code: "stopped", message: "Stopped." }
      : signal.aborted
        ? { code: "timeout", message: `${backendName} did not answer in ${request.seconds} seconds.` }
        : { code: "backend", message: `${backendName} failed: ${messageOf(error)}` };
    return { value: "null", failure };
  }
}

/** Sends a run's outbound messages in order, and stops at the first that fails. */
export async function deliver(outbound: OutboundMessage[], stopped: AbortSignal): Promise<void> {
  for (const [sent, { request, data, node }] of outbound.entries()) {
    const { failure } = await askBackend(request, stopped, data);
    if (!failure) continue;
    const warning = failure.code === "backend" ? "" : " It may have acted all the same.";
    const earlier = sent > 0 ? " What was sent before this has arrived." : "";
    const error = EngineError.of(failure.code, failure.message + warning + earlier);
    error.failure.node = node ?? null;
    throw error;
  }
}
