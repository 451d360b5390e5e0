import { useEffect, useState } from "react";
import { failureOf } from "../base/errors";
import type { EngineCalls, Failure } from "../generated/types";
import { engine } from "./engine";

interface Asked<Value> {
  value?: Value;
  failure?: Failure;
  isCurrent: boolean;
}

/** Asks again whenever `key` changes, and holds the last answer meanwhile. With no request, it waits. */
export function useAnswer<Name extends keyof EngineCalls>(
  name: Name,
  key: unknown,
  request: (() => EngineCalls[Name]["request"]) | null,
): Asked<EngineCalls[Name]["reply"]> {
  const asking = request && JSON.stringify([name, key]);
  const [answer, setAnswer] = useState<{ asking?: string; value?: EngineCalls[Name]["reply"]; failure?: Failure }>({});
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the request
  useEffect(() => {
    if (!asking) return;
    const wanted = new AbortController();
    engine.call(name, request(), wanted.signal).then(
      ({ value }) => wanted.signal.aborted || setAnswer({ asking, value }),
      (error) => wanted.signal.aborted || setAnswer({ asking, failure: failureOf(error) }),
    );
    return () => wanted.abort();
  }, [asking]);
  return { ...answer, isCurrent: answer.asking === asking };
}
