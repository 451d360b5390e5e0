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
import { askToImport } from "./importing";
import { QueryEditor } from "./QueryEditor";

/** The query that was run. It outlasts a look at a table. */
const useAsked = create(() => "");
const typed = (): string => draftOf(EDITOR) ?? "";
const runQuery = (): void => useAsked.setState(typed(), true);

export function SqlScreen() {
  const [draft = "", asked] = [useDraft(EDITOR), useAsked()];
  const tables = useInspection((state) => state.tables);
  // Until the engine has listed the tables, only an empty store proves that there are none.
  const isLoading = useEngineStatus((status) => status.phase === "loading");
  const hasStored = useWorkspace((state) => state.store.size > 0);
  const [readonly, mayAddSql] = [useReadonly(), useMayAdd("sql")];
  const define = async (table: string) => showTable(await act<string>({ table, branch: "main" }, "define", [typed()]));
  const text = "It keeps the query, not its rows, so it always shows the tables as they are now.";
  return (
    <main className="screen full">
      <header>
        <h2>SQL editor</h2>
        <span className="spacer" />
        <button
          type="button"
          disabled={!mayAddSql}
          onClick={() => [select(), createNode("sql", { settings: { query: typed() } }), goTo("Flow")]}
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
      {asked.trim() ? (
        <TableView key={asked} source={sourceOf("query", "sql", { query: asked })} />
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
