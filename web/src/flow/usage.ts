/** Asks the engine which files, tables, flows and cursors each saved flow and virtual table refers to. */

import { engine } from "../engine/engine";
import type { FlowDocument, Reference, Usage } from "../generated/types";
import { publishFlowsToEngine, useLibrary } from "./library";
import { useFlow } from "./store";

/** The saved flows by id, with the open one as it is now. */
export function allFlows(): Record<string, FlowDocument> {
  const { id, flow } = useFlow.getState();
  const saved = Object.fromEntries(useLibrary.getState().flows.map((each) => [each.id, each.flow]));
  return flow.nodes.length > 0 || id in saved ? { ...saved, [id]: flow } : saved;
}

export async function usageOfAll(): Promise<Usage[]> {
  publishFlowsToEngine();
  return (await engine.call("usage", { flows: allFlows() })).value.users;
}

/** Returns the users that have a matching reference, each with only its matching references. */
export function usersOf(users: Usage[], fits: (reference: Reference) => boolean): Usage[] {
  const narrowed = users.map((user) => ({ ...user, references: user.references.filter(fits) }));
  return narrowed.filter(({ references }) => references.length > 0);
}

/** Such as: the flow "Sales" and the virtual table "totals". */
export function describeUsers(users: Usage[]): string {
  const names = users.map(({ kind, name }) => `the ${kind === "flow" ? "flow" : "virtual table"} "${name}"`);
  return new Intl.ListFormat("en").format(names);
}

/** A quick check, which avoids an engine call if no step of the flow has a cursor. */
export const hasCursor = (flow: FlowDocument): boolean =>
  flow.nodes.some(({ settings }) => settings?.cursor || settings?.sync_name);
