/** The choice of where a new step goes, for an output that other steps read already. */
import { useId } from "react";
import { gapAfter, type Where } from "../flow/insertion";
import { useInspection } from "../flow/inspection";
import { describeStep, stepLabel } from "../flow/labels";
import { isSame } from "../flow/merge";
import { useFlow } from "../flow/store";
import type { Port } from "../generated/types";
import { listed } from "../ui/words";

export function PlacementChoice({
  after,
  where,
  onChange,
}: {
  after: Required<Port>;
  where: Where;
  onChange(where: Where): void;
}) {
  const group = useId();
  const states = useInspection((state) => state.nodes);
  const flow = useFlow((state) => state.flow);
  const { readers } = gapAfter(flow, after);
  if (readers.length === 0) return null;
  const labels = readers.map(({ id }) => stepLabel(flow, id));
  const choices: Array<[Where, string]> = [
    ["flow", `In the flow, before ${listed(labels, 2)}`],
    ...(readers.length > 1 ? readers : []).map((node): [Where, string] => [
      { before: node.id },
      `Only before ${describeStep(flow, node, states.get(node.id)?.caption)}`,
    ]),
    ["branch", "On a new branch"],
  ];
  return (
    <fieldset className="placement" aria-label="Where it goes">
      {choices.map(([choice, label]) => (
        <label key={JSON.stringify(choice)} className="check">
          <input type="radio" name={group} checked={isSame(choice, where)} onChange={() => onChange(choice)} />
          <span>{label}</span>
        </label>
      ))}
    </fieldset>
  );
}
