import { Copy, Download, Ellipsis, GitBranch, Pencil, SquareTerminal, TextQuote, Trash2, Workflow } from "lucide-react";
import { useState } from "react";
import { useAnswer } from "../engine/useAnswer";
import { literally } from "../flow/document";
import { useMayAdd, useReadonly } from "../flow/limits";
import { goTo, showTable } from "../flow/screen";
import { createNode } from "../flow/store";
import type { TableDetails, TableSummary } from "../generated/types";
import { TableView } from "../grid/TableView";
import { FailureMessage } from "../notices/Notices";
import { useWorkspace } from "../storage/workspace";
import { ask } from "../ui/Dialog";
import { Menu, type MenuItem } from "../ui/Menu";
import { Tabs } from "../ui/Tabs";
import { bytes, counted } from "../ui/words";
import { act, type Place, sourceAt } from "./actions";
import { History } from "./History";
import { openQuery } from "./SqlScreen";
import { Upkeep } from "./Upkeep";

function Columns({ details }: { details: TableDetails }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="padded scrolling" tabIndex={0}>
      <table className="listing narrow">
        <thead>
          <tr>
            <th>Column</th>
            <th>Type</th>
          </tr>
        </thead>
        <tbody>
          {details.columns.map(({ name, type }) => (
            <tr key={name}>
              <td>{name}</td>
              <td>
                {type} {details.partitions.includes(name) && <span className="chip">partition</span>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Definition({ query }: { query: string | null | undefined }) {
  return (
    <div className="definition">
      <p className="help">
        This table keeps no rows. They are worked out whenever it is read, by
        {query ? " this query." : " the steps of the flow that wrote it. Run that flow again to change them."}
      </p>
      {query && <pre>{query}</pre>}
      {query && (
        <button type="button" onClick={() => openQuery(query)}>
          <SquareTerminal size={14} /> Open in the SQL editor
        </button>
      )}
    </div>
  );
}

function actions(
  { name, path, description, is_virtual }: TableSummary,
  place: Place,
  details: TableDetails | undefined,
  readonly: boolean,
): Array<MenuItem | "line"> {
  const opening = (action: "rename" | "clone") => async (answer: string) =>
    showTable(await act<string>(place, action, [answer]));
  const contents = details && `Its ${counted(details.rows, "row")}, its ${counted(details.version + 1, "version")}`;
  const loss = is_virtual
    ? "Its definition will be lost for good. The tables that it reads stay."
    : `${contents ?? "Its rows, its history"} and its tags, branches and cursors will be lost for good. Export it first to keep a copy.`;
  const exporting = {
    label: "Export with its history (Delta zip)",
    icon: Download,
    act: () => act(place, "export", [`${path[2]}.zip`]),
  };
  if (readonly) return [exporting];
  const stored: MenuItem[] = [
    {
      label: "Clone…",
      icon: Copy,
      act: () =>
        ask({
          title: `Clone ${name}`,
          text: "The clone shares the files, so it is no backup.",
          field: { label: "Name" },
          button: "Clone",
          act: opening("clone"),
        }),
    },
    exporting,
  ];
  return [
    {
      label: "Rename…",
      icon: Pencil,
      act: () =>
        ask({
          title: `Rename ${name}`,
          text: "Flows and virtual tables that use the old name must be changed too.",
          field: { label: "Name", value: path[2] },
          button: "Rename",
          act: opening("rename"),
        }),
    },
    {
      label: "Describe…",
      icon: TextQuote,
      act: () =>
        ask({
          title: `Describe ${name}`,
          field: { label: "Description", value: description, optional: true },
          button: "Save",
          act: (text) => act(place, "describe", [text]),
        }),
    },
    ...(is_virtual ? [] : stored),
    "line",
    {
      label: "Delete table…",
      icon: Trash2,
      act: () =>
        ask({
          title: `Delete ${name}?`,
          text: loss,
          button: "Delete table",
          destroys: true,
          act: () => act(place, "drop"),
        }),
    },
  ];
}

export function TableScreen({ summary }: { summary: TableSummary }) {
  const [branch, setBranch] = useState("main");
  const [tab, setTab] = useState("Rows");
  const [readonly, mayRead] = [useReadonly(), useMayAdd("read_catalog")];
  const place = { table: summary.path.join("."), branch };
  const revision = useWorkspace((state) => [state.revision, state.trusted.size].join());
  const { value: details, failure } = useAnswer("table", [revision, place], () => place);
  const settings = { table: literally(summary.name), ...(branch === "main" ? {} : { branch }) };
  return (
    <main className="screen full">
      <header>
        <div className="two-lines spacer">
          <h2>
            {summary.path[2]} {summary.is_virtual && <span className="chip">virtual</span>}
          </h2>
          <small>
            {[
              details &&
                !summary.is_virtual &&
                `${counted(details.rows, "row")} · ${bytes(details.bytes)} in ${counted(details.files, "file")} · version ${details.version}`,
              summary.description,
            ]
              .filter(Boolean)
              .join(" · ")}
          </small>
        </div>
        {details && details.branches.length > 1 && (
          <label className="check">
            <GitBranch size={14} />
            <select aria-label="Branch" value={branch} onChange={({ target }) => setBranch(target.value)}>
              {details.branches.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
        )}
        <button
          type="button"
          disabled={!mayRead}
          onClick={() => [createNode("read_catalog", { settings }), goTo("Flow")]}
        >
          <Workflow size={14} /> Read in the flow
        </button>
        <Menu items={actions(summary, place, details, readonly)}>
          <button
            type="button"
            className="icon-button"
            aria-label="Table menu"
            disabled={readonly && summary.is_virtual}
          >
            <Ellipsis size={16} />
          </button>
        </Menu>
      </header>
      <div className="padded ruled">
        <Tabs
          label="Part"
          names={["Rows", "Columns", ...(summary.is_virtual ? ["Definition"] : ["History", "Upkeep"])]}
          current={tab}
          onChange={setTab}
        />
      </div>
      {tab === "Rows" && <TableView key={branch} source={sourceAt(place, "read_catalog")} />}
      {failure && tab !== "Rows" && (
        <div className="no-rows">
          <FailureMessage failure={failure} />
        </div>
      )}
      {details && tab === "Columns" && <Columns details={details} />}
      {details && tab === "Definition" && <Definition query={details.query} />}
      {details && tab === "History" && <History key={branch} place={place} details={details} onBranch={setBranch} />}
      {details && tab === "Upkeep" && <Upkeep key={branch} place={place} details={details} onBranch={setBranch} />}
    </main>
  );
}
