/** The panel that shows the outcome of the last run. */

import { CircleCheck, Download, History, X } from "lucide-react";
import { specOf } from "../flow/document";
import { PARTLY_SAVED } from "../flow/folderOutputs";
import { nameOf } from "../flow/library";
import { forgetRun, useRun } from "../flow/run";
import { select, useFlow } from "../flow/store";
import type { NodeSpec } from "../generated/types";
import { FailureMessage, NoticeMessage } from "../notices/Notices";
import { useWorkspace } from "../storage/workspace";
import { downloadZip, MAX_SEPARATE_DOWNLOADS } from "../ui/downloads";
import { IconButton } from "../ui/IconButton";
import { Message } from "../ui/Message";
import { download } from "../ui/transfer";

/** For a final step that is not an output, the run only counts the rows. */
function Summary({ spec, text }: { spec?: NodeSpec; text: string }) {
  return <p>{spec && spec.group !== "Output" ? `${spec.title} gives ${text}, which no later step uses` : text}</p>;
}

/** An outdated report offers no downloads or choices, because they apply to the flow as it was when it ran. */
export function RunReport() {
  const { report, failure, downloads, seconds, ran, deleted, isOutdated } = useRun();
  const openId = useFlow((state) => state.id);
  const mayHaveSent = useWorkspace(({ grants }) => Object.values(grants.backends).flat().includes("write"));
  if (!ran || (!report && !failure)) return null;
  const specAt = (id: string) => specOf(ran.flow.nodes.find((node) => node.id === id)?.type ?? "");
  const [stopped, failedNode] = [failure?.code === "stopped", failure?.node];
  const unsaved = mayHaveSent ? "Nothing was saved here" : "Nothing was written";
  return (
    <section className="run-report" aria-label="Last run" data-outdated={isOutdated}>
      <header>
        {isOutdated ? <History size={15} /> : report && <CircleCheck size={15} data-level="done" />}
        <h2>
          {report
            ? `Finished in ${seconds.toFixed(1)} s`
            : `${stopped ? "Stopped" : "Failed"}. ${failure?.code === PARTLY_SAVED ? "Some files were saved" : unsaved}.`}
        </h2>
        <IconButton icon={X} label="Dismiss" onClick={forgetRun} />
      </header>
      {isOutdated && (
        <Message
          level="warning"
          text={
            ran.id === openId
              ? "Out of date: the flow or its data has changed since. Run it again."
              : `This was a run of another flow, ${nameOf(ran.flow)}.`
          }
        />
      )}
      {failure && !stopped && (isOutdated ? <p>{failure.message}</p> : <FailureMessage failure={failure} />)}
      {failedNode && !deleted.has(failedNode) && (
        <button type="button" onClick={() => select(failedNode)}>
          Go to {specAt(failedNode)?.title ?? "that step"}
        </button>
      )}
      {Object.entries(report?.summaries ?? {}).map(([node, summary]) => (
        <Summary key={node} spec={specAt(node)} text={summary} />
      ))}
      {report?.notices
        .filter((notice) => notice.level === "warning")
        .map((notice) => (
          <NoticeMessage key={`${notice.node} ${notice.text}`} {...notice} choices={isOutdated ? [] : notice.choices} />
        ))}
      {!isOutdated && (
        <div className="choices">
          {downloads.size > MAX_SEPARATE_DOWNLOADS && (
            <button type="button" onClick={() => downloadZip(downloads)}>
              <Download size={14} /> All {downloads.size.toLocaleString("en")} files, as a zip
            </button>
          )}
          {[...downloads].slice(0, MAX_SEPARATE_DOWNLOADS).map(([name, blob]) => (
            <button type="button" key={name} onClick={() => download(name, blob)}>
              <Download size={14} /> {name}
            </button>
          ))}
        </div>
      )}
    </section>
  );
}
