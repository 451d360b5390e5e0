import { useEffect, useState } from "react";
import { failureOf } from "../base/errors";
import type { EngineCalls, Failure } from "../generated/types";
import { engine } from "./engine";

interface AnswerState<Value> {
  value?: Value;
  failure?: Failure;
  isCurrent: boolean;
}

/** Calls the engine whenever `key` changes, and returns the previous answer meanwhile. A null request makes no call. */
export function useAnswer<Name extends keyof EngineCalls>(
  name: Name,
  key: unknown,
  request: (() => EngineCalls[Name]["request"]) | null,
): AnswerState<EngineCalls[Name]["reply"]> {
  const requestKey = request && JSON.stringify([name, key]);
  const [answer, setAnswer] = useState<{ requestKey?: string; value?: EngineCalls[Name]["reply"]; failure?: Failure }>(
    {},
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the request
  useEffect(() => {
    if (!requestKey) return;
    const controller = new AbortController();
    engine.call(name, request(), controller.signal).then(
      ({ value }) => controller.signal.aborted || setAnswer({ requestKey, value }),
      (error) => controller.signal.aborted || setAnswer({ requestKey, failure: failureOf(error) }),
    );
    return () => controller.abort();
  }, [requestKey]);
  return { ...answer, isCurrent: answer.requestKey === requestKey };
}
