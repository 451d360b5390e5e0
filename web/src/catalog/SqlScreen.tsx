import { Database, Play, SquareTerminal, Upload, View, Workflow } from "lucide-react";
import { create } from "zustand";
import { useEngineStatus } from "../engine/engine";
import { useInspection } from "../flow/inspection";
import { useMayAdd, useReadonly } from "../flow/limits";
import { goTo, showTable } from "../flow/screen";
import { createNode, select } from "../flow/store";
import { TableView } from "../grid/TableView";
import { useWorkspace } from "../storage/workspace";
import { ask } from "../ui/Dialog";
import { Empty } from "../ui/Empty";
import { act, sourceOf } from "./actions";
import { draftOf, EDITOR, setDraft, useDraft } from "./drafts";
import { askToImport } from "./importTable";
import { QueryEditor } from "./QueryEditor";

/** The last query that was run. It is kept outside the component so that it survives a visit to a table. */
const useSubmittedQuery = create(() => "");
const currentDraft = (): string => draftOf(EDITOR) ?? "";
const runQuery = (): void => useSubmittedQuery.setState(currentDraft(), true);

export function SqlScreen() {
  const [draft = "", submittedQuery] = [useDraft(EDITOR), useSubmittedQuery()];
  const tables = useInspection((state) => state.tables);
  // Until the engine has listed the tables, we know that there are none only if the store is empty.
  const isLoading = useEngineStatus((status) => status.phase === "loading");
  const hasStored = useWorkspace((state) => state.store.size > 0);
  const [readonly, mayAddSql] = [useReadonly(), useMayAdd("sql")];
  const define = async (table: string) =>
    showTable(await act<string>({ table, branch: "main" }, "define", [currentDraft()]));
  const text = "It keeps the query, not its rows, so it always shows the tables as they are now.";
  return (
    <main className="screen full">
      <header>
        <h2>SQL editor</h2>
        <span className="spacer" />
        <button
          type="button"
          disabled={!mayAddSql}
          onClick={() => [select(), createNode("sql", { settings: { query: currentDraft() } }), goTo("Flow")]}
        >
          <Workflow size={14} /> Add to the flow
        </button>
        <button
          type="button"
          disabled={readonly}
          onClick={() =>
            ask({ title: "Save as a virtual table", text, field: { label: "Table name" }, button: "Save", act: define })
          }
        >
          <View size={14} /> Save as a virtual table
        </button>
        <button type="button" className="primary" onClick={runQuery}>
          <Play size={13} /> Run query
        </button>
      </header>
      <div className="padded">
        <QueryEditor value={draft} onChange={(text) => setDraft(EDITOR, text)} onSubmit={runQuery} />
      </div>
      {submittedQuery.trim() ? (
        <TableView key={submittedQuery} source={sourceOf("query", "sql", { query: submittedQuery })} />
      ) : tables.length > 0 || (isLoading && hasStored) ? (
        <Empty icon={SquareTerminal} title="Query any table of the catalog">
          <p>Ctrl+Enter runs the query. It only reads, so no table can change.</p>
        </Empty>
      ) : (
        <Empty icon={Database} title="The catalog is empty">
          <p>Tables stay in this browser with every version. End a flow with Write to Catalog, or import a file.</p>
          <button type="button" disabled={readonly} onClick={askToImport}>
            <Upload size={14} /> Import a file
          </button>
        </Empty>
      )}
    </main>
  );
}
