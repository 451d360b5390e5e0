/** The user's files: in short beside the canvas, and in full on a screen of their own. */

import { Download, File, FilePlus2, Files, Folder, FolderPlus, Trash2 } from "lucide-react";
import { useState } from "react";
import { relink, rootOf, showFile, takeIn } from "../flow/addFiles";
import { tracked } from "../flow/autosave";
import { nameOf, useLibrary } from "../flow/library";
import { isRefused } from "../flow/store";
import { addFiles, isLent, isWithin } from "../storage/files";
import { useWorkspace } from "../storage/workspace";
import { ask } from "../ui/Dialog";
import { Empty } from "../ui/Empty";
import { IconButton } from "../ui/IconButton";
import { download, pickArrivals } from "../ui/transfer";
import { bytes, counted, moment } from "../ui/words";
import { readFiles } from "./arrivals";
import { Storage } from "./Storage";

const MOST_LISTED = 300;

/** Not those that the page lends to the engine in a hidden folder, for an import or a restore. */
function useOwnFiles() {
  const files = useWorkspace((state) => state.files);
  return new Map([...files].filter(([path, file]) => !(isLent(file) && path.startsWith("."))));
}

function readers(path: string, flows = useLibrary.getState().flows): string[] {
  const reads = (wanted: unknown) => typeof wanted === "string" && (isWithin(path, wanted) || isWithin(wanted, path));
  return flows
    .map(({ flow }) => flow)
    .filter(({ nodes }) => nodes.some(({ type, settings }) => type !== "write" && reads(settings?.path)))
    .map(nameOf);
}

function askToRemove(path: string): void {
  const needing = readers(path).join(", ");
  const text = `This browser's copy will be lost for good. Files on your computer are not touched.${needing && ` It is read by: ${needing}.`}`;
  ask({
    title: `Remove ${path}?`,
    text,
    button: "Remove",
    destroys: true,
    act: () => isRefused() || tracked(addFiles([], [path])),
  });
}

export function FileList() {
  const files = useOwnFiles();
  const roots = [...Map.groupBy(files, ([path]) => rootOf(path))].toSorted(([a], [b]) => a.localeCompare(b));
  return (
    <section aria-label="Files">
      <header>
        <h2>Files</h2>
        <IconButton icon={FilePlus2} label="Add file" onClick={async () => readFiles(await pickArrivals("many"))} />
        <IconButton
          icon={FolderPlus}
          label="Add folder"
          onClick={async () => readFiles(await pickArrivals("folder"))}
        />
      </header>
      {roots.map(([root, within]) => {
        const Icon = files.has(root) ? File : Folder;
        const unlinked = within.find(([, file]) => !file.blob)?.[0];
        const size = files.has(root) ? bytes(files.get(root)?.size ?? 0) : counted(within.length, "file");
        return (
          <div key={root} className="side-row">
            <button
              type="button"
              className="side-item"
              title={root}
              onClick={() => (unlinked ? relink(unlinked) : showFile(root))}
            >
              <Icon size={15} />
              <span className="two-lines">
                <span>{root}</span>
                <small>{unlinked ? "Click to link again" : size}</small>
              </span>
            </button>
            <IconButton icon={Trash2} label={`Remove ${root}`} onClick={() => askToRemove(root)} />
          </div>
        );
      })}
    </section>
  );
}

export function FilesScreen() {
  const files = useOwnFiles();
  const flows = useLibrary((state) => state.flows);
  const [search, setSearch] = useState("");
  const found = [...files]
    .filter(([path]) => path.toLowerCase().includes(search.toLowerCase()))
    .sort(([a], [b]) => a.localeCompare(b));
  const total = [...files.values()].reduce((sum, file) => sum + file.size, 0);
  return (
    <main className="screen">
      <Storage />
      <header>
        <h2>Files</h2>
        <span className="help">
          {counted(files.size, "file")}, {bytes(total)}
        </span>
        <span className="spacer" />
        <input
          type="search"
          aria-label="Search files"
          placeholder="Search"
          onChange={({ target }) => setSearch(target.value)}
        />
        <button type="button" onClick={async () => takeIn(await pickArrivals("folder"))}>
          <FolderPlus size={14} /> Add folder
        </button>
        <button type="button" onClick={async () => takeIn(await pickArrivals("many"))}>
          <FilePlus2 size={14} /> Add file
        </button>
      </header>
      {files.size === 0 ? (
        <Empty icon={Files} title="No files yet">
          <p>Drop a file or folder anywhere. This browser keeps a copy, for all of your flows.</p>
        </Empty>
      ) : (
        <table className="listing">
          <thead>
            <tr>
              <th>Name</th>
              <th className="number">Size</th>
              <th>Changed</th>
              <th>Read by</th>
              <th className="number">Actions</th>
            </tr>
          </thead>
          <tbody>
            {found.slice(0, MOST_LISTED).map(([path, { size, modified, blob }]) => (
              <tr key={path}>
                <td className="name">{path}</td>
                <td className="number">{bytes(size)}</td>
                <td className="when">{moment(modified)}</td>
                <td>{readers(path, flows).join(", ")}</td>
                <td className="row-buttons">
                  <button type="button" className="quiet" onClick={() => (blob ? showFile(path) : relink(path))}>
                    {blob ? "Read in the flow" : "Link again"}
                  </button>
                  <IconButton
                    icon={Download}
                    label={`Download ${path}`}
                    disabled={!blob}
                    onClick={() => blob && download(path, blob)}
                  />
                  <IconButton icon={Trash2} label={`Remove ${path}`} onClick={() => askToRemove(path)} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {files.size > 0 && found.length === 0 && <p className="no-rows help">No file has “{search}” in its name.</p>}
      {found.length > MOST_LISTED && (
        <p className="help">And {counted(found.length - MOST_LISTED, "more file")}. Search to find one.</p>
      )}
    </main>
  );
}
