import { Copy, Download, Ellipsis, GitBranch, Pencil, TextQuote, Trash2, Workflow } from "lucide-react";
import { useState } from "react";
import { useAnswer } from "../engine/useAnswer";
import { escapeParameters } from "../flow/document";
import { useMayAdd, useReadonly } from "../flow/limits";
import { goTo, showTable } from "../flow/screen";
import { createNode } from "../flow/store";
import type { TableDetails, TableSummary } from "../generated/types";
import { TableView } from "../grid/TableView";
import { FailureMessage } from "../notices/Notices";
import { useWorkspace } from "../storage/workspace";
import { ColumnType } from "../ui/ColumnType";
import { ask } from "../ui/Dialog";
import { Menu, type MenuItem } from "../ui/Menu";
import { Tabs } from "../ui/Tabs";
import { bytes, pluralize } from "../ui/words";
import { act, sourceAt, type TableRef } from "./actions";
import { Definition } from "./Definition";
import { askToDelete, askToRename } from "./dependants";
import { History } from "./History";
import { Maintenance } from "./Maintenance";

const PAGE_OF_VERSIONS = 100;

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
                <ColumnType type={type} isExact />{" "}
                {details.partitions.includes(name) && <span className="chip">partition</span>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function actions(
  summary: TableSummary,
  tableRef: TableRef,
  details: TableDetails | undefined,
  readonly: boolean,
): Array<MenuItem | "line"> {
  const { name, path, description, is_virtual } = summary;
  const clone = async (answer: string) => showTable(await act<string>(tableRef, "clone", [answer]));
  const exporting = {
    label: "Export with its history (Delta zip)",
    icon: Download,
    act: () => act(tableRef, "export", [`${path[2]}.zip`]),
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
          act: clone,
        }),
    },
    exporting,
  ];
  return [
    {
      label: "Rename…",
      icon: Pencil,
      act: () => askToRename(summary, tableRef),
    },
    {
      label: "Describe…",
      icon: TextQuote,
      act: () =>
        ask({
          title: `Describe ${name}`,
          field: { label: "Description", value: description, optional: true },
          button: "Save",
          act: (text) => act(tableRef, "describe", [text]),
        }),
    },
    ...(is_virtual ? [] : stored),
    "line",
    {
      label: "Delete table…",
      icon: Trash2,
      act: () => askToDelete(summary, tableRef, details),
    },
  ];
}

export function TableScreen({ summary }: { summary: TableSummary }) {
  const [branch, setBranch] = useState("main");
  const [tab, setTab] = useState("Rows");
  const [readonly, mayRead] = [useReadonly(), useMayAdd("read_catalog")];
  const tableRef = { table: summary.path.join("."), branch };
  const revision = useWorkspace((state) => [state.revision, state.trusted.size].join());
  const [versions, setVersions] = useState(PAGE_OF_VERSIONS);
  const answer = useAnswer("table", [revision, tableRef, versions], () => ({ ...tableRef, versions }));
  const [details, failure] = [answer.value, answer.failure ?? answer.value?.failure];
  const settings = { table: escapeParameters(summary.name), ...(branch === "main" ? {} : { branch }) };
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
                `${pluralize(details.rows, "row")} · ${bytes(details.bytes)} in ${pluralize(details.files, "file")} · version ${details.version}`,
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
        <Menu items={actions(summary, tableRef, details, readonly)}>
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
          names={["Rows", "Columns", ...(summary.is_virtual ? ["Definition"] : ["History", "Maintenance"])]}
          current={tab}
          onChange={setTab}
        />
      </div>
      {tab === "Rows" && <TableView key={branch} source={sourceAt(tableRef, "read_catalog")} />}
      {failure && tab !== "Rows" && (
        <div className={details ? "padded" : "no-rows"}>
          <FailureMessage failure={failure} />
        </div>
      )}
      {details && !failure && tab === "Columns" && <Columns details={details} />}
      {details && tab === "Definition" && <Definition tableRef={tableRef} details={details} />}
      {details && tab === "History" && (
        <History
          key={branch}
          tableRef={tableRef}
          details={details}
          onBranch={setBranch}
          onOlder={() => setVersions(versions + PAGE_OF_VERSIONS)}
        />
      )}
      {details && tab === "Maintenance" && (
        <Maintenance key={branch} tableRef={tableRef} details={details} onBranch={setBranch} />
      )}
    </main>
  );
}
