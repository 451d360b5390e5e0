/** How the last run ended. */

import { CircleCheck, Download, X } from "lucide-react";
import { specOf } from "../flow/document";
import { forgetRun, useRun } from "../flow/run";
import { select, useFlow } from "../flow/store";
import { FailureMessage, NoticeMessage } from "../notices/Notices";
import { useWorkspace } from "../storage/workspace";
import { IconButton } from "../ui/IconButton";
import { download } from "../ui/transfer";

/** A step that ends the flow without being an output is only counted. */
function Summary({ id, text }: { id: string; text: string }) {
  const spec = useFlow(({ flow }) => specOf(flow.nodes.find((node) => node.id === id)?.type ?? ""));
  return <p>{spec && spec.group !== "Output" ? `${spec.title} gives ${text}, which no later step takes` : text}</p>;
}

export function RunReport() {
  const { report, failure, downloads, seconds } = useRun();
  const culprit = useFlow(({ flow }) => flow.nodes.find((node) => node.id === failure?.node));
  const mayHaveSent = useWorkspace(({ grants }) => Object.values(grants.backends).flat().includes("write"));
  if (!report && !failure) return null;
  const stopped = failure?.code === "stopped";
  return (
    <section className="run-report" aria-label="Last run">
      <header>
        {report && <CircleCheck size={15} data-level="done" />}
        <h2>
          {report
            ? `Finished in ${seconds.toFixed(1)} s`
            : `${stopped ? "Stopped" : "Failed"}. ${mayHaveSent ? "Nothing was saved here" : "Nothing was written"}.`}
        </h2>
        <IconButton icon={X} label="Dismiss" onClick={forgetRun} />
      </header>
      {failure && !stopped && <FailureMessage failure={failure} />}
      {failure?.node && (
        <button type="button" onClick={() => select(failure.node as string)}>
          Go to {specOf(culprit?.type ?? "")?.title ?? "that step"}
        </button>
      )}
      {Object.entries(report?.summaries ?? {}).map(([node, summary]) => (
        <Summary key={node} id={node} text={summary} />
      ))}
      {report?.notices
        .filter((notice) => notice.level === "warning")
        .map((notice) => (
          <NoticeMessage key={`${notice.node} ${notice.text}`} {...notice} />
        ))}
      <div className="choices">
        {[...downloads].map(([name, blob]) => (
          <button type="button" key={name} onClick={() => download(name, blob)}>
            <Download size={14} /> {name}
          </button>
        ))}
      </div>
    </section>
  );
}
