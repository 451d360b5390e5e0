/** Moves a step into or out of a group, as an alternative to dragging it. */
import { groupOf, withFolded, withGroup } from "../flow/groups";
import { edit, useFlow } from "../flow/store";
import type { FlowNode } from "../generated/types";

export function GroupChoice({ node }: { node: FlowNode }) {
  const groups = useFlow(({ flow }) => flow.groups);
  const current = useFlow(({ flow }) => groupOf(flow, node));
  if (!groups) return null;
  function moveTo(id: string) {
    const group = groups?.find((each) => each.id === id);
    edit((flow) => withGroup(withFolded(flow, id, false), [node.id], group));
  }
  return (
    <label className="field">
      Group on the canvas
      <select value={current?.id ?? ""} onChange={({ target }) => moveTo(target.value)}>
        <option value="">None</option>
        {groups.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
