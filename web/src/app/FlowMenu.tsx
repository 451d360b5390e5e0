import { Copy, FileDown, FilePlus, FolderOpen, Link, Package, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { exportFlow } from "../flow/flowFile";
import { nameOf, sizeAndAge, useLibrary } from "../flow/library";
import { showLink } from "../flow/link";
import { useFlow } from "../flow/store";
import { deleteFlow, startFlow, switchTo } from "../flow/switching";
import type { FlowDocument } from "../generated/types";
import { askForDemo } from "../offline/demo/DemoDialog";
import type { SavedFlow } from "../storage/flows";
import { ask, closeDialog, showDialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { counted } from "../ui/words";
import { EXPORTS, FlowTitle, IMPORT, rename } from "./FlowTitle";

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
  return (
    <FlowTitle
      hint="Open, share, export and more"
      items={[
        { label: "New flow", icon: FilePlus, act: () => startFlow() },
        { label: "Open…", icon: FolderOpen, act: () => showDialog({ title: "Your flows", body: <FlowList /> }) },
        IMPORT,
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
        ...EXPORTS,
        { label: "Save as offline demo…", icon: Package, act: askForDemo },
      ]}
    />
  );
}
