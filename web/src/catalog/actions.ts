/** The engine calls that the catalog screens make. */
import { emptyFlow, escapeParameters, MAIN } from "../flow/document";
import { assertAllowed } from "../flow/limits";
import type { Source } from "../flow/pendingStep";
import { callAndCommit } from "../flow/run";
import type { Acted, ActRequest, FlowDocument, FlowNode } from "../generated/types";
import { download } from "../ui/transfer";

export interface TableRef {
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
  tableRef: TableRef,
  action: ActRequest["action"],
  args: unknown[] = [],
  dry_run = false,
): Promise<Outcome> {
  return (await request({ ...tableRef, action, args, dry_run })).outcome as Outcome;
}

/** Returns the table's new full name, and the flows that were updated to use it. */
export async function renameTable(tableRef: TableRef, name: string, flows: Record<string, FlowDocument>) {
  const acted = await request({ ...tableRef, action: "rename", args: [name], flows });
  return { renamed: acted.outcome as string, flows: acted.flows as Record<string, FlowDocument> };
}

/** Makes a flow with a single node, so that a table can be previewed like any other result. */
export function sourceOf(name: string, type: string, settings: FlowNode["settings"]): Source {
  return { flow: { ...emptyFlow(), name, nodes: [{ id: "table", type, settings }] }, node: "table", output: MAIN };
}

export function sourceAt({ table, branch }: TableRef, type: string, settings: FlowNode["settings"] = {}): Source {
  return sourceOf(table, type, { table: escapeParameters(table), branch, ...settings });
}

/** Applies a SQL query to a source. The query refers to it as `input_1`. */
export function withQuery({ flow = emptyFlow(), node, output }: Source, query: string): Source {
  const seen = { id: "seen", type: "sql", settings: { query }, inputs: [{ node, output }] };
  return { flow: { ...flow, nodes: [...flow.nodes, seen] }, node: seen.id, output: MAIN };
}
