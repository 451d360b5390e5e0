/** Decides which capabilities the page shows as available. The engine enforces them. */

import type { NodeSpec, Notice } from "../generated/types";
import type { Grants } from "../storage/workspaceTypes";
import { assertAllowed } from "./limits";
import { callAndCommit } from "./run";
import { useFlow } from "./store";

export function isOffered({ backends, origins }: Grants, { capability }: NodeSpec, action?: string): boolean {
  if (capability === null) return true;
  if (capability === "network") return origins.length > 0;
  return backends[capability]?.some((offered) => offered === (action ?? offered)) ?? false;
}

/** Returns why the node cannot be used here, or an empty string if it can. */
export function reasonUnavailable(grants: Grants, spec: NodeSpec): string {
  const missing = spec.uses.find((action) => !isOffered(grants, spec, action));
  if (!isOffered(grants, spec)) return spec.reason;
  return missing ? `This needs backends.${spec.capability}.${missing}, which the site does not supply.` : "";
}

export async function actOnNode(node: string, action: string): Promise<Notice> {
  assertAllowed();
  return (await callAndCommit("act_on_node", { flow: useFlow.getState().flow, node, action })).value.notice;
}
