/** The outcome of the last run. It has a place of its own above the table, so it covers nothing. */

import { ChevronDown, ChevronUp, CircleCheck, Download, History, X } from "lucide-react";
import { useState } from "react";
import { isAnswered } from "../flow/answers";
import { PARTLY_SAVED } from "../flow/folderOutputs";
import { isOutputStep } from "../flow/insertion";
import { useInspection } from "../flow/inspection";
import { stepLabel } from "../flow/labels";
import { nameOf } from "../flow/library";
import { forgetRun, useRun } from "../flow/run";
import { select, useFlow } from "../flow/store";
import type { FlowDocument, Notice } from "../generated/types";
import { FailureMessage, NoticeMessage } from "../notices/Notices";
import { useWorkspace } from "../storage/workspace";
import { downloadZip, MAX_SEPARATE_DOWNLOADS } from "../ui/downloads";
import { IconButton } from "../ui/IconButton";
import { Message } from "../ui/Message";
import { download } from "../ui/transfer";
import { pluralize } from "../ui/words";

/** For a final step that is not an output, the run only counts the rows. */
function Summary({ flow, id, text }: { flow: FlowDocument; id: string; text: string }) {
  const type = flow.nodes.find((node) => node.id === id)?.type;
  const [label, isUnused] = [stepLabel(flow, id), type && !isOutputStep(type)];
  return (
    <p>
      <b>{label}</b>
      {isUnused ? ` gives ${text}, which no later step uses` : `: ${text}`}
    </p>
  );
}

/**
 * The run's warnings, without the questions that have been answered. Once the flow has changed, a warning offers only
 * the choices that its step still offers, because the run's own apply to the flow as it was.
 */
function useWarnings(ranFlow: FlowDocument): Notice[] {
  const { report, isOutdated, deleted } = useRun();
  const [flow, states] = [useFlow((state) => state.flow), useInspection((state) => state.nodes)];
  const warnings = report?.notices.filter(({ level }) => level === "warning") ?? [];
  if (!isOutdated) return warnings;
  return warnings.flatMap((notice) => {
    const { node, text } = notice;
    if (node === null || deleted.has(node)) return { ...notice, choices: [] };
    const current = states.get(node)?.notices.find((each) => each.text === text);
    if (!current && isAnswered(notice, ranFlow, flow)) return [];
    return { ...notice, choices: current?.choices ?? [] };
  });
}

function Downloads({ downloads }: { downloads: Map<string, Blob> }) {
  return (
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
  );
}

interface Props {
  /** Called once the failed step is selected, to bring its settings into view. */
  onGoTo(): void;
  /** The report folds when this changes, to give its room back once the user has moved on. */
  foldsOn?: string;
}

/** An outdated report offers no downloads, because they come from the flow as it was when it ran. */
function Details({ ran, onGoTo }: Props & { ran: { id: string; flow: FlowDocument } }) {
  const { report, failure, downloads, deleted, isOutdated } = useRun();
  const { id: openId, flow } = useFlow();
  const warnings = useWarnings(ran.flow);
  const failedNode = failure?.node && !deleted.has(failure.node) ? failure.node : null;
  const showsFailure = failure && failure.code !== "stopped" && !(failedNode && isAnswered(failure, ran.flow, flow));
  return (
    <>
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
      {showsFailure && (isOutdated ? <p>{failure.message}</p> : <FailureMessage failure={failure} />)}
      {failedNode && (
        <button type="button" onClick={() => [select(failedNode), onGoTo()]}>
          Go to {stepLabel(flow, failedNode) || "that step"}
        </button>
      )}
      {warnings.map((notice) => (
        <NoticeMessage key={`${notice.node} ${notice.text}`} {...notice} />
      ))}
      {Object.entries(report?.summaries ?? {}).map(([id, summary]) => (
        <Summary key={id} flow={ran.flow} id={id} text={summary} />
      ))}
      {!isOutdated && <Downloads downloads={downloads} />}
    </>
  );
}

export function RunReport({ onGoTo, foldsOn }: Props) {
  const [isFolded, setFolded] = useState(false);
  const { report, failure, seconds, ran, isOutdated } = useRun();
  const mayHaveSent = useWorkspace(({ grants }) => Object.values(grants.backends).flat().includes("write"));
  const [seen, setSeen] = useState({ foldsOn, report, failure });
  if (seen.foldsOn !== foldsOn || seen.report !== report || seen.failure !== failure) {
    if (seen.report !== report || seen.failure !== failure) setFolded(false);
    else if (seen.foldsOn && foldsOn) setFolded(true);
    setSeen({ foldsOn, report, failure });
  }
  if (!ran || (!report && !failure)) return null;
  const warnings = report?.notices.filter(({ level }) => level === "warning").length;
  const remark = isOutdated ? "Out of date" : warnings ? pluralize(warnings, "warning") : "";
  const unsaved = mayHaveSent ? "Nothing was saved here" : "Nothing was written";
  return (
    <section className="run-report" aria-label="Last run" data-outdated={isOutdated} data-folded={isFolded}>
      <header>
        {isOutdated ? <History size={15} /> : report && <CircleCheck size={15} data-level="done" />}
        <h2>
          {report
            ? `Finished in ${seconds.toFixed(1)} s`
            : `${failure?.code === "stopped" ? "Stopped" : "Failed"}. ${failure?.code === PARTLY_SAVED ? "Some files were saved" : unsaved}.`}
        </h2>
        {isFolded && remark && (
          <span className="chip" data-level="warning">
            {remark}
          </span>
        )}
        <IconButton
          icon={isFolded ? ChevronUp : ChevronDown}
          label={isFolded ? "Show the report" : "Fold the report"}
          onClick={() => setFolded(!isFolded)}
        />
        <IconButton icon={X} label="Dismiss" onClick={forgetRun} />
      </header>
      {!isFolded && <Details ran={ran} onGoTo={onGoTo} />}
    </section>
  );
}
