/** What the engine makes of the flow: each node's columns, notices and errors, and the catalog's tables. */
import { create } from "zustand";
import { failureOf } from "../base/errors";
import { engine } from "../engine/engine";
import type { ColumnInfo, FlowNode, NodeState, TableSummary } from "../generated/types";
import { useWorkspace } from "../storage/workspace";
import { showError } from "../ui/toasts";
import { meaningOf, portsOf, setSetting } from "./document";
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
let timer: ReturnType<typeof setTimeout> | undefined;

function complain(error: unknown): void {
  if (!["superseded", "stopped", "engine"].includes(failureOf(error).code)) showError(error);
}

function take(nodes: Map<string, NodeState>): void {
  // A state that has not changed stays the same object, so that its card is not drawn again.
  const before = useInspection.getState().nodes;
  for (const [id, state] of nodes) {
    const old = before.get(id);
    if (old && JSON.stringify(old) === JSON.stringify(state)) nodes.set(id, old);
  }
  useInspection.setState({ nodes });
  // What a node has learned is saved with the flow, but is no edit to undo.
  for (const [id, { learned }] of nodes) {
    for (const [key, value] of Object.entries(learned)) {
      useFlow.setState(({ flow }) => ({ flow: setSetting(flow, id, [key], value) }));
    }
  }
}

/** Reading a file proves its types and completes its notices, so this follows previews and runs too. */
export function inspectSoon(measureAfter = MEASURE_AFTER_MS): void {
  if (!isWatching) return;
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  clearTimeout(timer);
  timer = setTimeout(() => {
    engine.call("inspect", { flow: useFlow.getState().flow }, signal).then(({ value }) => {
      if (signal.aborted) return;
      timer = setTimeout(measure, measureAfter, signal);
      take(new Map(Object.entries(value.nodes)));
    }, complain);
  }, PAUSE_MS);
}

function measure(signal: AbortSignal): void {
  engine.call("measure", { flow: useFlow.getState().flow }, signal).then(({ value }) => {
    if (value.steps > 0 && !signal.aborted) inspectSoon(0);
  }, complain);
}

function listTables(): void {
  engine.call("tables", {}).then(({ value }) => useInspection.setState({ tables: value.tables }), complain);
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
    if (meaningOf(now.flow) === meaningOf(before.flow)) inspectSoon();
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
