import { Handle, type Node, type NodeProps, Position, useUpdateNodeInternals } from "@xyflow/react";
import { Lock, Pin, Plus } from "lucide-react";
import { memo, useEffect, useRef } from "react";
import { cardHeight, inputNames, MAIN, NODE_SIZE, outputNames, PORT_PX, portsOf, specOf } from "../flow/document";
import { useInspection } from "../flow/inspection";
import { useIsLocked } from "../flow/limits";
import { isUnfinished, useProblem } from "../flow/problems";
import { useSummary } from "../flow/run";
import type { FlowNode } from "../generated/types";
import { NodeIcon } from "../ui/NodeIcon";
import { duration, pluralize } from "../ui/words";
import { Badge } from "./Badge";
import { useOrigins } from "./origins";
import { showPicker } from "./Palette";

/** `wired` names the outputs that feed other nodes. */
export type CardNode = Node<{ node: FlowNode; label: string; wired: string[] }, "card">;

const spread = (index: number, count: number) => ({
  top: NODE_SIZE.height / 2 + (index - Math.min(count - 1, 2) / 2) * PORT_PX,
});
// The main output is level with the next node's input, and the other outputs are below it.
const belowMain = (index: number) => ({ top: NODE_SIZE.height / 2 + index * PORT_PX });
export const portLabel = (name: string): string => name.replaceAll("_", " ");

export const NodeCard = memo(function NodeCard({
  id,
  data: { node, label, wired },
  isConnectable,
}: NodeProps<CardNode>) {
  const spec = specOf(node.type);
  const state = useInspection((all) => all.nodes.get(id));
  const summary = useSummary(id);
  const problem = useProblem(id);
  const origin = useOrigins((all) => all.origins.find((each) => each.node === id));
  const isLocked = useIsLocked(id);
  const own = problem?.node === id ? problem : null;
  const caption = node.description || state?.caption;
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
      title={[label, own?.message ?? summary ?? caption].filter(Boolean).join(": ")}
    >
      {inputs.map((name, slot) => (
        <Handle
          key={name}
          id={`${slot}`}
          type="target"
          isConnectable={isConnectable && !isLocked}
          position={Position.Left}
          style={spread(slot, inputs.length)}
          data-minor={isOptional(slot)}
        >
          {(inputs.length > 1 || spec?.optional) && (
            <span className="port-label">
              <span>{name}</span>
            </span>
          )}
        </Handle>
      ))}
      {origin && <span className="card-origin">{origin.change}</span>}
      <NodeIcon spec={spec} />
      <div className="card-text">
        <strong>{label}</strong>
        <span>{own?.message ?? caption}</span>
        {state?.rows != null && !problem && (
          <small title="The time is that of computing the flow up to here">
            {pluralize(state.rows, "row")}
            <time> · {duration(state.seconds ?? 0)}</time> {node.cache && <Pin size={10} aria-label="Cached" />}
          </small>
        )}
      </div>
      {isLocked && <Lock className="padlock" role="img" aria-label="Locked" />}
      <Badge id={id} />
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
                onTouchStart={(event) => event.stopPropagation()}
                onPointerDown={(event) => event.stopPropagation()}
                onClick={(event) => [event.stopPropagation(), showPicker({ after: { node: id, output } })]}
              >
                <Plus size={12} />
              </button>
            )}
            {output !== MAIN && <span>{portLabel(output)}</span>}
          </span>
        </Handle>
      ))}
    </div>
  );
});
