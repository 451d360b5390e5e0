/** Imports and exports a flow as a file, a Python script or a SQL query. */
import { engine } from "../engine/engine";
import type { FlowDocument, Notice } from "../generated/types";
import type { IncomingFile } from "../storage/files";
import { closeDialog, showDialog } from "../ui/Dialog";
import { Message } from "../ui/Message";
import { showText } from "../ui/TextPanel";
import { showMessage } from "../ui/toasts";
import { download, pickFiles } from "../ui/transfer";
import { withoutOverlaps } from "./layout";
import { nameOf } from "./library";
import { assertAllowed, useLimits } from "./limits";
import { startFlow } from "./manageFlows";
import { select, useFlow } from "./store";
import { bundleSubflows, unbundleSubflows } from "./subflows";
import { describeUsers, hasCursor, usageOfAll, usersOf } from "./usage";

/** The engine validates the flow, and converts it if it is a Flowfile flow. Nothing in it runs. */
export async function readFlow(name: string, text: string): Promise<{ flow: FlowDocument; report: Notice[] }> {
  const { value } = await engine.call("open", { name, text });
  return { flow: value.flow as FlowDocument, report: value.report };
}

export async function isFlowFile({ path, blob }: IncomingFile): Promise<boolean> {
  if (!/^[^/]+\.(json|ya?ml|flowfile)$/i.test(path)) return false;
  return /^\s*(\{\s*)?("format":\s*"lite-flow"|"?flowfile_version"?:)/.test(await blob.slice(0, 200).text());
}

function ImportReport({ report }: { report: Notice[] }) {
  return (
    <div className="stack">
      {report.map(({ text, level, node }) => (
        <div key={`${node} ${text}`} className="row">
          <Message level={level} text={text} />
          {node && (
            <button type="button" onClick={() => [select(node), closeDialog()]}>
              Show
            </button>
          )}
        </div>
      ))}
    </div>
  );
}

export async function importFlow(name: string, blob: Blob): Promise<void> {
  const { flow: withSubflows, report } = await readFlow(name, await blob.text());
  assertAllowed(Object.values(withSubflows.subflows ?? {}).flatMap(({ nodes }) => nodes.map(({ type }) => type)));
  // A flow that the host keeps has nowhere else to keep its subflows.
  const flow = useLimits.getState().hostKeepsFlow ? withSubflows : await unbundleSubflows(withSubflows);
  await startFlow({ ...(await withoutOverlaps(flow)), name: flow.name || name.replace(/\..*/, "") });
  if (report.length > 0) showDialog({ title: "What did not carry over", body: <ImportReport report={report} /> });
  await warnOfSharedCursors();
}

/**
 * An imported flow keeps its cursor names, because it may be a new version that should continue where the old one
 * stopped. So the user is warned if another flow uses them too.
 */
export async function warnOfSharedCursors(): Promise<void> {
  const { id, flow } = useFlow.getState();
  if (!hasCursor(flow)) return;
  const users = usersOf(await usageOfAll(), ({ kind }) => kind === "cursor");
  const own = users.find((user) => user.id === id)?.references ?? [];
  const sharing = usersOf(users, ({ name, table }) => own.some((each) => each.name === name && each.table === table));
  const others = sharing.filter((user) => user.id !== id);
  if (others.length === 0) return;
  showMessage(
    `This flow shares a cursor with ${describeUsers(others)}, so each would skip what the other has read. If both are to run, give one of them another cursor name.`,
  );
}

export async function pickFlow(): Promise<void> {
  const [file] = await pickFiles("one");
  if (file) await importFlow(file.name, file);
}

export async function exportFlow(flow: FlowDocument): Promise<void> {
  download(`${nameOf(flow)}.lite.json`, new Blob([JSON.stringify(await bundleSubflows(flow), null, 2)]));
}

export async function showScript(): Promise<void> {
  const { flow } = useFlow.getState();
  const { text } = (await engine.call("export", { flow })).value;
  const help = "It runs wherever the lite-flows package is installed, from the folder that has the flow's files.";
  showText({ label: "Python script", help, text, fileName: `${nameOf(flow)}.py` });
}

export async function showPolarsScript(): Promise<void> {
  const { flow } = useFlow.getState();
  const { text } = (await engine.call("export", { flow, polars: true })).value;
  const help =
    "It needs only Polars, and what that needs for Excel or Delta. Run it from the folder with the flow's files.";
  showText({ label: "Polars script", help, text, fileName: `${nameOf(flow)}.py` });
}

export async function showSql(flow: FlowDocument, node: string, output: string): Promise<void> {
  const { text } = (await engine.call("export", { flow, node, output })).value;
  showText({ label: "SQL", help: "One query that gives this table in DuckDB.", text, fileName: `${nameOf(flow)}.sql` });
}
