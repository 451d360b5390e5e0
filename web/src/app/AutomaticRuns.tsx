/** The button beside Run, and its dialog, that make the open flow run by itself. */
import { CalendarSync } from "lucide-react";
import { type FormEvent, useState } from "react";
import { failureOf } from "../base/errors";
import { pathWritten } from "../drawers/SaveIn";
import { canRunAutomatically, isPaused, setSchedule } from "../flow/automaticRuns";
import { problemWith } from "../flow/folderInputs";
import { nameOf, useLibrary } from "../flow/library";
import { reconnect } from "../flow/linkFolder";
import { switchTo } from "../flow/manageFlows";
import { useFlow } from "../flow/store";
import type { SavedFlow } from "../storage/flows";
import { linkAt, useFolders } from "../storage/folderLinks";
import { type Schedule, useSchedules } from "../storage/schedules";
import { closeDialog, showDialog } from "../ui/Dialog";
import { Message } from "../ui/Message";
import { showError } from "../ui/toasts";
import { listed, pluralize } from "../ui/words";

const TITLE = "Run automatically";
const MAX_MINUTES = 7 * 24 * 60;

type Scheduled = SavedFlow & { schedule: Schedule };

function useScheduled(): Scheduled[] {
  const { schedules } = useSchedules();
  return useLibrary((state) => state.flows).flatMap((saved) => {
    const schedule = schedules.get(saved.id);
    return schedule ? { ...saved, schedule } : [];
  });
}

const stateOf = ({ schedule, flow }: Scheduled) =>
  isPaused(schedule, flow) ? "Paused" : schedule.failure ? "Failed" : "On";

const triggersOf = ({ onChange, minutes }: Schedule) =>
  [onChange && "when its files change", minutes && `every ${pluralize(minutes, "minute")}`]
    .filter(Boolean)
    .join(" and ");

function OutOfReach() {
  const folders = useFolders();
  return folders.links.map((link) => {
    const problem = problemWith(link, folders);
    return (
      problem && (
        <Message key={link.name} level="warning" text={`${problem} Flows that use it wait.`}>
          <div className="choices">
            <button type="button" onClick={() => reconnect(link).catch(showError)}>
              Reconnect {link.name}
            </button>
          </div>
        </Message>
      )
    );
  });
}

function Settings() {
  const { id, flow } = useFlow();
  const scheduled = useScheduled();
  const own = scheduled.find((each) => each.id === id);
  const [onChange, setOnChange] = useState(own?.schedule.onChange ?? false);
  const [hasTimer, setHasTimer] = useState(Boolean(own?.schedule.minutes));
  const [minutes, setMinutes] = useState(String(own?.schedule.minutes ?? 15));
  const [error, setError] = useState("");
  function submit(event: FormEvent) {
    event.preventDefault();
    setSchedule(id, flow, { onChange, minutes: hasTimer ? Number(minutes) : null }).then(closeDialog, (failed) =>
      setError(failureOf(failed).message),
    );
  }
  const downloaded = flow.nodes
    .filter(({ type, settings }) => type === "write" && !settings?.append)
    .map(pathWritten)
    .filter((path) => !linkAt(path));
  const paused = own && stateOf(own) === "Paused";
  return (
    <form className="stack automatic-runs" onSubmit={submit}>
      {paused && <Message level="warning" text="Paused, since the flow was edited. Run it once, or resume it here." />}
      {own?.schedule.failure && <Message level="error" text={`The last run failed. ${own.schedule.failure}`} />}
      <OutOfReach />
      <label className="check">
        <input type="checkbox" checked={onChange} onChange={({ target }) => setOnChange(target.checked)} />
        When the files that it reads change
      </label>
      <div className="row">
        <label className="check">
          <input type="checkbox" checked={hasTimer} onChange={({ target }) => setHasTimer(target.checked)} />
          Every
        </label>
        <input
          type="number"
          aria-label="Minutes"
          required
          min={1}
          max={MAX_MINUTES}
          disabled={!hasTimer}
          value={minutes}
          onChange={({ target }) => setMinutes(target.value)}
        />
        minutes
      </div>
      {(onChange || hasTimer) && downloaded.length > 0 && (
        <Message
          level="warning"
          text={`An automatic run downloads nothing. Save ${listed(downloaded)} in a linked folder.`}
        />
      )}
      <p className="help">
        “{nameOf(flow)}” then runs while Lite Flows is open in this browser, even if another flow is shown. An edit
        pauses it.
      </p>
      {scheduled
        .filter((other) => other !== own)
        .map((other) => (
          <button
            type="button"
            key={other.id}
            className="side-item"
            onClick={() => [switchTo(other.id, other.flow), showAutomaticRuns()]}
          >
            <CalendarSync size={15} />
            <span className="two-lines">
              <span>{nameOf(other.flow)}</span>
              <small>
                {stateOf(other)}. Runs {triggersOf(other.schedule)}.
              </small>
            </span>
          </button>
        ))}
      {error && <Message level="error" text={error} />}
      <footer>
        <button type="button" onClick={closeDialog}>
          Cancel
        </button>
        <button type="submit" className="primary" disabled={flow.nodes.length === 0 && !own}>
          {paused && (onChange || hasTimer) ? "Resume" : "Save"}
        </button>
      </footer>
    </form>
  );
}

export function showAutomaticRuns(): void {
  const unavailable = <p>This needs a page that is served over HTTPS, in a browser that allows it storage.</p>;
  showDialog({ title: TITLE, body: canRunAutomatically() ? <Settings /> : unavailable });
}

/** It shows the worst state among all flows, since those that are not open run too. */
export function AutomaticRunsButton() {
  const states = useScheduled().map(stateOf);
  const folders = useFolders();
  if (!folders.isOffered) return null;
  const isWaiting = states.length > 0 && folders.links.some((link) => problemWith(link, folders));
  const state = states.find((each) => each === "Failed") ?? (isWaiting ? "Waiting" : states.toSorted().at(-1));
  const level = state === "On" ? "done" : state === "Failed" ? "error" : "warning";
  return (
    <button
      type="button"
      className="quiet automatic-state"
      aria-label={state ? `${TITLE}: ${state}` : TITLE}
      title={TITLE}
      onClick={showAutomaticRuns}
    >
      <CalendarSync size={15} />
      {state && (
        <span className="chip" data-level={level}>
          {state}
        </span>
      )}
    </button>
  );
}
