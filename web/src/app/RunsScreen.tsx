import { ArrowUpRight, ChevronRight, CircleAlert, CircleCheck, CircleStop, History } from "lucide-react";
import { useLibrary } from "../flow/library";
import { useReadonly } from "../flow/limits";
import { switchTo } from "../flow/manageFlows";
import { clearRuns, MAX_RUNS, type PastRun, useRunHistory } from "../flow/runHistory";
import { goTo } from "../flow/screen";
import { select, useFlow } from "../flow/store";
import { ask } from "../ui/Dialog";
import { Empty } from "../ui/Empty";
import { duration, formatTimestamp, pluralize } from "../ui/words";

const ICONS = {
  Finished: [CircleCheck, "done"],
  Failed: [CircleAlert, "error"],
  Stopped: [CircleStop, "info"],
} as const;

function Run({ run, isLatest }: { run: PastRun; isLatest: boolean }) {
  const flow = useLibrary(({ flows }) => flows.find(({ id }) => id === run.flowId)?.flow);
  const [Icon, level] = ICONS[run.outcome];
  const warnings = run.lines.filter((line) => line.level === "warning").length;
  function show(node: string) {
    if (flow && useFlow.getState().id !== run.flowId) switchTo(run.flowId, flow);
    goTo("Flow");
    select(node);
  }
  return (
    <details className="past-run" open={isLatest}>
      <summary>
        <ChevronRight size={14} className="chevron" />
        <Icon size={16} data-level={level} />
        <strong>{run.flowName}</strong>
        <span>
          {run.outcome} after {duration(run.seconds)}
          {warnings > 0 && `, with ${pluralize(warnings, "warning")}`}
        </span>
        {run.isAutomatic && <span className="chip">automatic</span>}
        <span className="gist help">{run.lines[0]?.text}</span>
        <time className="help">{formatTimestamp(run.time)}</time>
      </summary>
      {run.lines.map(({ level, node, step, text }) => (
        <div key={`${node} ${text}`} className="run-line" data-level={level}>
          {node && flow?.nodes.some(({ id }) => id === node) ? (
            <button type="button" className="quiet" title="Show this step" onClick={() => show(node)}>
              {step} <ArrowUpRight size={13} />
            </button>
          ) : (
            <span>{step || "The flow"}</span>
          )}
          <p>
            {level === "warning" && <span className="chip">warning</span>} {text}
          </p>
        </div>
      ))}
      {run.lines.length === 0 && <p className="help">It wrote nothing, and had no notices.</p>}
    </details>
  );
}

export function RunsScreen() {
  const { runs } = useRunHistory();
  const readonly = useReadonly();
  const text = `The notices and errors of ${pluralize(runs.length, "run")} will be lost. What the runs wrote stays.`;
  return (
    <main className="screen">
      <header>
        <h2>Runs</h2>
        <span className="help">The last {MAX_RUNS} are kept.</span>
        <span className="spacer" />
        <button
          type="button"
          disabled={runs.length === 0 || readonly}
          onClick={() =>
            ask({ title: "Clear the history?", text, button: "Clear", isDestructive: true, act: clearRuns })
          }
        >
          Clear history
        </button>
      </header>
      {runs.length === 0 && (
        <Empty icon={History} title="No runs yet">
          <p>Run saves a flow's files and tables. Each run is listed here with its notices and errors.</p>
        </Empty>
      )}
      {runs.map((run, index) => (
        <Run key={run.time} run={run} isLatest={index === 0} />
      ))}
    </main>
  );
}
