/** The events that the frame sends to its host. */
import type { Answer } from "../engine/client";
import { useEngineStatus } from "../engine/engine";
import { useLimits } from "../flow/limits";
import { useRun, userRunListeners } from "../flow/run";
import { useFlow } from "../flow/store";
import { type FrameMessage, PROTOCOL, type RunReply } from "./protocol";

export function post(origin: string, message: FrameMessage, transfer: Transferable[] = []): void {
  parent.postMessage({ protocol: PROTOCOL, ...message }, origin, transfer);
}

export async function replyOf({ value, callOutputs }: Answer<"run">): Promise<RunReply> {
  const outputs = await Promise.all(
    [...callOutputs.outputs].map(async ([name, blob]) => [name, await blob.arrayBuffer()]),
  );
  const notices = value.notices.map(({ text, level, node }) => ({ text, level, node }));
  return { outputs: Object.fromEntries(outputs), files: Object.fromEntries(callOutputs.downloads), notices };
}

export function forwardProgress(origin: string): void {
  useEngineStatus.subscribe(({ phase, text, fraction }, before) => {
    const isRelevant = phase === "loading" || (phase === "busy" && useRun.getState().running);
    const hasChanged = text !== before.text || fraction !== before.fraction;
    if (isRelevant && hasChanged) post(origin, { event: "progress", detail: { text, fraction } });
  });
}

export function forwardUserEvents(origin: string): void {
  useFlow.setState({ isTouched: false });
  useFlow.subscribe(({ flow, isTouched }, before) => {
    // Folding a group on a read-only page is not a change to keep.
    if (isTouched && flow !== before.flow && !useLimits.getState().readonly)
      post(origin, { event: "change", detail: flow });
  });
  userRunListeners.add(async (answer) => {
    const detail = await replyOf(answer);
    post(origin, { event: "output", detail }, Object.values(detail.outputs));
  });
}
