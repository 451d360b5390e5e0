/** What the host of an embedded page allows its user to do. A standalone page allows everything. */
import { create } from "zustand";
import { EngineError } from "../base/errors";
import type { FlowDocument } from "../generated/types";
import { specOf } from "./document";

export interface Limits {
  readonly: boolean;
  /** The kinds of node that the user may add, or null for all. */
  palette: Set<string> | null;
  /** The open flow is the host's: it is not stored, and no stored flow can take its place. */
  hostKeepsFlow: boolean;
}

export const useLimits = create<Limits>(() => ({ readonly: false, palette: null, hostKeepsFlow: false }));
/**
 * True while stored flows are being upgraded. Edits are blocked, since a new step could mean something else in the old
 * format.
 */
export const useUpgrading = create(() => false);
export const useReadonly = (): boolean => useLimits((limits) => limits.readonly);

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
  return forbidden && `${specOf(forbidden)?.title ?? forbidden} cannot be added here.`;
}

export function assertAllowed(added: string[] = []): void {
  const reason = reasonNotAllowed(added);
  if (reason) throw EngineError.of("refused", reason);
}

export function kindsAdded(before: FlowDocument, after: FlowDocument): string[] {
  const known = new Map(before.nodes.map(({ id, type }) => [id, type]));
  return after.nodes.filter(({ id, type }) => known.get(id) !== type).map(({ type }) => type);
}
