/** What a step would do if it were added: its rows, its effect on the columns, and its notices or error. */
import { useEffect, useMemo, useState } from "react";
import { useAnswer } from "../../engine/useAnswer";
import { MAIN, nextId, portsOf } from "../../flow/document";
import { withStep } from "../../flow/insertion";
import { useInspection } from "../../flow/inspection";
import { lockedSteps } from "../../flow/limits";
import type { PendingStep, Source } from "../../flow/pendingStep";
import { useFlow } from "../../flow/store";
import type { FlowDocument, FlowNode, StepEffect, View } from "../../generated/types";
import { type Result, usePreview } from "../usePreview";

// A pass over all rows keeps the engine busy, so it waits until the user pauses.
const PAUSE_MS = 400;
const MANY_ROWS = 100_000;
const FIRST_ROWS: PendingStep = { type: "sample", settings: { rows: 2000 } };

/** These take a second or more on a million rows, since they read them all before they give the first one. */
const startsSlowly = ({ type, settings }: PendingStep) =>
  ["split_column", "detect_types", "use_row_as_headers", "unique", "window", "pivot", "fill_gaps"].includes(type) ||
  (type === "clean" && ["forward", "backward"].includes(String(settings.fill)));

export function pendingSource(flow: FlowDocument, { type, settings }: PendingStep, { node, output }: Source) {
  const id = nextId(flow);
  return { flow: withStep(flow, { id, type, settings }, { node, output }), node: id, output: MAIN };
}

/** A locked step cannot take on the work of the pending step that follows it. */
export function withinLocks(effect: StepEffect, { flow, node }: { flow: FlowDocument; node: string }): StepEffect {
  const [input] = portsOf(flow.nodes.find(({ id }) => id === node) as FlowNode);
  return input && lockedSteps().has(input.node) ? { ...effect, joined: null } : effect;
}

/** Whether `key` has stayed the same for a moment since it became ready. */
function useHasPaused(key: string, isReady: boolean): boolean {
  const [pausedAt, setPausedAt] = useState<string>();
  useEffect(() => {
    const timer = isReady ? setTimeout(setPausedAt, PAUSE_MS, key) : undefined;
    return () => clearTimeout(timer);
  }, [key, isReady]);
  return isReady && pausedAt === key;
}

export function usePendingStep({ node, output }: Source, step: PendingStep | null, view: View, height: number) {
  const flow = useFlow((state) => step && state.flow);
  const key = JSON.stringify([useInspection((state) => state.generation), step]);
  const [onAllRows, onFirstRows] = useMemo(() => {
    if (!flow || !step) return [null, null];
    const first = height > MANY_ROWS && startsSlowly(step) ? pendingSource(flow, FIRST_ROWS, { node, output }) : null;
    return [pendingSource(flow, step, { node, output }), first && pendingSource(first.flow, step, first)];
  }, [flow, step, node, output, height]);

  const first = usePreview(onFirstRows, view, true);
  const isTimeForAll = useHasPaused(key, first.isCurrent) || !onFirstRows;
  const pending = isTimeForAll ? onAllRows : onFirstRows;
  const effect = useAnswer("step_effect", [key, isTimeForAll], pending && (() => pending));
  const all = usePreview(isTimeForAll ? onAllRows : null, view, true);
  const isProvisional = onFirstRows !== null && !all.isCurrent;
  const provisional = useMemo(
    (): Result | undefined => first.result && { ...first.result, basis: "provisional" },
    [first.result],
  );
  const preview = isProvisional ? { ...first, result: provisional } : all;

  const isComplete = all.isCurrent && (all.result?.basis === "whole" || all.result?.basis === "sample");
  const isTimeToCheck = useHasPaused(key, isComplete);
  const check = useAnswer("check_step", key, isTimeToCheck && onAllRows ? () => onAllRows : null);
  return {
    preview: { result: step ? preview.result : undefined, showCells: preview.showCells },
    effect: step && effect.value && pending ? withinLocks(effect.value, pending) : undefined,
    notices: (step && check.isCurrent && check.value?.notices) || [],
    // All rows may settle what the first ones leave open, so only their error counts.
    failure: [all, check].find((each) => step && each.isCurrent && each.failure)?.failure,
    // A file that is too large to keep is read in full only when the user asks.
    needsCheck: !check.isCurrent && all.result?.basis !== "huge",
    isBusy: step !== null && !(preview.isCurrent && (effect.isCurrent || (onFirstRows !== null && isTimeForAll))),
  };
}
