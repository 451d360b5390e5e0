/** A step that the grid previews before it is added, and the panels beside the grid that make one. */
import { createContext, useContext } from "react";
import type { ColumnInfo, FlowDocument } from "../generated/types";
import { useFlow } from "./store";

/** A step's output. With no flow, the step is one of the open flow. */
export interface Source {
  flow?: FlowDocument;
  node: string;
  output: string;
}

export const requestFor = ({ flow = useFlow.getState().flow, node, output }: Source) => ({ flow, node, output });

/** Its settings are as a flow stores them, so text from the data must be escaped. */
export interface PendingStep {
  type: string;
  settings: Record<string, unknown>;
}

export interface PanelProps {
  /** The table before the pending step. */
  source: Source;
  columns: ColumnInfo[];
  /** In the order in which they were selected. */
  selected: ColumnInfo[];
  mayAdd(type: string): boolean;
  /** Null while there is nothing to apply. */
  onPreview(step: PendingStep | null): void;
}

export const ProposeStep = createContext<((step: PendingStep) => void) | null>(null);

/** Previews a step in the surrounding table, for the user to apply. Null where no step can be added. */
export const useProposeStep = () => useContext(ProposeStep);

let applying = Promise.resolve();

export function trackAction(applied: Promise<void>): void {
  applying = applied;
}

/** A run waits for this, or it would lack the step that the user has just applied. */
export const pendingAction = (): Promise<void> => applying;
