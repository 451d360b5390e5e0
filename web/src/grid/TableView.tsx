/** Shows a result, with search, sorting, profiles and export. */
import { Copy, Download, FileCode, LoaderCircle } from "lucide-react";
import { type ReactNode, useState } from "react";
import { showSql } from "../flow/flowFile";
import { stepLabel } from "../flow/labels";
import { type PendingStep, ProposeStep, requestFor, type Source } from "../flow/pendingStep";
import { select, useFlow } from "../flow/store";
import type { ColumnInfo, Failure, View } from "../generated/types";
import { FailureMessage } from "../notices/Notices";
import { LayoutButton } from "../rawsheet/LayoutButton";
import { lazyPart } from "../ui/lazyPart";
import { Menu } from "../ui/Menu";
import { Tabs } from "../ui/Tabs";
import { pluralize } from "../ui/words";
import { useAction } from "./actions/useAction";
import { copyCells } from "./copyCells";
import { downloadItems } from "./downloads";
import { selectAllCells } from "./selection";
import { Table } from "./Table";
import { type Result, usePreview } from "./usePreview";

const Profiles = lazyPart(async () => (await import("./Profiles")).Profiles);

function NoRows({ failure, source, retry }: { failure: Failure; source: Source; retry(): void }) {
  const failedNode = useFlow(({ flow }) =>
    source.flow ? undefined : flow.nodes.find(({ id }) => id === failure.node),
  );
  return (
    <div className="no-rows">
      <FailureMessage failure={source.flow ? { ...failure, node: null } : failure} />
      <LayoutButton node={failedNode?.id} />
      {failure.node === null && (
        <button type="button" onClick={retry}>
          Preview again
        </button>
      )}
      {failedNode && failedNode.id !== source.node && (
        <button type="button" onClick={() => select(failedNode.id)}>
          Go to {stepLabel(useFlow.getState().flow, failedNode.id)}
        </button>
      )}
    </div>
  );
}

interface Props {
  source: Source;
  label?: string;
  /** The step's input columns. The first column that the step adds is scrolled into view. */
  given?: ColumnInfo[];
  children?: ReactNode;
  charts?: ReactNode;
}

function sizeOf({ height, columns, basis }: Result, view: View): string {
  const size = `${pluralize(height, view.search ? "matching row" : "row")}, ${pluralize(columns.length, "column")}`;
  if (basis === "whole") return size;
  return basis === "sample" ? `${size}, from a sample` : `Provisional: the first ${size}`;
}

export function TableView({ source, label = "Preview", given = [], children: title, charts }: Props) {
  const tabs = [...(charts ? ["Charts"] : []), "Table", "Profile"];
  const [tab, setTab] = useState(tabs[0] as string);
  const [view, setView] = useState<View>({});
  const before = usePreview(source, view);
  const action = useAction(source, view, before.result?.height ?? 0);
  const { failure, retry, readAll } = before;
  const result = before.result && (action.preview.result ?? before.result);
  const isCurrent = before.isCurrent && !action.isBusy;
  const changeView = (part: View) => setView({ ...view, ...part });
  function changeTab(name: string) {
    action.close();
    setTab(name);
  }
  function propose(step: PendingStep) {
    setTab("Table");
    action.propose(step);
  }
  const { flow, node, output } = requestFor(source);

  return (
    <section className="table-view" aria-label={label} aria-busy={!isCurrent}>
      <header>
        {title}
        <Tabs label="View" names={tabs} current={tab} onChange={changeTab} />
        <output>{result && sizeOf(result, view)}</output>
        {result?.basis === "huge" && (
          <button
            type="button"
            title="The file is too large to keep in memory, so each preview reads it again"
            onClick={readAll}
          >
            Read all rows
          </button>
        )}
        {(!isCurrent || result?.basis === "provisional") && (
          <LoaderCircle size={14} className="spin" role="img" aria-label="Loading" />
        )}
        <span className="spacer" />
        {tab === "Table" && (
          <input
            type="search"
            aria-label="Search the rows"
            placeholder="Search"
            value={view.search ?? ""}
            onChange={({ target }) => changeView({ search: target.value })}
          />
        )}
        <Menu
          items={[
            ...downloadItems(source, view),
            "line",
            ...(result?.basis === "whole"
              ? [
                  {
                    label: view.search ? "Copy the matching rows" : "Copy all rows",
                    icon: Copy,
                    act: () => copyCells(source, view, selectAllCells(result), true),
                  },
                ]
              : []),
            { label: "Show as SQL…", icon: FileCode, act: () => showSql(flow, node, output) },
          ]}
        >
          <button type="button" className="quiet" disabled={!result || action.step !== null}>
            <Download size={14} /> <span className="if-roomy">Export</span>
          </button>
        </Menu>
      </header>
      {failure && <NoRows failure={failure} source={source} retry={retry} />}
      {result && tab === "Charts" && charts}
      {result && tab === "Profile" && (
        <ProposeStep value={action.mayAdd("filter") ? propose : null}>
          <Profiles source={source} columns={result.columns} />
        </ProposeStep>
      )}
      {before.result && tab === "Table" && (
        <Table
          source={source}
          view={view}
          given={given}
          before={before.result}
          action={action}
          showCells={before.showCells}
          onSort={changeView}
        />
      )}
    </section>
  );
}
