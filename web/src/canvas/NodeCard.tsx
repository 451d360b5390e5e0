import { Handle, type Node, type NodeProps, Position, useUpdateNodeInternals } from "@xyflow/react";
import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-react";
import { useEffect } from "react";
import { inputNames, MAIN, specOf } from "../flow/document";
import { useInspection } from "../flow/inspection";
import { isUnfinished, useProblem } from "../flow/problems";
import { useRun } from "../flow/run";
import type { FlowNode } from "../generated/types";
import { NodeIcon } from "../ui/NodeIcon";

export type CardNode = Node<{ node: FlowNode }, "card">;

const spread = (index: number, count: number) => ({ top: `${((index + 1) / (count + 1)) * 100}%` });

export function NodeCard({ id, data: { node } }: NodeProps<CardNode>) {
  const spec = specOf(node.type);
  const state = useInspection((all) => all.nodes.get(id));
  const summary = useRun((run) => run.report?.summaries[id]);
  const problem = useProblem(id);
  const own = problem?.node === id ? problem : null;
  const warning = state?.notices.find((notice) => notice.level === "warning");
  const [inputs, outputs] = [inputNames(node), spec?.outputs ?? [MAIN]];
  const status = own ? (isUnfinished(own) ? "unfinished" : "error") : problem ? "waiting" : "ok";

  const remeasure = useUpdateNodeInternals();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the handles move when their number changes
  useEffect(() => remeasure(id), [id, inputs.length, remeasure]);

  return (
    <div className="card" data-status={status} title={own?.message ?? summary ?? state?.caption}>
      {inputs.map((name, slot) => (
        <Handle
          key={name}
          id={`${slot}`}
          type="target"
          position={Position.Left}
          style={spread(slot, inputs.length)}
          data-minor={spec?.optional}
        >
          {(inputs.length > 1 || spec?.optional) && <span className="port-label">{name}</span>}
        </Handle>
      ))}
      <NodeIcon spec={spec} />
      <div className="card-text">
        <strong>{spec?.title ?? node.type}</strong>
        <span>{own?.message ?? state?.caption}</span>
      </div>
      {status === "error" ? (
        <CircleAlert className="badge" data-level="error" aria-label="Error" />
      ) : warning ? (
        <TriangleAlert className="badge" data-level="warning" aria-label={warning.text} />
      ) : (
        summary && <CircleCheck className="badge" data-level="done" aria-label={summary} />
      )}
      {outputs.map((name, index) => (
        <Handle
          key={name}
          id={name}
          type="source"
          position={Position.Right}
          style={spread(index, outputs.length)}
          data-minor={name !== MAIN}
        >
          {name !== MAIN && <span className="port-label">{name}</span>}
        </Handle>
      ))}
    </div>
  );
}
