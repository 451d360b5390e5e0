/** Drop-down lists for a node's inputs, as an alternative to dragging connections. */
import { connect, dependsOn, inputNames, MAIN, outputNames, portsOf } from "../flow/document";
import { useInspection } from "../flow/inspection";
import { describeStep } from "../flow/labels";
import { edit, useFlow } from "../flow/store";
import type { FlowNode } from "../generated/types";

export function Inputs({ node }: { node: FlowNode }) {
  const flow = useFlow((state) => state.flow);
  const states = useInspection((state) => state.nodes);
  const ports = flow.nodes
    .filter((other) => !dependsOn(flow, other.id, node.id))
    .flatMap((other) => {
      const label = describeStep(flow, other, states.get(other.id)?.caption);
      const outputs = outputNames(other, states.get(other.id));
      return outputs.map((output) => ({
        node: other.id,
        output,
        label: output === MAIN ? label : `${label} (${output})`,
      }));
    });

  return inputNames(node, states.get(node.id)).map((name, slot) => {
    const current = portsOf(node)[slot];
    const pick = (port?: (typeof ports)[number]) =>
      edit((before) => connect(before, node.id, slot, port ? { node: port.node, output: port.output } : null));
    return (
      <label key={name} className="input-slot">
        <span>{name}</span>
        <select
          aria-label={name.startsWith("input") ? name : `${name} input`}
          value={ports.findIndex((port) => port.node === current?.node && port.output === current.output)}
          onChange={({ target }) => pick(ports[Number(target.value)])}
        >
          <option value={-1}>Not connected</option>
          {ports.map((port, index) => (
            <option key={`${port.output} ${port.node}`} value={index}>
              {port.label}
            </option>
          ))}
        </select>
      </label>
    );
  });
}
