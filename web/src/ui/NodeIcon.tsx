import { CircleHelp } from "lucide-react";
import { ICONS } from "../generated/declarations";
import type { NodeSpec } from "../generated/types";

export function NodeIcon({ spec }: { spec: NodeSpec | undefined }) {
  const Icon = ICONS[spec?.icon ?? ""] ?? CircleHelp;
  return (
    <span className="node-icon" data-group={spec?.group}>
      <Icon size={15} />
    </span>
  );
}
