import { createNode } from "../flow/store";
import { NODE_SPECS } from "../generated/declarations";
import { NodeIcon } from "../ui/NodeIcon";

export const NODE_DRAG_TYPE = "application/x-lite-node";

export function Palette() {
  return (
    <nav aria-label="Palette">
      {[...Map.groupBy(NODE_SPECS, (spec) => spec.group)].map(([group, specs]) => (
        <section key={group}>
          <h2>{group}</h2>
          {specs.map((spec) => (
            <button
              type="button"
              key={spec.kind}
              className="side-item"
              title={spec.help}
              draggable
              onDragStart={(event) => event.dataTransfer.setData(NODE_DRAG_TYPE, spec.kind)}
              onClick={() => createNode(spec.kind)}
            >
              <NodeIcon spec={spec} />
              {spec.title}
            </button>
          ))}
        </section>
      ))}
    </nav>
  );
}
