/** Offers to read a file that was just added in place of a similar one. The engine says which steps read such a file. */
import { remove, setSetting } from "../flow/document";
import { useInspection } from "../flow/inspection";
import { edit, select, useFlow } from "../flow/store";
import type { FlowNode } from "../generated/types";

export function Swap({ node }: { node: FlowNode }) {
  const { nodes } = useFlow((state) => state.flow);
  const replaceable = useInspection((state) => state.nodes.get(node.id)?.can_replace);
  const readers = nodes.filter(({ id }) => replaceable?.includes(id));
  if (readers.length === 0) return null;

  const path = node.settings?.path;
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
