import {
  ChevronDown,
  Code,
  Copy,
  FileDown,
  FilePlus,
  FileUp,
  FolderOpen,
  Keyboard,
  Link,
  Package,
  Pencil,
  Scale,
  Trash2,
} from "lucide-react";
import { useState } from "react";
import { exportFlow, pickFlow, showScript } from "../flow/flowFile";
import { deleteFlow, nameOf, type SavedFlow, sizeAndAge, startFlow, switchTo, useLibrary } from "../flow/library";
import { showLink } from "../flow/link";
import { edit, useFlow } from "../flow/store";
import type { FlowDocument } from "../generated/types";
import { askForDemo } from "../offline/demo/DemoDialog";
import { showLicences } from "../offline/licences";
import { ask, closeDialog, showDialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { Menu } from "../ui/Menu";
import { counted } from "../ui/words";
import { showShortcuts } from "./shortcuts";

const duplicate = (flow: FlowDocument) => startFlow({ ...flow, name: `${nameOf(flow)} copy` });

function askToDelete({ id, flow }: Pick<SavedFlow, "id" | "flow">): void {
  const text = `Its ${counted(flow.nodes.length, "step")} will be lost for good, unless you have exported it. Files and tables stay.`;
  ask({ title: `Delete "${nameOf(flow)}"?`, text, button: "Delete flow", destroys: true, act: () => deleteFlow(id) });
}

function FlowList() {
  const [search, setSearch] = useState("");
  const flows = useLibrary((state) => state.flows).filter(({ flow }) =>
    nameOf(flow).toLowerCase().includes(search.toLowerCase()),
  );
  return (
    <div className="stack">
      <input
        type="search"
        aria-label="Search flows"
        placeholder="Search"
        onChange={({ target }) => setSearch(target.value)}
      />
      <div className="scrolling">
        {flows.length === 0 && <p className="help">No flow is saved under such a name.</p>}
        {flows.map(({ id, flow, modified }) => (
          <div key={id} className="side-row">
            <button type="button" className="side-item" onClick={() => [closeDialog(), switchTo(id, flow)]}>
              <span className="two-lines">
                <span>{nameOf(flow)}</span>
                <small>{sizeAndAge(flow, modified)}</small>
              </span>
            </button>
            <IconButton icon={FileDown} label={`Export ${nameOf(flow)}`} onClick={() => exportFlow(flow)} />
            <IconButton icon={Trash2} label={`Delete ${nameOf(flow)}`} onClick={() => askToDelete({ id, flow })} />
          </div>
        ))}
      </div>
    </div>
  );
}

export function FlowMenu() {
  const name = useFlow(({ flow }) => flow.name ?? "");
  const open = () => useFlow.getState().flow;
  const rename = (name: string) => edit((flow) => ({ ...flow, name }), "name");
  return (
    <div className="flow-title">
      <input
        aria-label="Flow name"
        placeholder="Untitled flow"
        value={name}
        onChange={({ target }) => rename(target.value)}
      />
      <Menu
        items={[
          { label: "New flow", icon: FilePlus, act: () => startFlow() },
          { label: "Open…", icon: FolderOpen, act: () => showDialog({ title: "Your flows", body: <FlowList /> }) },
          { label: "Import a flow file…", icon: FileUp, act: pickFlow },
          "line",
          {
            label: "Rename…",
            icon: Pencil,
            act: () =>
              ask({ title: "Rename the flow", field: { label: "Name", value: name }, button: "Rename", act: rename }),
          },
          { label: "Duplicate", icon: Copy, act: () => duplicate(open()) },
          { label: "Delete…", icon: Trash2, act: () => askToDelete(useFlow.getState()) },
          "line",
          { label: "Share by link…", icon: Link, act: () => showLink(open()) },
          { label: "Export the flow file", icon: FileDown, act: () => exportFlow(open()) },
          { label: "Export as Python…", icon: Code, act: showScript },
          { label: "Save as offline demo…", icon: Package, act: askForDemo },
          "line",
          { label: "Keyboard shortcuts", icon: Keyboard, act: showShortcuts },
          { label: "Licences", icon: Scale, act: showLicences },
        ]}
      >
        <button type="button" className="icon-button" aria-label="Flow menu" title="Open, share, export and more">
          <ChevronDown size={15} />
        </button>
      </Menu>
    </div>
  );
}
