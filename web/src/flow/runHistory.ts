/** The history of recent runs, with their notices and errors. */

import { create } from "zustand";
import type { Failure, FlowDocument, RunReport } from "../generated/types";
import { database } from "../storage/database";
import { trackSave } from "./autosave";
import { stepLabel } from "./labels";
import { nameOf } from "./library";
import { assertAllowed } from "./limits";

const PREFIX = "run ";
const RANGE = () => IDBKeyRange.bound(PREFIX, "run!");
export const MAX_RUNS = 50;

export interface RunLine {
  level: "done" | "info" | "warning" | "error";
  node: string | null;
  step: string;
  text: string;
}

export interface PastRun {
  time: number;
  seconds: number;
  flowId: string;
  flowName: string;
  outcome: "Finished" | "Failed" | "Stopped";
  lines: RunLine[];
  isAutomatic?: true;
}

/** The latest first. */
export const useRunHistory = create<{ runs: PastRun[] }>(() => ({ runs: [] }));

export async function loadRuns(): Promise<void> {
  const stored = (await database()?.getAll("meta", RANGE())) ?? [];
  useRunHistory.setState({ runs: stored.map((text) => JSON.parse(text)).reverse() });
}

export async function clearRuns(): Promise<void> {
  assertAllowed();
  await database()?.delete("meta", RANGE());
  useRunHistory.setState({ runs: [] });
}

interface Ending {
  report: RunReport | null;
  failure: Failure | null;
  seconds: number;
}

export function recordRun(
  flowId: string,
  flow: FlowDocument,
  { report, failure, seconds }: Ending,
  isAutomatic?: true,
): void {
  const line = (level: RunLine["level"], node: string | null, text: string): RunLine => {
    const step = stepLabel(flow, node);
    return { level, node, step, text };
  };
  const outcome = report ? "Finished" : failure?.code === "stopped" ? "Stopped" : "Failed";
  const lines = [
    ...(failure && outcome === "Failed" ? [line("error", failure.node, failure.message)] : []),
    ...Object.entries(report?.summaries ?? {}).map(([node, text]) => line("done", node, text)),
    ...(report?.notices ?? []).map(({ level, node, text }) => line(level, node, text)),
  ];
  const run: PastRun = { time: Date.now(), seconds, flowId, flowName: nameOf(flow), outcome, lines, isAutomatic };
  const runs = [run, ...useRunHistory.getState().runs];
  useRunHistory.setState({ runs: runs.slice(0, MAX_RUNS) });
  const oldest = runs[MAX_RUNS];
  // The run's results are already saved, so a failure to store its history is ignored.
  void trackSave(
    Promise.allSettled([
      database()?.put("meta", JSON.stringify(run), PREFIX + run.time),
      oldest && database()?.delete("meta", IDBKeyRange.bound(PREFIX, PREFIX + oldest.time)),
    ]),
  );
}
