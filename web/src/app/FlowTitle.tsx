/** The flow's editable name, and its menu. The help items are added at the end of the menu. */
import { ChevronDown, Code, FileDown, FileUp, Keyboard, RotateCcw, Scale } from "lucide-react";
import { exportFlow, pickFlow, showPolarsScript, showScript } from "../flow/flowFile";
import { useReadonly } from "../flow/limits";
import { askToReset, useMayReset } from "../flow/reset";
import { edit, useFlow } from "../flow/store";
import { showLicences } from "../offline/licences";
import { type Items, Menu, type MenuItem } from "../ui/Menu";
import { showShortcuts } from "./shortcuts";

export const IMPORT: MenuItem = { label: "Import a flow file…", icon: FileUp, act: pickFlow };
export const EXPORTS: MenuItem[] = [
  { label: "Export the flow file", icon: FileDown, act: () => exportFlow(useFlow.getState().flow) },
  { label: "Export as Polars…", icon: Code, act: showPolarsScript },
  { label: "Export as Python…", icon: Code, act: showScript },
];
const HELP: MenuItem[] = [
  { label: "Keyboard shortcuts", icon: Keyboard, act: showShortcuts },
  { label: "Licences", icon: Scale, act: showLicences },
];

export const rename = (name: string) => edit((flow) => ({ ...flow, name }), "name");

export function FlowTitle({ items, hint }: { items: Items; hint: string }) {
  const name = useFlow(({ flow }) => flow.name ?? "");
  const readonly = useReadonly();
  return (
    <div className="flow-title">
      <input
        aria-label="Flow name"
        placeholder="Untitled flow"
        readOnly={readonly}
        value={name}
        onChange={({ target }) => rename(target.value)}
      />
      <Menu items={[...items, "line", ...HELP]}>
        <button type="button" className="icon-button" aria-label="Flow menu" title={hint}>
          <ChevronDown size={15} />
        </button>
      </Menu>
    </div>
  );
}

/** The menu of an embed that is read-only or whose host stores the flow. It gives no access to saved flows. */
export function HostedFlowMenu() {
  const reset: MenuItem[] = useMayReset() ? [{ label: "Reset the flow…", icon: RotateCcw, act: askToReset }] : [];
  return <FlowTitle hint="Export and more" items={useReadonly() ? EXPORTS : [IMPORT, ...EXPORTS, ...reset]} />;
}
