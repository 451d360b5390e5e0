/** The dialogs for renaming and deleting a table. Both list what depends on it first. */
import { upstream } from "../flow/document";
import { stepLabel } from "../flow/labels";
import { publishFlowsToEngine } from "../flow/library";
import { lockedSteps, refuseFor } from "../flow/limits";
import { refreshFlows, saveFlow } from "../flow/saving";
import { showTable } from "../flow/screen";
import { edit, useFlow } from "../flow/store";
import { allFlows, describeUsers, usageOfAll, usersOf } from "../flow/usage";
import type { FlowDocument, Reference, TableDetails, TableSummary, Usage } from "../generated/types";
import { ask } from "../ui/Dialog";
import { showError, showMessage } from "../ui/toasts";
import { pluralize } from "../ui/words";
import { act, renameTable, type TableRef } from "./actions";
import { moveDraft, setDraft } from "./drafts";

const isTable = (table: string) => (each: Reference) => each.kind === "table" && each.name === table;

/**
 * Includes what other tabs have saved. A failed refresh is only reported, so that a table can be deleted when storage
 * is full.
 */
async function currentUsage(): Promise<Usage[]> {
  await refreshFlows().catch(showError);
  return usageOfAll();
}

function howUsed(references: Reference[]): string {
  const ways = references.map(({ access, through, in_code }) =>
    [access === "write" ? "writes it" : "reads it", in_code && "in Python code", through && `through "${through}"`]
      .filter(Boolean)
      .join(" "),
  );
  return new Intl.ListFormat("en").format(new Set(ways));
}

function DependantList({ lead, lines }: { lead: string; lines: string[] }) {
  if (lines.length === 0) return null;
  return (
    <section className="dependants">
      <p>{lead}</p>
      <ul>
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </section>
  );
}

const capitalize = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
const linesOf = (users: Usage[]): string[] => [
  ...new Set(users.map((user) => `${capitalize(describeUsers([user]))} ${howUsed(user.references)}.`)),
];

/** The cursors of the steps that write the table, and of the steps upstream of those. */
function cursorsFeeding(user: Usage, table: string, flow: FlowDocument | undefined): string[] {
  const writes = user.references.filter((each) => isTable(table)(each) && each.access === "write");
  const before = new Set(writes.flatMap(({ node }) => (flow ? [...upstream(flow, node)] : [])));
  return user.references.filter(({ kind, node }) => kind === "cursor" && before.has(node)).map(({ name }) => name);
}

function cursorLines(users: Usage[], table: string, own: string[]): string[] {
  const flows = allFlows();
  const feeding = users.flatMap((user) =>
    cursorsFeeding(user, table, flows[user.id]).map(
      (name) =>
        `"${name}" of ${describeUsers([user])} loads it. Rows that it has already read are loaded again only if you choose to load everything.`,
    ),
  );
  return [...new Set([...own.map((name) => `"${name}" reads its changes, and is deleted with it.`), ...feeding])];
}

export async function askToDelete({ name, is_virtual }: TableSummary, tableRef: TableRef, details?: TableDetails) {
  const users = await currentUsage();
  const contents = details && `Its ${pluralize(details.rows, "row")}, its ${pluralize(details.versions, "version")}`;
  const loss = is_virtual
    ? "Its definition will be permanently lost. The tables that it reads stay."
    : `${contents ?? "Its rows, its history"} and its tags, branches and cursors will be permanently lost. Export it first to keep a copy.`;
  const text = (
    <>
      <p>{loss}</p>
      <DependantList lead="These depend on it:" lines={linesOf(usersOf(users, isTable(tableRef.table)))} />
      <DependantList
        lead="So do these cursors:"
        lines={cursorLines(users, tableRef.table, Object.keys(details?.cursors ?? {}))}
      />
    </>
  );
  const drop = () => act(tableRef, "drop").then(() => setDraft(tableRef.table, null));
  ask({ title: `Delete ${name}?`, text, button: "Delete table", isDestructive: true, act: drop });
}

async function saveRenamed(flows: Record<string, FlowDocument>): Promise<void> {
  const { [useFlow.getState().id]: open, ...others } = flows;
  if (open) edit(() => open);
  await Promise.all(Object.entries(others).map(([id, flow]) => saveFlow(id, flow)));
  publishFlowsToEngine();
}

/** The flows and virtual tables that still refer to the old name, which no table has any more. */
function stillNaming(users: Usage[], table: string): Usage[] {
  const old = `.${table}`.toLowerCase();
  return usersOf(users, ({ kind, name }) => kind === "table" && old.endsWith(`.${name.toLowerCase()}`));
}

/** A locked step cannot follow a table to its new name. */
function assertNoLockedStepIn(users: Usage[]): void {
  const { id, flow } = useFlow.getState();
  const step = users.find((user) => user.id === id)?.references.find(({ node }) => lockedSteps().has(node));
  refuseFor(step && `“${stepLabel(flow, step.node)}” is locked and uses this table, so the table keeps its name.`);
}

export async function askToRename({ name, path }: TableSummary, tableRef: TableRef) {
  const users = usersOf(await currentUsage(), isTable(tableRef.table));
  const inCode = usersOf(users, (each) => each.in_code && !each.through);
  const followers = usersOf(users, (each) => !each.in_code && !each.through);
  async function rename(answer: string) {
    if (answer === path[2]) return;
    assertNoLockedStepIn(followers);
    await refreshFlows();
    const { renamed, flows } = await renameTable(tableRef, answer, allFlows());
    showTable(renamed);
    await Promise.all([saveRenamed(flows), moveDraft(tableRef.table, renamed)]);
    const left = [...inCode, ...stillNaming(await usageOfAll(), tableRef.table)];
    const once = [...new Map(left.map((user) => [user.id, user])).values()];
    if (once.length > 0)
      showMessage(`"${name}" is still referred to by code or a parameter in ${describeUsers(once)}. Change it there.`);
  }
  const text = users.length > 0 && (
    <>
      <DependantList
        lead="These will use the new name, unless a parameter gives the old one:"
        lines={linesOf(followers)}
      />
      <DependantList lead="You must change this code yourself:" lines={linesOf(inCode)} />
    </>
  );
  ask({ title: `Rename ${name}`, text, field: { label: "Name", value: path[2] }, button: "Rename", act: rename });
}
