/** The query or steps that define a virtual table. They can be edited even when the table cannot be read. */
import { Pencil, Workflow } from "lucide-react";
import { useState } from "react";
import { failureOf } from "../base/errors";
import { specOf } from "../flow/document";
import { stepLabel } from "../flow/labels";
import { useLimits, useReadonly } from "../flow/limits";
import { startFlow } from "../flow/manageFlows";
import type { FlowDocument, TableDetails } from "../generated/types";
import { Message } from "../ui/Message";
import { showBriefly, showError } from "../ui/toasts";
import { act, type TableRef } from "./actions";
import { draftOf, setDraft, useDraft } from "./drafts";
import { QueryEditor } from "./QueryEditor";

function Query({ tableRef, query }: { tableRef: TableRef; query: string }) {
  const [draft, readonly] = [useDraft(tableRef.table), useReadonly()];
  const [saveError, setSaveError] = useState("");
  function close() {
    setDraft(tableRef.table, null);
    setSaveError("");
  }
  const save = () =>
    act(tableRef, "redefine", [draftOf(tableRef.table)]).then(
      () => [close(), showBriefly("The query is saved.")],
      (error) => setSaveError(`Not saved. ${failureOf(error).message}`),
    );
  if (draft === undefined || readonly) {
    return (
      <>
        <pre>{query}</pre>
        <button type="button" disabled={readonly} onClick={() => setDraft(tableRef.table, query)}>
          <Pencil size={14} /> Edit the query
        </button>
      </>
    );
  }
  return (
    <>
      <QueryEditor value={draft} onChange={(text) => setDraft(tableRef.table, text)} onSubmit={save} />
      {saveError && <Message level="error" text={saveError} />}
      <div className="choices">
        <button type="button" className="primary" onClick={save}>
          Save
        </button>
        <button type="button" onClick={close}>
          Discard the edit
        </button>
      </div>
    </>
  );
}

/** `flow` ends with the step that saves it as the table. */
function Steps({ flow }: { flow: FlowDocument }) {
  // If the host stores the flow, opening these steps would replace it.
  const mayOpen = useLimits(({ readonly, hostKeepsFlow }) => !readonly && !hostKeepsFlow);
  return (
    <>
      <ol className="definition-steps" aria-label="Steps">
        {flow.nodes.slice(0, -1).map(({ id, type, settings = {} }) => (
          <li key={id}>
            <strong>{stepLabel(flow, id)}</strong>
            {specOf(type)
              ?.fields.filter(({ key, editor }) => key in settings && editor !== "learned" && editor !== "sheet")
              .map(({ key, label }) => (
                <small key={key}>
                  {label}: {typeof settings[key] === "string" ? settings[key] : JSON.stringify(settings[key])}
                </small>
              ))}
          </li>
        ))}
      </ol>
      <button type="button" disabled={!mayOpen} onClick={() => startFlow(flow).catch(showError)}>
        <Workflow size={14} /> Edit the steps
      </button>
      <p className="help">They open as a new flow. Run it to save them under this table's name.</p>
    </>
  );
}

export function Definition({ tableRef, details }: { tableRef: TableRef; details: TableDetails }) {
  const flow = details.flow as FlowDocument | null;
  return (
    <div className="definition">
      <p className="help">
        This table keeps no rows. They are computed whenever it is read, by {flow ? "these steps" : "this query"}.
      </p>
      {flow && <Steps flow={flow} />}
      {typeof details.query === "string" && <Query tableRef={tableRef} query={details.query} />}
    </div>
  );
}
