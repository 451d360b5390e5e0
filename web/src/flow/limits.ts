/** What the host of an embedded page lets its user do. On a page of its own, everything. */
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
/** While stored flows are brought to the current format, in which a new step may mean something else. */
export const useUpgrading = create(() => false);
export const useReadonly = (): boolean => useLimits((limits) => limits.readonly);

export const mayAdd = (kind: string, { readonly, palette } = useLimits.getState()): boolean =>
  !readonly && (palette?.has(kind) ?? true);
export const useMayAdd = (kind: string): boolean => useLimits((limits) => mayAdd(kind, limits));

/** A backup holds every stored flow and table, and a restore brings in any, so neither goes with a host that hides some. */
export const mayBackUp = ({ palette, hostKeepsFlow } = useLimits.getState()): boolean => !palette && !hostKeepsFlow;

/** Why the user may not make a change that adds nodes of these kinds, if so. */
export function reasonNotAllowed(added: string[] = []): string | undefined {
  if (useLimits.getState().readonly) return "This page is read-only.";
  if (useUpgrading.getState()) return "Your flows are being updated for this release. Try again in a moment.";
  const barred = added.find((kind) => !mayAdd(kind));
  return barred && `${specOf(barred)?.title ?? barred} cannot be added here.`;
}

export function assertAllowed(added: string[] = []): void {
  const objection = reasonNotAllowed(added);
  if (objection) throw EngineError.of("refused", objection);
}

export function kindsAdded(before: FlowDocument, after: FlowDocument): string[] {
  const known = new Map(before.nodes.map(({ id, type }) => [id, type]));
  return after.nodes.filter(({ id, type }) => known.get(id) !== type).map(({ type }) => type);
}
