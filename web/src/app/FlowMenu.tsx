import { CalendarSync, Copy, FileDown, FilePlus, FolderOpen, Link, Package, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { exportFlow } from "../flow/flowFile";
import { nameOf, pathOf, sizeAndAge, useLibrary } from "../flow/library";
import { showLink } from "../flow/link";
import { deleteFlow, duplicateFlow, startFlow, switchTo } from "../flow/manageFlows";
import { useFlow } from "../flow/store";
import { allFlows, describeUsers, usageOfAll, usersOf } from "../flow/usage";
import type { Usage } from "../generated/types";
import type { SavedFlow } from "../storage/flows";
import { useFolders } from "../storage/folderLinks";
import { useWorkspace } from "../storage/workspace";
import { ask, closeDialog, showDialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { showError } from "../ui/toasts";
import { pluralize } from "../ui/words";
import { showAutomaticRuns } from "./AutomaticRuns";
import { EXPORTS, FlowTitle, IMPORT, rename } from "./FlowTitle";

/** The flows and virtual tables that run this flow. Skips the engine call when nothing could refer to it. */
async function dependantsOf(id: string): Promise<Usage[]> {
  const isNamed = Object.values(allFlows()).some((flow) => JSON.stringify(flow).includes(pathOf(id)));
  if (!isNamed && useWorkspace.getState().store.size === 0) return [];
  const users = usersOf(await usageOfAll(), ({ kind, name }) => kind === "flow" && name === pathOf(id));
  return users.filter((user) => user.id !== id);
}

async function askToDelete({ id, flow }: Pick<SavedFlow, "id" | "flow">): Promise<void> {
  const users = await dependantsOf(id);
  const broken = users.length > 0 ? `It is run by ${describeUsers(users)}, which will fail without it. ` : "";
  const text = `${broken}Its ${pluralize(flow.nodes.length, "step")} will be permanently lost, unless you have exported it. Files and tables stay.`;
  ask({
    title: `Delete "${nameOf(flow)}"?`,
    text,
    button: "Delete flow",
    isDestructive: true,
    act: () => deleteFlow(id),
  });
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
            <IconButton
              icon={FileDown}
              label={`Export ${nameOf(flow)}`}
              onClick={() => exportFlow(flow).catch(showError)}
            />
            <IconButton
              icon={Trash2}
              label={`Delete ${nameOf(flow)}`}
              onClick={() => askToDelete({ id, flow }).catch(showError)}
            />
          </div>
        ))}
      </div>
    </div>
  );
}

export function FlowMenu() {
  const name = useFlow(({ flow }) => flow.name ?? "");
  const isStandalone = useFolders((state) => state.isOffered);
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
        { label: "Duplicate", icon: Copy, act: () => duplicateFlow(open()) },
        ...(isStandalone ? [{ label: "Run automatically…", icon: CalendarSync, act: showAutomaticRuns }] : []),
        { label: "Delete…", icon: Trash2, act: () => askToDelete(useFlow.getState()) },
        "line",
        // A link to a file on this computer opens nowhere else.
        ...(location.protocol === "file:"
          ? []
          : [{ label: "Share by link…", icon: Link, act: () => showLink(open()) }]),
        ...EXPORTS,
        {
          label: "Save as offline demo…",
          icon: Package,
          act: async () => (await import("../offline/demo/DemoDialog")).askForDemo(),
        },
      ]}
    />
  );
}
