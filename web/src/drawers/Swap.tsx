/** A file that was just added may be the successor of one that the flow reads. */
import { MAIN, portsOf, remove, setSetting } from "../flow/document";
import { useInspection } from "../flow/inspection";
import { edit, select, useFlow } from "../flow/store";
import type { FlowNode } from "../generated/types";

export function Swap({ node }: { node: FlowNode }) {
  const { nodes } = useFlow((state) => state.flow);
  const states = useInspection((state) => state.nodes);
  const used = new Set(nodes.flatMap(portsOf).map((port) => port?.node));
  const path = node.settings?.path;
  if (node.type !== "read" || used.has(node.id)) return null;

  const namesAt = (id: string) => (states.get(id)?.outputs[MAIN] ?? []).map(({ name }) => name);
  const own = new Set(namesAt(node.id));
  const isAlike = ({ id }: FlowNode) => namesAt(id).filter((name) => own.has(name)).length > namesAt(id).length / 2;
  const readers = nodes.filter(
    (other) => other.type === "read" && used.has(other.id) && other.settings?.path !== path && isAlike(other),
  );
  if (readers.length === 0) return null;
  const swap = (id: string) => edit((flow) => setSetting(remove(flow, [node.id]), id, ["path"], path)) && select(id);
  return (
    <div className="message" data-level="info" role="note">
      <div>
        <p>The flow reads a file like this one. That step can read this one instead, and keep its settings.</p>
        <div className="choices">
          {readers.map(({ id, settings }) => (
            <button type="button" key={id} onClick={() => swap(id)}>
              Use it in place of {String(settings?.path)}
            </button>
          ))}
        </div>
      </div>
    </div>
  );
}
