/** Where a Write data step's file goes. A path that starts with a linked folder's name is saved in that folder. */
import { withSettings } from "../flow/dependentSettings";
import { escapeParameters, specOf } from "../flow/document";
import { linkFolder } from "../flow/linkFolder";
import { edit, useFlow } from "../flow/store";
import type { FlowNode } from "../generated/types";
import { useFolders } from "../storage/folderLinks";
import { showError } from "../ui/toasts";

const [DOWNLOAD, LINK_ANOTHER] = ["", "/"];

export const pathWritten = ({ type, settings }: FlowNode): string =>
  String(settings?.path ?? specOf(type)?.fields.find(({ key }) => key === "path")?.initial);

export function SaveIn({ node }: { node: FlowNode }) {
  const { isOffered, links } = useFolders();
  if (!isOffered) return null;
  const path = pathWritten(node);
  const current = links.find(({ name }) => path.startsWith(`${escapeParameters(name)}/`))?.name ?? DOWNLOAD;
  function moveTo(name: string) {
    const folder = escapeParameters(name);
    // Results are kept apart from the files that the flow reads.
    const isRead = useFlow
      .getState()
      .flow.nodes.some(({ type, settings }) => type === "read" && settings?.path === folder);
    const parts = [folder, isRead && folder && "results", path.split("/").at(-1)];
    edit((flow) => withSettings(flow, node.id, { path: parts.filter(Boolean).join("/") }));
  }
  return (
    <label className="field">
      Save in
      <select
        aria-label="Save in"
        value={current}
        onChange={({ target }) =>
          target.value === LINK_ANOTHER ? linkFolder(moveTo).catch(showError) : moveTo(target.value)
        }
      >
        <option value={DOWNLOAD}>Downloads</option>
        {links.map(({ name }) => (
          <option key={name} value={name}>
            {name} (linked folder)
          </option>
        ))}
        <option value={LINK_ANOTHER}>Link a folder…</option>
      </select>
    </label>
  );
}
