/** Short notes over the canvas: where a new step went, what a rename changed, which steps made a column, and the like. */
import { Panel, useViewportStore } from "@xyflow/react";
import { GitBranch, TriangleAlert, X } from "lucide-react";
import { tidy } from "../flow/commands";
import { MAIN } from "../flow/document";
import { asBranch, readersOf } from "../flow/insertion";
import { stepLabel } from "../flow/labels";
import { isOneLongLine } from "../flow/layout";
import { useReadonly } from "../flow/limits";
import { dismissRenameReport, useRenameReport } from "../flow/renames";
import { edit, select, useFlow } from "../flow/store";
import { IconButton } from "../ui/IconButton";
import { listed, pluralize } from "../ui/words";
import { useOrigins, useOriginsOfSelectedColumn } from "./origins";
import { useFit } from "./useView";
import { detailAt, NAMES_ZOOM } from "./viewport";

function GoTo({ id, title }: { id: string; title?: string }) {
  const name = useFlow(({ flow }) => stepLabel(flow, id));
  return (
    <button type="button" aria-label={`Go to ${name}`} title={title} onClick={() => select(id)}>
      {name}
    </button>
  );
}

function Inserted() {
  const { flow, added } = useFlow();
  const readers = added === undefined ? [] : readersOf(flow, { node: added, output: MAIN });
  if (added === undefined || readers.length === 0) return null;
  const labels = readers.map(({ id }) => stepLabel(flow, id));
  return (
    <section aria-label="New step">
      <span>Inserted before {listed(labels, 2)}.</span>
      <button type="button" onClick={() => edit((current) => asBranch(current, added))}>
        <GitBranch size={12} /> Make it a branch
      </button>
    </section>
  );
}

function Renamed() {
  const { report } = useRenameReport();
  if (!report) return null;
  const pairs = Object.entries(report.renames);
  const what = pairs.length === 1 ? `“${pairs[0]?.[0]}” to “${pairs[0]?.[1]}”` : pluralize(pairs.length, "column");
  return (
    <section aria-label="Renamed columns">
      <span className="spacer">
        Renamed {what}
        {report.rewritten > 0 && ` in ${pluralize(report.rewritten, "later step")}`}.
      </span>
      <IconButton icon={X} label="Dismiss" onClick={dismissRenameReport} />
      {report.notices.map(({ node, text }) => (
        <p key={`${node} ${text}`}>
          <TriangleAlert size={14} data-level="warning" />
          <GoTo id={node ?? ""} />
          {text}
        </p>
      ))}
    </section>
  );
}

function Origins() {
  const column = useOriginsOfSelectedColumn();
  const { origins } = useOrigins();
  if (column === undefined || origins.length === 0) return null;
  return (
    <section aria-label="Steps that made the column">
      <span>“{column}” was made by</span>
      {origins.map((origin) => (
        <GoTo key={origin.node} id={origin.node} title={`“${origin.column}”: ${origin.change}`} />
      ))}
    </section>
  );
}

/** A flow that is built step by step grows into one long line, which no zoom shows well. */
function TooLong() {
  const [readonly, fit] = [useReadonly(), useFit()];
  const isTiny = useViewportStore(({ transform }) => detailAt(transform[2]) === "icons");
  const isLine = useFlow(({ flow }) => isTiny && isOneLongLine(flow));
  if (readonly || !isLine) return null;
  return (
    <section aria-label="Long flow">
      <span>This flow is too long to read in one line.</span>
      <button type="button" onClick={() => tidy().then(() => fit(NAMES_ZOOM))}>
        Wrap it into rows
      </button>
    </section>
  );
}

export function Hints() {
  return (
    <Panel position="top-left" className="canvas-hints" aria-live="polite">
      <Inserted />
      <Renamed />
      <Origins />
      <TooLong />
    </Panel>
  );
}
