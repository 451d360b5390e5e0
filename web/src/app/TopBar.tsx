import { Braces, LoaderCircle, Play, Redo2, Square, Undo2 } from "lucide-react";
import { type MouseEvent, useEffect, useState } from "react";
import { ICON } from "../base/appFiles";
import { engine, useEngineStatus } from "../engine/engine";
import { useAwaitedFile } from "../flow/folderInputs";
import { useLimits } from "../flow/limits";
import { runAndDownload, stop, useRun } from "../flow/run";
import { goTo, useOfferedScreens, useScreen } from "../flow/screen";
import { redo, undo, useFlow } from "../flow/store";
import { HelpButton } from "../help/entries";
import { database } from "../storage/database";
import { IconButton } from "../ui/IconButton";
import { Tabs } from "../ui/Tabs";
import { AutomaticRunsButton } from "./AutomaticRuns";
import { FlowMenu } from "./FlowMenu";
import { HostedFlowMenu } from "./FlowTitle";
import { showParameters } from "./Parameters";
import { SaveState } from "./SaveState";

const DOUBLE_CLICK_MS = 500;

/** True once `active` has been true for a short time, so that the indicator does not flicker for quick calls. */
function useDelayedFlag(active: boolean): boolean {
  const [lasting, setLasting] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLasting(active), active ? 300 : 0);
    return () => clearTimeout(timer);
  }, [active]);
  return lasting && active;
}

/** A quick run ends between the clicks of a double click, and a second run would append its rows again. */
function RunButton({ disabled }: { disabled: boolean }) {
  const [wasJustClicked, setJustClicked] = useState(false);
  function onClick({ detail: clicks }: MouseEvent) {
    if (clicks > 1) return;
    setJustClicked(true);
    setTimeout(setJustClicked, DOUBLE_CLICK_MS, false);
    runAndDownload();
  }
  return (
    <button
      type="button"
      className="primary"
      disabled={disabled || wasJustClicked}
      title="Save the flow's files and tables"
      onClick={onClick}
      onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
    >
      <Play size={13} /> Run
    </button>
  );
}

export function TopBar() {
  const { flow, past, future } = useFlow();
  const { phase, text, fraction } = useEngineStatus();
  const screen = useScreen((state) => state.screen);
  const running = useRun((run) => run.running);
  const awaited = useAwaitedFile(({ path }) => path);
  const isSlow = useDelayedFlag(phase === "busy");
  const { readonly, hostKeepsFlow } = useLimits();
  const screens = useOfferedScreens();
  const canStop = running || isSlow || awaited !== undefined;

  return (
    <header className="top-bar">
      <div className="top-title">
        <img src={ICON} alt="" width={22} height={22} />
        <h1 className="if-roomy">Lite Flows</h1>
        {readonly || hostKeepsFlow ? <HostedFlowMenu /> : <FlowMenu />}
        {readonly && <span className="chip">Read-only</span>}
        {/* Whether the host has saved its flow is not for the frame to say. */}
        {(!(readonly || hostKeepsFlow) || !database()) && <SaveState />}
      </div>
      <nav aria-label="Screens">
        <Tabs label="Screen" names={screens} current={screen} onChange={goTo} />
      </nav>
      <div className="activity" role="status" data-failed={phase === "failed"}>
        {phase === "failed" ? (
          <div>
            <span title={text}>{text}</span>
            <button type="button" onClick={() => engine.start()}>
              Try again
            </button>
          </div>
        ) : (
          (phase === "loading" || isSlow || awaited) && (
            <div>
              <LoaderCircle size={14} className="spin" />
              <span>{awaited ? `Waiting for ${awaited} to be finished` : text}</span>
              {fraction !== null && <progress aria-label="Progress" value={fraction} />}
            </div>
          )
        )}
      </div>
      <div className="top-edits">
        <IconButton icon={Undo2} label="Undo" disabled={readonly || past.length === 0} onClick={undo} />
        <IconButton icon={Redo2} label="Redo" disabled={readonly || future.length === 0} onClick={redo} />
      </div>
      <div className="top-tools">
        <button type="button" className="quiet" aria-label="Parameters" title="Parameters" onClick={showParameters}>
          <Braces size={14} /> <span className="if-roomy">Parameters</span>{" "}
          {Boolean(flow.parameters?.length) && (
            <span className="parameter-count" data-count={flow.parameters?.length} />
          )}
        </button>
        <AutomaticRunsButton />
        <HelpButton />
      </div>
      <div className="top-run">
        <button type="button" title="Stop" disabled={!canStop} onClick={stop}>
          <Square size={12} /> <span>Stop</span>
        </button>
        <RunButton disabled={readonly || running || flow.nodes.length === 0} />
      </div>
    </header>
  );
}
