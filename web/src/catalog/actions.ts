/** What the catalog's screens ask of the engine. */
import { emptyFlow, escapeParameters, MAIN } from "../flow/document";
import { assertAllowed } from "../flow/limits";
import { callAndCommit } from "../flow/run";
import type { Acted, ActRequest, FlowDocument, FlowNode } from "../generated/types";
import type { Source } from "../grid/usePreview";
import { download } from "../ui/transfer";

export interface Place {
  table: string;
  branch: string;
}

async function request(asked: ActRequest): Promise<Acted> {
  if (asked.action !== "export") assertAllowed();
  const { value, callOutputs } = await callAndCommit("act", asked);
  for (const [name, blob] of callOutputs.downloads) download(name, blob);
  return value;
}

export async function act<Outcome>(
  place: Place,
  action: ActRequest["action"],
  args: unknown[] = [],
  dry_run = false,
): Promise<Outcome> {
  return (await request({ ...place, action, args, dry_run })).outcome as Outcome;
}

/** Gives its full name, and those of the flows that had to change with it. */
export async function renameTable(place: Place, name: string, flows: Record<string, FlowDocument>) {
  const acted = await request({ ...place, action: "rename", args: [name], flows });
  return { renamed: acted.outcome as string, flows: acted.flows as Record<string, FlowDocument> };
}

/** A flow of one node, so that a table is shown as any result is. */
export function sourceOf(name: string, type: string, settings: FlowNode["settings"]): Source {
  return { flow: { ...emptyFlow(), name, nodes: [{ id: "table", type, settings }] }, node: "table", output: MAIN };
}

export function sourceAt({ table, branch }: Place, type: string, settings: FlowNode["settings"] = {}): Source {
  return sourceOf(table, type, { table: escapeParameters(table), branch, ...settings });
}

/** The same source, seen through a query of `input_1`. */
export function queried({ flow = emptyFlow(), node, output }: Source, query: string): Source {
  const seen = { id: "seen", type: "sql", settings: { query }, inputs: [{ node, output }] };
  return { flow: { ...flow, nodes: [...flow.nodes, seen] }, node: seen.id, output: MAIN };
}
