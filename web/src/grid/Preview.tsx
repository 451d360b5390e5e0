/** The table at the selected node. */
import { useState } from "react";
import { portLabel } from "../canvas/NodeCard";
import { MAIN, outputNames, portsOf } from "../flow/document";
import { useIncoming, useInspection } from "../flow/inspection";
import type { FlowNode } from "../generated/types";
import { lazyPart } from "../ui/lazyPart";
import { Tabs } from "../ui/Tabs";
import { TableView } from "./TableView";

const ChartsOf = lazyPart(async () => (await import("../charts/Charts")).ChartsOf);

function Outputs({ node }: { node: FlowNode }) {
  const [chosen, setOutput] = useState(MAIN);
  const outputs = outputNames(
    node,
    useInspection((state) => state.nodes.get(node.id)),
  );
  const output = outputs.includes(chosen) ? chosen : MAIN;
  return (
    <TableView
      key={output}
      source={{ node: node.id, output }}
      given={useIncoming(node)[0]}
      charts={node.type === "explore" && <ChartsOf node={node} />}
    >
      {outputs.length > 1 && (
        <Tabs
          label="Output"
          names={outputs}
          current={output}
          onChange={setOutput}
          title={(name) => (name === MAIN ? "result" : portLabel(name))}
        />
      )}
    </TableView>
  );
}

/** While a step is incomplete or has an error, the preview shows its input instead. */
function NodePreview({ node }: { node: FlowNode }) {
  const failure = useInspection((state) => state.nodes.get(node.id)?.failure);
  const [port] = portsOf(node);
  if (!port || failure?.node !== node.id) return <Outputs node={node} />;
  return (
    <TableView source={port} label="Input">
      <strong className="before-step">Before this step</strong>
    </TableView>
  );
}

export function Preview({ node }: { node: FlowNode | undefined }) {
  if (!node) return <p className="no-rows help">Select a step to see its table.</p>;
  return <NodePreview key={node.id} node={node} />;
}
