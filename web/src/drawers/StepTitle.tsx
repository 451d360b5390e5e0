/** The drawer's heading: what the step is called, and the way to change that. */
import { Lock, Pencil } from "lucide-react";
import { askToNameStep } from "../canvas/names";
import { stepLabel, typeTitle } from "../flow/labels";
import { useIsLocked, useReadonly } from "../flow/limits";
import { useFlow } from "../flow/store";
import type { FlowNode } from "../generated/types";
import { IconButton } from "../ui/IconButton";
import "./stepTitle.css";

export function StepTitle({ node }: { node: FlowNode }) {
  const label = useFlow(({ flow }) => stepLabel(flow, node.id));
  const [readonly, isLocked] = [useReadonly(node.id), useIsLocked(node.id)];
  return (
    <>
      <div className="step-title">
        <h2>{label}</h2>
        {node.name && <span className="help">{typeTitle(node.type)} </span>}
        {isLocked && (
          <span
            className="chip"
            data-level="info"
            title="This page relies on the step, so it cannot be changed or removed"
          >
            <Lock size={11} /> Locked
          </span>
        )}
      </div>
      {!readonly && <IconButton icon={Pencil} label="Name this step" onClick={() => askToNameStep(node.id)} />}
    </>
  );
}
