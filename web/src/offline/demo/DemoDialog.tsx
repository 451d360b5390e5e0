import { LoaderCircle } from "lucide-react";
import { type FormEvent, useEffect, useState } from "react";
import { fetchAppFile } from "../../base/appFiles";
import { CONTENTS, type DemoContents, demoId } from "../../base/demo";
import { failureOf } from "../../base/errors";
import { engine } from "../../engine/engine";
import { pinnedCharts } from "../../flow/dashboard";
import { nameOf } from "../../flow/library";
import { useFlow } from "../../flow/store";
import { usageOfAll } from "../../flow/usage";
import type { Usage } from "../../generated/types";
import { useWorkspace } from "../../storage/workspace";
import { closeDialog, showDialog } from "../../ui/Dialog";
import { Message } from "../../ui/Message";
import { FileChoices, TableChoices } from "./Choices";
import { type DemoSelection, flowsNeeded, MAX_MEGABYTES, referencesOf, saveDemo } from "./save";

interface DemoInputs {
  users: Usage[];
  used: Pick<DemoSelection, "files" | "tables">;
  /** The initial selection. Inside a demo it is the data that the demo came with, and otherwise it is empty. */
  initial: DemoSelection;
}

async function loadDemoInputs(): Promise<DemoInputs> {
  const users = await usageOfAll();
  const tables = (await engine.call("tables", {})).value.tables.map(({ path }) => path.join("."));
  const named = (kind: string) => referencesOf(users).filter((reference) => reference.kind === kind);
  const used = {
    files: new Set(
      named("file").flatMap(({ name, access }) =>
        access === "read" && useWorkspace.getState().files.has(name) ? [name] : [],
      ),
    ),
    tables: new Set(named("table").flatMap(({ name }) => (tables.includes(name) ? [name] : []))),
  };
  const own: DemoContents | undefined = demoId ? await (await fetchAppFile(CONTENTS)).json() : undefined;
  const initial = {
    files: new Set(own?.files.map(({ path }) => path)),
    tables: new Set(own && tables.filter((name) => own.tables?.includes(name) ?? true)),
    history: own ? (own.history ?? true) : false,
    opensOnDashboard: useFlow.getState().flow.opens_on === "dashboard",
  };
  return { users, used, initial };
}

function DemoForm({ users, used, initial }: DemoInputs) {
  const [state, setState] = useState({ busy: false, error: "" });
  const [selection, setSelection] = useState(initial);
  const change = (part: Partial<DemoSelection>) => setSelection({ ...selection, ...part });
  const tickUsed = () =>
    change({
      files: new Set([...selection.files, ...used.files]),
      tables: new Set([...selection.tables, ...used.tables]),
    });

  async function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    setState({ busy: true, error: "" });
    try {
      await saveDemo(selection);
      if (form.isConnected) closeDialog();
    } catch (error) {
      setState({ busy: false, error: failureOf(error).message });
    }
  }
  const others = flowsNeeded(users, selection.tables)
    .slice(0, -1)
    .map(({ flow }) => nameOf(flow))
    .join(", ");
  return (
    <form className="stack" onSubmit={submit}>
      <p>
        One HTML file that opens by double-click, with no network. It holds Lite Flows, this flow
        {others && `, the flows that it runs (${others})`} and the data that you tick, up to {MAX_MEGABYTES} MB.
      </p>
      <FileChoices ticked={selection.files} used={used.files} onChange={(files) => change({ files })} />
      <TableChoices ticked={selection.tables} used={used.tables} onChange={(tables) => change({ tables })} />
      {selection.tables.size > 0 && (
        <div>
          <label className="check">
            <input
              type="checkbox"
              checked={selection.history}
              onChange={({ target }) => change({ history: target.checked })}
            />
            Include the tables' history
          </label>
          <p className="help">Earlier versions, branches, tags and closed SCD2 rows. They may hold deleted data.</p>
        </div>
      )}
      {used.files.size + used.tables.size > 0 && (
        <div className="choices">
          <button type="button" onClick={tickUsed}>
            Tick what this flow uses
          </button>
          <span className="help">The flow needs it to run.</span>
        </div>
      )}
      {(initial.opensOnDashboard || pinnedCharts(useFlow.getState().flow).length > 0) && (
        <label className="check">
          <input
            type="checkbox"
            checked={selection.opensOnDashboard}
            onChange={({ target }) => change({ opensOnDashboard: target.checked })}
          />
          Open on the dashboard, as a small app
        </label>
      )}
      {state.error && <Message level="error" text={state.error} />}
      <footer>
        <button type="button" onClick={closeDialog}>
          Cancel
        </button>
        <button type="submit" className="primary" disabled={state.busy}>
          {state.busy && <LoaderCircle size={14} className="spin" />} Save the demo
        </button>
      </footer>
    </form>
  );
}

function DemoDialog() {
  const [{ facts, error }, setState] = useState<{ facts?: DemoInputs; error?: string }>({});
  useEffect(() => {
    loadDemoInputs().then(
      (found) => setState({ facts: found }),
      (failure) => setState({ error: failureOf(failure).message }),
    );
  }, []);
  if (error) return <Message level="error" text={error} />;
  return facts ? <DemoForm {...facts} /> : <p className="help">Finding what this flow uses…</p>;
}

export function askForDemo(): void {
  showDialog({ title: "Save as offline demo", body: <DemoDialog /> });
}
