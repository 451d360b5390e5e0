import { Database, Play, SquareTerminal, Upload, View, Workflow } from "lucide-react";
import { create } from "zustand";
import { Editor } from "../drawers/CodeControl";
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
import { askToImport } from "./importing";

/** It outlasts a look at a table. */
const useQuery = create(() => ({ typed: "", asked: "" }));

export function openQuery(query: string): void {
  useQuery.setState({ typed: query, asked: query });
  showTable(null);
}

export function SqlScreen() {
  const { typed, asked } = useQuery();
  const tables = useInspection((state) => state.tables);
  // Until the engine has listed the tables, only an empty store proves that there are none.
  const isLoading = useEngineStatus((status) => status.phase === "loading");
  const hasStored = useWorkspace((state) => state.store.size > 0);
  const [readonly, mayAddSql] = [useReadonly(), useMayAdd("sql")];
  const knows = {
    columns: [],
    parameters: [],
    tables: Object.fromEntries(tables.map(({ name, columns }) => [name, columns])),
  };
  const define = async (table: string) =>
    showTable(await act<string>({ table, branch: "main" }, "define", [useQuery.getState().typed]));
  const text = "It keeps the query, not its rows, so it always shows the tables as they are now.";
  return (
    <main className="screen full">
      <header>
        <h2>SQL editor</h2>
        <span className="spacer" />
        <button
          type="button"
          disabled={!mayAddSql}
          onClick={() => [
            select(),
            createNode("sql", { settings: { query: useQuery.getState().typed } }),
            goTo("Flow"),
          ]}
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
        <button type="button" className="primary" onClick={() => openQuery(useQuery.getState().typed)}>
          <Play size={13} /> Run query
        </button>
      </header>
      <div className="padded">
        <Editor
          language="sql"
          label="Query"
          value={typed}
          hint="select * from my_table"
          knows={knows}
          onChange={(text) => useQuery.setState({ typed: text })}
          onSubmit={openQuery}
        />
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
