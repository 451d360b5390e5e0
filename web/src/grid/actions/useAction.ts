/** The action that is open in a table: starting it, and applying its step. */
import { useRef, useState } from "react";
import { create } from "zustand";
import { engine } from "../../engine/engine";
import { changeNode, computationKey, portsOf, specOf } from "../../flow/document";
import { mayAdd as mayAddWithin, useLimits } from "../../flow/limits";
import { type PendingStep, requestFor, type Source, trackAction } from "../../flow/pendingStep";
import { createNode, edit, useFlow } from "../../flow/store";
import type { FlowNode, View } from "../../generated/types";
import { showError } from "../../ui/toasts";
import type { Action, Target } from "./types";
import { pendingSource, usePendingStep, withinLocks } from "./usePendingStep";

/** The step that an action has just made or changed, and the columns that it was about. */
export const useLastAction = create<{ node: string; columns: string[] } | null>(() => null);

interface Opened {
  key: number;
  action: Action;
  columns: string[];
}

/** Adds the step after the source, or lets the step before it do its work too. Either is one edit. */
async function addStep(step: PendingStep, source: Source, chosen: string[]): Promise<void> {
  const { id: flowId, flow } = useFlow.getState();
  const pending = pendingSource(flow, step, source);
  const { joined, added } = withinLocks((await engine.call("step_effect", pending)).value, pending);
  // Several columns stay selected for a series of changes in place, but not once they have been reshaped.
  const columns = added.length > 0 && chosen.length > 1 ? [] : chosen;
  const now = useFlow.getState();
  if (now.id !== flowId || !now.flow.nodes.some(({ id }) => id === source.node)) return;
  const [input] = portsOf(pending.flow.nodes.find(({ id }) => id === pending.node) as FlowNode);
  if (joined && input && computationKey(now.flow) === computationKey(flow)) {
    edit((current) => changeNode(current, input.node, () => ({ settings: joined })));
    useLastAction.setState({ node: source.node, columns }, true);
  } else {
    const node = createNode(step.type, {
      settings: step.settings,
      after: { node: source.node, output: source.output },
    });
    useLastAction.setState({ node, columns }, true);
  }
}

export function useAction(source: Source, view: View, height: number) {
  const limits = useLimits();
  const mayAdd = (type: string) => !source.flow && mayAddWithin(type, limits);
  const [opened, setOpened] = useState<Opened | null>(null);
  const [draft, setStep] = useState<PendingStep | null>(null);
  const [isWaiting, setWaiting] = useState(false);
  // Rises with each action, so that a late answer to an earlier one is ignored.
  const turn = useRef(0);
  const step = opened && draft && mayAdd(draft.type) ? draft : null;

  const [isChecking, setChecking] = useState(false);
  const latest = useRef(step);
  latest.current = step;

  const pending = usePendingStep(source, step, view, height);

  function open(action: Action, columns: string[], first: PendingStep | null) {
    setOpened({ key: ++turn.current, action, columns });
    setStep(first);
  }

  function close() {
    turn.current++;
    setOpened(null);
    setStep(null);
  }

  async function waitFor(work: () => Promise<void>) {
    setWaiting(true);
    await work().catch(showError);
    setWaiting(false);
  }

  /** It goes on if the user turns to another table, but not if they cancel or change the step. */
  async function checkAndAdd(wanted: PendingStep, columns: string[]) {
    if (pending.needsCheck) {
      setChecking(true);
      await engine
        .call("check_step", pendingSource(useFlow.getState().flow, wanted, source))
        .finally(() => setChecking(false));
      if (latest.current !== wanted) return;
    }
    await addStep(wanted, source, columns);
    close();
  }

  const start = (action: Action, { columns: chosen, rows }: Target) =>
    waitFor(async () => {
      const [columns, { name, option, type }] = [chosen.map((column) => column.name), action];
      if (type && !mayAdd(type)) return;
      if (!name) return open(action, columns, null);
      const started = ++turn.current;
      const { value } = await engine.call("action_step", {
        ...requestFor(source),
        action: name,
        columns,
        option,
        rows,
      });
      if (started !== turn.current) return;
      if (action.appliesAtOnce) await addStep(value, source, columns);
      else open(action, columns, value);
    });

  return {
    opened,
    step,
    setStep,
    ...pending,
    isChecking,
    isBusy: isWaiting || pending.isBusy,
    mayAdd,
    hasSteps: !source.flow && !limits.readonly,
    start,
    close,
    propose: (first: PendingStep) => open({ label: specOf(first.type)?.title ?? first.type }, [], first),
    /** A panel that has made no step yet shows whichever columns are selected. */
    follow: (columns: string[]) => opened?.action.Panel && columns.length > 0 && open(opened.action, columns, null),
    apply() {
      if (step && opened && !pending.failure && !isWaiting)
        trackAction(waitFor(() => checkAndAdd(step, opened.columns)));
    },
  };
}

export type ActionState = ReturnType<typeof useAction>;
