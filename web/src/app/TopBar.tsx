import { FileDown, FilePlus2, FileUp, LoaderCircle, Play, Redo2, Square, Undo2 } from "lucide-react";
import { useEffect, useState } from "react";
import { engine, useEngineStatus } from "../engine/engine";
import { readFiles } from "../flow/addFiles";
import { useSaving } from "../flow/autosave";
import { exportFlow, importFlow } from "../flow/flowFile";
import { runFlow, stop, useRun } from "../flow/run";
import { edit, redo, undo, useFlow } from "../flow/store";
import { database } from "../storage/database";
import { IconButton } from "../ui/IconButton";
import { download, pickArrivals } from "../ui/transfer";

export function runAndDownload(): void {
  if (useRun.getState().running) return;
  runFlow().then(
    ({ products }) => {
      for (const [name, blob] of products.downloads) download(name, blob);
    },
    () => {}, // the run's report shows it
  );
}

/** True once `active` has lasted a moment, so that quick calls do not flicker. */
function useLasting(active: boolean): boolean {
  const [lasting, setLasting] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLasting(active), active ? 300 : 0);
    return () => clearTimeout(timer);
  }, [active]);
  return lasting && active;
}

function SaveState() {
  const { pending, failed } = useSaving();
  const text = !database()
    ? "Nothing is saved: this browser blocks storage"
    : failed
      ? "Not saved"
      : pending
        ? "Saving…"
        : "Saved";
  return (
    <span className="save-state" data-failed={failed || !database()}>
      {text}
    </span>
  );
}

export function TopBar() {
  const { flow, past, future } = useFlow();
  const { phase, text, fraction } = useEngineStatus();
  const running = useRun((run) => run.running);
  const isSlow = useLasting(phase === "busy");
  const canStop = running || isSlow;

  return (
    <header className="top-bar">
      <img src="icon.svg" alt="" width={22} height={22} />
      <h1>Lite Flows</h1>
      <input
        className="flow-name"
        aria-label="Flow name"
        placeholder="Untitled flow"
        value={flow.name ?? ""}
        onChange={({ target }) => edit((before) => ({ ...before, name: target.value }), "name")}
      />
      <SaveState />
      <span className="spacer" />
      <div className="activity" role="status" data-failed={phase === "failed"}>
        {(phase === "loading" || isSlow) && <LoaderCircle size={14} className="spin" />}
        {(phase === "loading" || phase === "failed" || isSlow) && <span>{text}</span>}
        {isSlow && fraction !== null && <progress value={fraction} />}
        {phase === "failed" && (
          <button type="button" onClick={() => engine.start()}>
            Try again
          </button>
        )}
      </div>
      <IconButton icon={Undo2} label="Undo" disabled={past.length === 0} onClick={undo} />
      <IconButton icon={Redo2} label="Redo" disabled={future.length === 0} onClick={redo} />
      <IconButton icon={FileUp} label="Import a flow file" onClick={importFlow} />
      <IconButton icon={FileDown} label="Export the flow file" onClick={exportFlow} />
      <button type="button" onClick={async () => readFiles(await pickArrivals("many"))}>
        <FilePlus2 size={14} /> Add file
      </button>
      <button type="button" disabled={!canStop} onClick={stop}>
        <Square size={12} /> Stop
      </button>
      <button type="button" className="primary" disabled={running || flow.nodes.length === 0} onClick={runAndDownload}>
        <Play size={13} /> Run
      </button>
    </header>
  );
}
