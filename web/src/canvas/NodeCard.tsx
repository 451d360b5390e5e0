import { Handle, type Node, type NodeProps, Position, useUpdateNodeInternals } from "@xyflow/react";
import { CircleAlert, CircleCheck, Pin, Plus, TriangleAlert } from "lucide-react";
import { memo, useEffect, useRef } from "react";
import { cardHeight, inputNames, MAIN, NODE_SIZE, outputNames, PORT_PX, portsOf, specOf } from "../flow/document";
import { useInspection } from "../flow/inspection";
import { isUnfinished, useProblem } from "../flow/problems";
import { useRenameNotices } from "../flow/renames";
import { useSummary } from "../flow/run";
import type { FlowNode } from "../generated/types";
import { NodeIcon } from "../ui/NodeIcon";
import { duration, pluralize } from "../ui/words";
import { useOrigins } from "./origins";
import { showPicker } from "./Palette";

/** `wired` names the outputs that feed other nodes. */
export type CardNode = Node<{ node: FlowNode; wired: string[] }, "card">;

const spread = (index: number, count: number) => ({
  top: NODE_SIZE.height / 2 + (index - Math.min(count - 1, 2) / 2) * PORT_PX,
});
// The main output is level with the next node's input, and the other outputs are below it.
const belowMain = (index: number) => ({ top: NODE_SIZE.height / 2 + index * PORT_PX });
export const portLabel = (name: string): string => name.replaceAll("_", " ");

export const NodeCard = memo(function NodeCard({ id, data: { node, wired }, isConnectable }: NodeProps<CardNode>) {
  const spec = specOf(node.type);
  const state = useInspection((all) => all.nodes.get(id));
  const summary = useSummary(id);
  const problem = useProblem(id);
  const origin = useOrigins((all) => all.origins.find((each) => each.node === id));
  const toCheck = useRenameNotices(id);
  const own = problem?.node === id ? problem : null;
  const warnings = [...toCheck, ...(state?.notices ?? [])].filter((notice) => notice.level === "warning");
  const [inputs, outputs] = [inputNames(node, state), [...new Set([...outputNames(node, state), ...wired])]];
  const status = own ? (isUnfinished(own) ? "unfinished" : "error") : problem ? "waiting" : "ok";
  const isOptional = (slot: number) => spec?.optional && slot < spec.inputs.length && !portsOf(node)[slot];

  const remeasure = useUpdateNodeInternals();
  const ports = `${inputs} / ${outputs}`;
  const measured = useRef(ports);
  useEffect(() => {
    if (measured.current !== ports) remeasure(id);
    measured.current = ports;
  }, [id, ports, remeasure]);

  const minHeight = cardHeight(Math.max(inputs.length - 1, outputs.length));
  return (
    <div
      className="card"
      style={{ minHeight }}
      data-status={status}
      data-traced={origin !== undefined}
      title={own?.message ?? summary ?? (node.description || state?.caption)}
    >
      {inputs.map((name, slot) => (
        <Handle
          key={name}
          id={`${slot}`}
          type="target"
          isConnectable={isConnectable}
          position={Position.Left}
          style={spread(slot, inputs.length)}
          data-minor={isOptional(slot)}
        >
          {(inputs.length > 1 || spec?.optional) && <span className="port-label">{name}</span>}
        </Handle>
      ))}
      {origin && <span className="card-origin">{origin.change}</span>}
      <NodeIcon spec={spec} />
      <div className="card-text">
        <strong>{spec?.title ?? node.type}</strong>
        <span>{own?.message ?? (node.description || state?.caption)}</span>
        {state?.rows != null && !problem && (
          <small title="The time is that of computing the flow up to here">
            {pluralize(state.rows, "row")} · {duration(state.seconds ?? 0)}{" "}
            {node.cache && <Pin size={10} aria-label="Cached" />}
          </small>
        )}
      </div>
      {status === "error" ? (
        <CircleAlert className="badge" data-level="error" role="img" aria-label="Error" />
      ) : warnings.length > 0 ? (
        <TriangleAlert
          className="badge"
          data-level="warning"
          role="img"
          aria-label={warnings.map(({ text }) => text).join(" ")}
        />
      ) : (
        summary && <CircleCheck className="badge" data-level="done" role="img" aria-label={summary} />
      )}
      {outputs.map((output, index) => (
        <Handle
          key={output}
          id={output}
          type="source"
          isConnectable={isConnectable}
          position={Position.Right}
          style={belowMain(index)}
          data-minor={output !== MAIN && !wired.includes(output)}
        >
          <span className="port-label">
            {isConnectable && (
              <button
                type="button"
                className="add-next nodrag"
                tabIndex={-1}
                aria-label={output === MAIN ? "Add the next step" : `Add a step after ${portLabel(output)}`}
                onMouseDown={(event) => event.stopPropagation()}
                onClick={(event) => [event.stopPropagation(), showPicker({ after: { node: id, output } })]}
              >
                <Plus size={12} />
              </button>
            )}
            {output !== MAIN && portLabel(output)}
          </span>
        </Handle>
      ))}
    </div>
  );
});
