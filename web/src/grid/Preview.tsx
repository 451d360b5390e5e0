/** The table at the selected node. */
import { Download, LoaderCircle } from "lucide-react";
import { useState } from "react";
import { failureOf } from "../engine/errors";
import { addNode, MAIN, nextId, specOf } from "../flow/document";
import { isUnfinished } from "../flow/problems";
import { runAndCommit } from "../flow/run";
import { select, useFlow } from "../flow/store";
import type { Failure, FlowNode } from "../generated/types";
import { Message } from "../ui/Message";
import { showError, showMessage } from "../ui/toasts";
import { download } from "../ui/transfer";
import { counted } from "../ui/words";
import { Grid } from "./Grid";
import { usePreview } from "./usePreview";

/** Runs a Write data node that is not in the flow. */
async function downloadAs(extension: string, node: FlowNode, output: string): Promise<void> {
  const { flow } = useFlow.getState();
  const [id, path] = [nextId(flow), `${flow.name || "result"}.${extension}`];
  const writer = { id, type: "write", settings: { path }, inputs: [{ node: node.id, output }] };
  try {
    const { value, products } = await runAndCommit({ flow: addNode(flow, writer), targets: [id] });
    for (const [name, blob] of products.downloads) download(name, blob);
    for (const notice of value.notices) if (notice.node === id) showMessage(notice.text);
  } catch (error) {
    if (failureOf(error).code !== "stopped") showError(error);
  }
}

function NoRows({ failure, node, retry }: { failure: Failure; node: string; retry(): void }) {
  const level = isUnfinished(failure) || failure.code === "stopped" ? "info" : "error";
  const culprit = failure.node;
  return (
    <div className="no-rows">
      <Message {...failure} level={level} text={failure.message} />
      {culprit === null ? (
        <button type="button" onClick={retry}>
          Preview again
        </button>
      ) : (
        culprit !== node && (
          <button type="button" onClick={() => select(culprit)}>
            Go to that step
          </button>
        )
      )}
    </div>
  );
}

function Output({ node, output, tabs }: { node: FlowNode; output: string; tabs: React.ReactNode }) {
  const { result, failure, isCurrent, showRows, retry } = usePreview(node.id, output);
  return (
    <section className="preview" aria-label="Preview" aria-busy={!isCurrent}>
      <header>
        <h2>{specOf(node.type)?.title}</h2>
        {tabs}
        <output>{result && `${counted(result.height, "row")}, ${counted(result.columns.length, "column")}`}</output>
        {!isCurrent && <LoaderCircle size={14} className="spin" aria-label="Loading" />}
        <span className="spacer" />
        {Object.entries({ csv: "CSV", xlsx: "Excel", parquet: "Parquet" }).map(([extension, label]) => (
          <button
            type="button"
            key={extension}
            className="quiet"
            aria-label={`Download ${label}`}
            disabled={!result}
            onClick={() => downloadAs(extension, node, output)}
          >
            <Download size={14} /> {label}
          </button>
        ))}
      </header>
      {result && <Grid result={result} showRows={showRows} />}
      {failure && <NoRows failure={failure} node={node.id} retry={retry} />}
    </section>
  );
}

export function Preview({ node }: { node: FlowNode }) {
  const [output, setOutput] = useState(MAIN);
  const outputs = specOf(node.type)?.outputs ?? [];
  const tabs =
    outputs.length > 1 &&
    outputs.map((name) => (
      <button type="button" key={name} className="tab" aria-pressed={name === output} onClick={() => setOutput(name)}>
        {name === MAIN ? "rows" : name}
      </button>
    ));
  return <Output key={output} node={node} output={output} tabs={tabs} />;
}
