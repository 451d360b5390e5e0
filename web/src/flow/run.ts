/** Runs a flow, and commits what it wrote. */
import { create } from "zustand";
import type { Answer } from "../engine/client";
import { engine } from "../engine/engine";
import { EngineError, failureOf } from "../engine/errors";
import type { Failure, RunReport, RunRequest } from "../generated/types";
import { commitCatalog, refreshCatalog, withCatalogLock } from "../storage/catalog";
import { addFiles } from "../storage/files";
import { tracked } from "./autosave";
import { inspectSoon } from "./inspection";
import { useFlow } from "./store";

const MOST_ATTEMPTS = 5;

interface RunState {
  running: boolean;
  report: RunReport | null;
  failure: Failure | null;
  downloads: Map<string, Blob>;
  seconds: number;
}

const noRun = (): RunState => ({ running: false, report: null, failure: null, downloads: new Map(), seconds: 0 });
export const useRun = create<RunState>(noRun);
export const forgetRun = (): void => useRun.setState(({ running }) => ({ ...noRun(), running }));

let stopper = new AbortController();

export function stop(): void {
  stopper.abort();
  stopper = new AbortController();
  engine.stop();
}

/** A run that writes no table takes no lock. One that lost a race with another tab is repeated under the lock. */
export async function runAndCommit(request: RunRequest): Promise<Answer<"run">> {
  const { signal } = stopper;
  const checkStopped = () => {
    if (signal.aborted) throw EngineError.of("stopped", "Stopped.");
  };
  const attempt = async () => {
    const base = await refreshCatalog();
    checkStopped();
    return { base, answer: await engine.call("run", request) };
  };
  let { base, answer } = await attempt();
  if (answer.products.changes.size === 0) return answer;
  return withCatalogLock(async () => {
    for (let attempts = 1; attempts < MOST_ATTEMPTS; attempts++) {
      checkStopped();
      if (await commitCatalog(answer.products.changes, base)) return answer;
      ({ base, answer } = await attempt());
    }
    throw EngineError.of("storage", "Another tab kept changing the catalog, so nothing was saved. Run again.");
  });
}

/** Runs the open flow, and shows the outcome on the page. */
export async function runFlow(parameters: Record<string, unknown> = {}): Promise<Answer<"run">> {
  const started = performance.now();
  useRun.setState({ ...noRun(), running: true });
  try {
    const answer = await runAndCommit({ flow: useFlow.getState().flow, parameters });
    const { kept, downloads } = answer.products;
    if (kept.size > 0) await tracked(addFiles([...kept].map((path) => ({ path, blob: downloads.get(path) as Blob }))));
    const seconds = (performance.now() - started) / 1000;
    useRun.setState({ report: answer.value, downloads: answer.products.downloads, seconds });
    return answer;
  } catch (error) {
    useRun.setState({ failure: failureOf(error) });
    throw error;
  } finally {
    useRun.setState({ running: false });
    inspectSoon();
  }
}
