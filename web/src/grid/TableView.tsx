/** A result, with the means to look into it and to take it away. */
import { Copy, Download, FileCode, LoaderCircle } from "lucide-react";
import { type ReactNode, useState } from "react";
import { failureOf } from "../base/errors";
import { engine } from "../engine/engine";
import { addNode, nextId, specOf } from "../flow/document";
import { showSql } from "../flow/flowFile";
import { callAndCommit } from "../flow/run";
import { select, useFlow } from "../flow/store";
import type { ColumnInfo, Failure, View } from "../generated/types";
import { FailureMessage } from "../notices/Notices";
import { copyText } from "../ui/clipboard";
import { Menu } from "../ui/Menu";
import { Tabs } from "../ui/Tabs";
import { showBriefly, showError, showMessage } from "../ui/toasts";
import { download } from "../ui/transfer";
import { counted } from "../ui/words";
import { Grid } from "./Grid";
import { Heading } from "./Heading";
import { Profiles } from "./Profiles";
import { areaOf, everything, type Marked } from "./selection";
import { type Result, requestFor, type Source, textAt, usePreview } from "./usePreview";

const FORMATS = { csv: "CSV", xlsx: "Excel", parquet: "Parquet" };

/** Runs a Write data node that is not in the flow. */
async function downloadAs(extension: string, source: Source): Promise<void> {
  const { flow, node, output } = requestFor(source);
  const [id, path] = [nextId(flow), `${flow.name?.replaceAll(/[/$]/g, "-") || "result"}.${extension}`];
  const writer = { id, type: "write", settings: { path }, inputs: [{ node, output }] };
  try {
    const { value, callOutputs } = await callAndCommit("run", { flow: addNode(flow, writer), targets: [id] });
    for (const [name, blob] of callOutputs.downloads) download(name, blob);
    for (const notice of value.notices) if (notice.node === id) showMessage(notice.text);
  } catch (error) {
    if (failureOf(error).code !== "stopped") showError(error);
  }
}

async function copy(source: Source, view: View, marked: Marked, with_names: boolean): Promise<void> {
  const area = areaOf(marked);
  const copying = engine.call("copy", { ...requestFor(source), view, area, with_names });
  await copyText(copying.then(({ value }) => value.text));
  showBriefly(`Copied ${counted(area.limit * area.width, "cell")}.`);
  for (const notice of (await copying).value.notices) showMessage(notice.text);
}

function NoRows({ failure, source, retry }: { failure: Failure; source: Source; retry(): void }) {
  const culprit = useFlow(({ flow }) => (source.flow ? undefined : flow.nodes.find(({ id }) => id === failure.node)));
  return (
    <div className="no-rows">
      <FailureMessage failure={source.flow ? { ...failure, node: null } : failure} />
      {failure.node === null && (
        <button type="button" onClick={retry}>
          Preview again
        </button>
      )}
      {culprit && culprit.id !== source.node && (
        <button type="button" onClick={() => select(culprit.id)}>
          Go to {specOf(culprit.type)?.title ?? "that step"}
        </button>
      )}
    </div>
  );
}

/** All of the marked cell, which the grid may have had to cut. */
function MarkedValue({ result, marked: { corner } }: { result: Result; marked: Marked }) {
  const [text, column] = [textAt(result, corner), result.columns[corner.column]];
  return (
    <div className="marked-value" role="status">
      <span>
        {column?.name}, row {(corner.row + 1).toLocaleString("en")}
      </span>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long value scrolls */}
      <p tabIndex={0}>{text === null ? <i>null</i> : text === "" ? <i>empty text</i> : text}</p>
    </div>
  );
}

interface Props {
  source: Source;
  label?: string;
  /** The columns that the step was given. The first that it adds is brought into view. */
  given?: ColumnInfo[];
  children?: ReactNode;
  charts?: ReactNode;
}

function sizeOf({ height, columns, basis }: Result, view: View): string {
  const size = `${counted(height, view.search ? "matching row" : "row")}, ${counted(columns.length, "column")}`;
  if (basis === "whole") return size;
  return basis === "sample" ? `${size}, from a sample` : `Provisional: the first ${size}`;
}

export function TableView({ source, label = "Preview", given = [], children: title, charts }: Props) {
  const looks = [...(charts ? ["Charts"] : []), "Table", "Profile"];
  const [look, setLook] = useState(looks[0] as string);
  const [view, setView] = useState<View>({});
  const [chosen, setMarked] = useState<Marked | null>(null);
  const { result, failure, isCurrent, showCells, retry, readAll } = usePreview(source, view);
  const fits = ({ row, column }: Marked["corner"]) => result && row < result.height && column < result.columns.length;
  const marked = chosen && fits(chosen.anchor) && fits(chosen.corner) ? chosen : null;
  const changeView = (part: View) => [setView({ ...view, ...part }), setMarked(null)];
  const { flow, node, output } = requestFor(source);

  return (
    <section className="table-view" aria-label={label} aria-busy={!isCurrent}>
      <header>
        {title}
        <Tabs label="View" names={looks} current={look} onChange={setLook} />
        <output>{result && sizeOf(result, view)}</output>
        {result?.basis === "huge" && (
          <button
            type="button"
            title="The file is too large to keep in memory, so each look reads it again"
            onClick={readAll}
          >
            Read all rows
          </button>
        )}
        {(!isCurrent || result?.basis === "provisional") && (
          <LoaderCircle size={14} className="spin" role="img" aria-label="Loading" />
        )}
        <span className="spacer" />
        {look === "Table" && (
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
            ...Object.entries(FORMATS).map(([extension, label]) => ({
              label: `Download ${label}`,
              icon: Download,
              act: () => downloadAs(extension, source),
            })),
            "line",
            ...(result?.basis === "whole"
              ? [
                  {
                    label: view.search ? "Copy the matching rows" : "Copy all rows",
                    icon: Copy,
                    act: () => copy(source, view, everything(result), true),
                  },
                ]
              : []),
            { label: "Show as SQL…", icon: FileCode, act: () => showSql(flow, node, output) },
          ]}
        >
          <button
            type="button"
            className="quiet"
            disabled={!result}
            title="All of the table, whatever is searched or sorted here"
          >
            <Download size={14} /> <span className="if-roomy">Export</span>
          </button>
        </Menu>
      </header>
      {failure && <NoRows failure={failure} source={source} retry={retry} />}
      {result && look === "Charts" && charts}
      {result && look === "Profile" && <Profiles source={source} columns={result.columns} />}
      {result && look === "Table" && (
        <Grid
          result={result}
          marked={marked}
          leading={result.columns.findIndex(({ name }) => !given.some((column) => column.name === name))}
          showCells={showCells}
          onMark={setMarked}
          onCopy={() =>
            marked &&
            copy(
              source,
              view,
              marked,
              marked.anchor.row === result.height - 1 && marked.corner.row === 0 && result.height > 1,
            ).catch(showError)
          }
          heading={(column, index) => {
            const value = marked?.corner.column === index ? textAt(result, marked.corner) : undefined;
            return (
              <Heading
                source={source}
                column={column}
                columns={result.columns}
                value={value}
                view={view}
                onSort={changeView}
              />
            );
          }}
        />
      )}
      {result && look === "Table" && marked && <MarkedValue result={result} marked={marked} />}
    </section>
  );
}
