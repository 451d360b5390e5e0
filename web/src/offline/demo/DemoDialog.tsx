import { LoaderCircle } from "lucide-react";
import { type FormEvent, useState } from "react";
import { failureOf } from "../../base/errors";
import { rootOf } from "../../flow/addFiles";
import { useInspection } from "../../flow/inspection";
import { nameOf } from "../../flow/library";
import { useWorkspace } from "../../storage/workspace";
import { closeDialog, showDialog } from "../../ui/Dialog";
import { Message } from "../../ui/Message";
import { bytes } from "../../ui/words";
import { flowsNeeded, MOST_MEGABYTES, saveDemo } from "./save";

interface Choice {
  name: string;
  detail: string;
  isUsed: boolean;
}

function Choices({ field, legend, choices }: { field: string; legend: string; choices: Choice[] }) {
  if (choices.length === 0) return null;
  const sorted = choices.toSorted((a, b) => Number(b.isUsed) - Number(a.isUsed) || a.name.localeCompare(b.name));
  return (
    <fieldset className="demo-choices">
      <legend>{legend}</legend>
      {sorted.map(({ name, detail, isUsed }) => (
        <label key={name}>
          <input type="checkbox" name={field} value={name} aria-label={name} data-used={isUsed} />
          <span>{name}</span>
          {isUsed && <span className="chip">in this flow</span>}
          <small>{detail}</small>
        </label>
      ))}
    </fieldset>
  );
}

function tickUsed(form: HTMLFormElement): void {
  for (const box of form.querySelectorAll<HTMLInputElement>('[data-used="true"]')) box.checked = true;
}

function DemoForm() {
  const [state, setState] = useState({ busy: false, error: "" });
  const held = useWorkspace((workspace) => workspace.files);
  const summaries = useInspection((inspection) => inspection.tables);
  const flows = flowsNeeded().map(({ flow }) => flow);
  const named = (key: string) =>
    flows.flatMap(({ nodes }) => nodes.map(({ settings }) => String(settings?.[key] ?? "")));
  const files = [...Map.groupBy(held, ([path]) => rootOf(path))].map(([name, within]) => ({
    name,
    detail: bytes(within.reduce((sum, [, { size }]) => sum + size, 0)),
    isUsed: named("path").map(rootOf).includes(name),
  }));
  const tables = summaries.map(({ name, path, state }) => ({
    name,
    detail: state,
    isUsed: named("table").some((table) => `.${path.join(".")}`.endsWith(`.${table}`)),
  }));

  async function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    const ticked = (field: string) => new FormData(form).getAll(field) as string[];
    setState({ busy: true, error: "" });
    try {
      await saveDemo(ticked("file"), ticked("table"));
      if (form.isConnected) closeDialog();
    } catch (error) {
      setState({ busy: false, error: failureOf(error).message });
    }
  }
  const others = flows.slice(0, -1).map(nameOf).join(", ");
  return (
    <form className="stack" onSubmit={submit}>
      <p>
        One HTML file that opens by double-click, with no network. It holds Lite Flows, this flow
        {others && `, the flows that it runs (${others})`} and the data that you tick, up to {MOST_MEGABYTES} MB.
      </p>
      <Choices field="file" legend="Files" choices={files} />
      <Choices field="table" legend="Tables, each with its earlier versions" choices={tables} />
      {[...files, ...tables].some(({ isUsed }) => isUsed) && (
        <div className="choices">
          <button type="button" onClick={({ currentTarget }) => tickUsed(currentTarget.form as HTMLFormElement)}>
            Tick what this flow uses
          </button>
          <span className="help">Without it, the flow opens with no data.</span>
        </div>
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

export function askForDemo(): void {
  showDialog({ title: "Save as offline demo", body: <DemoForm /> });
}
