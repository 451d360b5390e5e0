/** The flow's name and menu, where the host keeps the flow or allows no change. No saved flow is within reach. */
import { ChevronDown, Code, FileDown, FileUp, Keyboard, Scale } from "lucide-react";
import { exportFlow, pickFlow, showScript } from "../flow/flowFile";
import { useReadonly } from "../flow/limits";
import { edit, useFlow } from "../flow/store";
import { showLicences } from "../offline/licences";
import { Menu } from "../ui/Menu";
import { showShortcuts } from "./shortcuts";

export function HostedFlowMenu() {
  const flow = useFlow((state) => state.flow);
  const readonly = useReadonly();
  return (
    <div className="flow-title">
      <input
        aria-label="Flow name"
        placeholder="Untitled flow"
        readOnly={readonly}
        value={flow.name ?? ""}
        onChange={({ target }) => edit((before) => ({ ...before, name: target.value }), "name")}
      />
      <Menu
        items={[
          ...(readonly ? [] : [{ label: "Import a flow file…", icon: FileUp, act: pickFlow }]),
          { label: "Export the flow file", icon: FileDown, act: () => exportFlow(flow) },
          { label: "Export as Python…", icon: Code, act: showScript },
          "line",
          { label: "Keyboard shortcuts", icon: Keyboard, act: showShortcuts },
          { label: "Licences", icon: Scale, act: showLicences },
        ]}
      >
        <button type="button" className="icon-button" aria-label="Flow menu" title="Export and more">
          <ChevronDown size={15} />
        </button>
      </Menu>
    </div>
  );
}
