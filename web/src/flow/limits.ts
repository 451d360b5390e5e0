/** What the host of an embedded page allows its user to do. A standalone page allows everything. */
import { create } from "zustand";
import { EngineError } from "../base/errors";
import type { FlowDocument } from "../generated/types";
import { typeTitle } from "./labels";
import { reasonLocked } from "./locks";

export interface Limits {
  readonly: boolean;
  /** The kinds of node that the user may add, or null for all. */
  palette: Set<string> | null;
  /** The open flow is the host's: it is not stored, and no stored flow can take its place. */
  hostKeepsFlow: boolean;
  /** The ids of the steps of the host's flow that the user may not change or remove. */
  locked: ReadonlySet<string>;
  /** What Reset puts in the place of the host's flow. */
  original: FlowDocument | null;
}

const NO_STEPS: ReadonlySet<string> = new Set();

export const useLimits = create<Limits>(() => ({
  readonly: false,
  palette: null,
  hostKeepsFlow: false,
  locked: NO_STEPS,
  original: null,
}));
/**
 * True while stored flows are being upgraded. Edits are blocked, since a new step could mean something else in the old
 * format.
 */
export const useUpgrading = create(() => false);

/** The user's own flows have no locks, whatever ids their steps have. */
export const lockedSteps = ({ hostKeepsFlow, locked } = useLimits.getState()): ReadonlySet<string> =>
  hostKeepsFlow ? locked : NO_STEPS;
export const useIsLocked = (step: string): boolean => useLimits((limits) => lockedSteps(limits).has(step));

/** Whether the page is read-only, or else the given step is locked. */
export const useReadonly = (step?: string | null): boolean =>
  useLimits((limits) => limits.readonly || (step != null && lockedSteps(limits).has(step)));

export const mayAdd = (kind: string, { readonly, palette } = useLimits.getState()): boolean =>
  !readonly && (palette?.has(kind) ?? true);
export const useMayAdd = (kind: string): boolean => useLimits((limits) => mayAdd(kind, limits));

/**
 * A backup contains every stored flow and table, and a restore can add any, so both are disabled if the host restricts
 * them.
 */
export const mayBackUp = ({ palette, hostKeepsFlow } = useLimits.getState()): boolean => !palette && !hostKeepsFlow;

/** Returns the reason that a change which adds these kinds of node is not allowed, or undefined if it is. */
export function reasonNotAllowed(added: string[] = []): string | undefined {
  if (useLimits.getState().readonly) return "This page is read-only.";
  if (useUpgrading.getState()) return "Your flows are being updated for this release. Try again in a moment.";
  const forbidden = added.find((kind) => !mayAdd(kind));
  return forbidden && `${typeTitle(forbidden)} cannot be added here.`;
}

export const reasonEditNotAllowed = (before: FlowDocument, after: FlowDocument): string | undefined =>
  reasonNotAllowed(kindsAdded(before, after)) ?? reasonLocked(before, after, lockedSteps());

export function refuseFor(reason: string | undefined): void {
  if (reason) throw EngineError.of("refused", reason);
}

export const assertAllowed = (added: string[] = []): void => refuseFor(reasonNotAllowed(added));

export function kindsAdded(before: FlowDocument, after: FlowDocument): string[] {
  const known = new Map(before.nodes.map(({ id, type }) => [id, type]));
  return after.nodes.filter(({ id, type }) => known.get(id) !== type).map(({ type }) => type);
}
