/** The engine's view of the open flow: each node's columns, notices and errors, and the catalog's tables. */
import { useMemo } from "react";
import { create } from "zustand";
import { failureOf } from "../base/errors";
import type { Answer } from "../engine/client";
import { engine } from "../engine/engine";
import type { ColumnInfo, DisplayFormat, FlowNode, NodeState, TableSummary } from "../generated/types";
import { useWorkspace } from "../storage/workspace";
import { showError } from "../ui/toasts";
import { computationKey, portsOf, setSetting } from "./document";
import type { Source } from "./pendingStep";
import { useFlow } from "./store";

const PAUSE_MS = 10;
const MEASURE_AFTER_MS = 400;

interface InspectionState {
  /** Rises whenever a result may have changed. */
  generation: number;
  nodes: Map<string, NodeState>;
  tables: TableSummary[];
}

export const useInspection = create<InspectionState>(() => ({ generation: 0, nodes: new Map(), tables: [] }));

let isWatching = false;
let latest = new AbortController();
let pendingPreview: Promise<void> | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function showUnlessCancelled(error: unknown): void {
  if (!["superseded", "stopped", "engine"].includes(failureOf(error).code)) showError(error);
}

function receiveStates(states: Record<string, NodeState>, signal: AbortSignal, measureAfter: number | null): void {
  if (measureAfter !== null) timer = setTimeout(measure, measureAfter, signal);
  const nodes = new Map(Object.entries(states));
  // A state that has not changed stays the same object, so that its card is not drawn again.
  const before = useInspection.getState().nodes;
  for (const [id, state] of nodes) {
    const old = before.get(id);
    if (old && JSON.stringify(old) === JSON.stringify(state)) nodes.set(id, old);
  }
  useInspection.setState({ nodes });
  // What a node has learned is saved with the flow, but is not an edit that can be undone.
  for (const [id, { learned }] of nodes) {
    for (const [key, value] of Object.entries(learned)) {
      useFlow.setState(({ flow }) => ({ flow: setSetting(flow, id, [key], value) }));
    }
  }
}

/** Returns a signal that is aborted as soon as the states may have changed again. */
function restart(): AbortSignal {
  latest.abort();
  latest = new AbortController();
  clearTimeout(timer);
  return latest.signal;
}

/** Reading a file checks its inferred types and completes its notices, so this follows runs too. */
export function inspectSoon(): void {
  if (!isWatching) return;
  const signal = restart();
  timer = setTimeout(async () => {
    // The call would wait in line behind that preview anyway, and the preview may make it unnecessary.
    await pendingPreview;
    if (!signal.aborted) inspect(signal);
  }, PAUSE_MS);
}

function inspect(signal: AbortSignal): void {
  engine.call("inspect", { flow: useFlow.getState().flow }, signal).then(({ value }) => {
    if (!signal.aborted) receiveStates(value.nodes, signal, MEASURE_AFTER_MS);
  }, showUnlessCancelled);
}

/** Takes the states from a preview of the open flow that has just been requested, or else asks for them after it. */
export function inspectWith(preview: Promise<Answer<"preview">>): void {
  if (!isWatching) return;
  const { flow } = useFlow.getState();
  const { generation } = useInspection.getState();
  pendingPreview = preview.then(
    ({ value }) => {
      const isCurrent = flow === useFlow.getState().flow && generation === useInspection.getState().generation;
      if (value.nodes && isCurrent) receiveStates(value.nodes, restart(), MEASURE_AFTER_MS);
      // At once, so that it is ahead of the full preview that follows a provisional one.
      else inspect(restart());
    },
    (error) => {
      // Stop also cancels the calls that were waiting. Inspecting could start the stopped code again.
      if (failureOf(error).code === "stopped") restart();
    },
  );
}

function measure(signal: AbortSignal): void {
  engine.call("measure", { flow: useFlow.getState().flow }, signal).then(({ value }) => {
    if (value.nodes && !signal.aborted) receiveStates(value.nodes, signal, value.is_complete ? null : 0);
  }, showUnlessCancelled);
}

function listTables(): void {
  engine.call("tables", {}).then(({ value }) => useInspection.setState({ tables: value.tables }), showUnlessCancelled);
}

export function watchFlow(): void {
  isWatching = true;
  const changed = () => {
    useInspection.setState(({ generation }) => ({ generation: generation + 1 }));
    inspectSoon();
  };
  useFlow.subscribe((now, before) => {
    if (now.flow === before.flow) return;
    if (now.id !== before.id) useInspection.setState({ nodes: new Map() });
    if (computationKey(now.flow) === computationKey(before.flow)) inspectSoon();
    else changed();
  });
  useWorkspace.subscribe((now, before) => {
    changed();
    if (now.store !== before.store) listTables();
  });
  inspectSoon();
  listTables();
}

/** The columns that arrive at each of a node's inputs. */
export function useIncoming(node: FlowNode): ColumnInfo[][] {
  const states = useInspection((state) => state.nodes);
  return portsOf(node).map((port) => (port && states.get(port.node)?.outputs[port.output]) ?? []);
}

/** The display formats of a table's columns, by their names. A table from outside the open flow has none. */
export function useFormats({ flow, node, output }: Source): Map<string, DisplayFormat> {
  const formats = useInspection((state) => (flow ? undefined : state.nodes.get(node)?.formats[output]));
  return useMemo(() => new Map(Object.entries(formats ?? {})), [formats]);
}
