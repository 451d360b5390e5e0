/** The user's files: a short list beside the canvas, and the full Files screen. */

import { Download, File, FilePlus2, Files, Folder, FolderPlus, Link2, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { importFiles, relink, rootOf } from "../flow/addFiles";
import { escapeParameters } from "../flow/document";
import { canUndo, undoChange, useFileChanges } from "../flow/fileChanges";
import { askToRemove, usersOrUnknown } from "../flow/fileDialogs";
import { showFile } from "../flow/fileSteps";
import { useLibrary } from "../flow/library";
import { linkFolder } from "../flow/linkFolder";
import { useUserFiles } from "../storage/files";
import { linkAt, useFolders } from "../storage/folderLinks";
import { useWorkspace } from "../storage/workspace";
import { Empty } from "../ui/Empty";
import { IconButton } from "../ui/IconButton";
import { showError } from "../ui/toasts";
import { download, pickIncomingFiles } from "../ui/transfer";
import { bytes, formatTimestamp, pluralize } from "../ui/words";
import { LinkedFolderItem, LinkedFolders } from "./LinkedFolders";
import { ReadButton } from "./ReadButton";
import { readFiles } from "./readFiles";
import { Storage } from "./Storage";

const MAX_LISTED = 300;

/** For each file, the names of the flows and virtual tables that use it. Undefined until the engine replies. */
function useUsersByFile(): Map<string, Set<string>> | undefined {
  const [files, revision] = [useWorkspace((state) => state.files), useWorkspace((state) => state.revision)];
  const flows = useLibrary((state) => state.flows);
  const [byFile, setByFile] = useState<Map<string, Set<string>>>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the engine's answer depends on these
  useEffect(() => {
    void usersOrUnknown().then((users) => {
      const found = new Map<string, Set<string>>();
      for (const user of users ?? []) {
        const label = user.kind === "flow" ? user.name : `${user.name} (virtual table)`;
        for (const { kind, name } of user.references) {
          if (kind === "file") found.set(name, (found.get(name) ?? new Set<string>()).add(label));
        }
      }
      setByFile(users ? found : undefined);
    });
  }, [files, revision, flows]);
  return byFile;
}

/** The toast that offers to undo a file change disappears after a while, so the changes are listed here too. */
function RecentChanges() {
  const files = useWorkspace((state) => state.files);
  const changes = useFileChanges((state) => state.changes).filter((change) => canUndo(change, files));
  if (changes.length === 0) return null;
  return (
    <details className="file-changes">
      <summary>{pluralize(changes.length, "change")} can be undone until you close or reload this page</summary>
      {changes.map((change) => (
        <div key={[...change.after].join()} className="row">
          <span className="spacer">{change.text}</span>
          <button type="button" aria-label={`Undo: ${change.text}`} onClick={() => undoChange(change)}>
            Undo
          </button>
        </div>
      ))}
    </details>
  );
}

export function FileList() {
  const files = useUserFiles();
  const { isOffered, links } = useFolders();
  const stored = [...files].filter(([path]) => !linkAt(path));
  const roots = [...Map.groupBy(stored, ([path]) => rootOf(path))].toSorted(([a], [b]) => a.localeCompare(b));
  return (
    <section aria-label="Files">
      <header>
        <h2>Files</h2>
        <IconButton
          icon={FilePlus2}
          label="Add file"
          onClick={async () => readFiles(await pickIncomingFiles("many"))}
        />
        <IconButton
          icon={FolderPlus}
          label="Add folder"
          onClick={async () => readFiles(await pickIncomingFiles("folder"))}
        />
        {isOffered && (
          <IconButton icon={Link2} label="Link a folder" onClick={() => linkFolder(showFile).catch(showError)} />
        )}
      </header>
      {links.map((link) => (
        <LinkedFolderItem key={link.name} link={link} />
      ))}
      {roots.map(([root, within]) => {
        const Icon = files.has(root) ? File : Folder;
        const unlinked = within.find(([, file]) => !file.blob)?.[0];
        const size = files.has(root) ? bytes(files.get(root)?.size ?? 0) : pluralize(within.length, "file");
        return (
          <div key={root} className="side-row">
            <ReadButton
              path={root}
              className="side-item"
              title={root}
              onUnavailable={unlinked !== undefined && (() => relink(escapeParameters(unlinked)))}
            >
              <Icon size={15} />
              <span className="two-lines">
                <span>{root}</span>
                <small>{unlinked ? "Click to link again" : size}</small>
              </span>
            </ReadButton>
            <IconButton icon={Trash2} label={`Remove ${root}`} onClick={() => askToRemove(root)} />
          </div>
        );
      })}
    </section>
  );
}

export function FilesScreen() {
  const files = useUserFiles();
  const users = useUsersByFile();
  const [search, setSearch] = useState("");
  const found = [...files]
    .filter(([path]) => path.toLowerCase().includes(search.toLowerCase()))
    .sort(([a], [b]) => a.localeCompare(b));
  const total = [...files.values()].reduce((sum, file) => sum + file.size, 0);
  return (
    <main className="screen">
      <Storage />
      <LinkedFolders />
      <header>
        <h2>Files</h2>
        <span className="help">
          {pluralize(files.size, "file")}, {bytes(total)}
        </span>
        <span className="spacer" />
        <input
          type="search"
          aria-label="Search files"
          placeholder="Search"
          onChange={({ target }) => setSearch(target.value)}
        />
        <button type="button" onClick={async () => importFiles(await pickIncomingFiles("folder"))}>
          <FolderPlus size={14} /> Add folder
        </button>
        <button type="button" onClick={async () => importFiles(await pickIncomingFiles("many"))}>
          <FilePlus2 size={14} /> Add file
        </button>
      </header>
      <RecentChanges />
      {files.size === 0 ? (
        <Empty icon={Files} title="No files yet">
          <p>Drop a file or folder anywhere. This browser keeps a copy, for all of your flows.</p>
        </Empty>
      ) : (
        <table className="listing stacked" aria-busy={!users}>
          <thead>
            <tr>
              <th>Name</th>
              <th className="number">Size</th>
              <th>Changed</th>
              <th>Used by</th>
              <th className="number">Actions</th>
            </tr>
          </thead>
          <tbody>
            {found.slice(0, MAX_LISTED).map(([path, { size, modified, blob, isBusy }]) => (
              <tr key={path}>
                <td className="name">{path}</td>
                <td className="number">{bytes(size)}</td>
                <td className="when">{formatTimestamp(modified)}</td>
                <td data-label="Used by">{users ? [...(users.get(path) ?? [])].join(", ") : "…"}</td>
                <td className="row-buttons">
                  <ReadButton
                    path={path}
                    className="quiet"
                    onUnavailable={!blob && !isBusy && (() => relink(escapeParameters(path)))}
                  >
                    {blob || isBusy ? "Read in the flow" : "Link again"}
                  </ReadButton>
                  <IconButton
                    icon={Download}
                    label={`Download ${path}`}
                    disabled={!blob}
                    onClick={() => blob && download(path, blob)}
                  />
                  <IconButton
                    icon={Trash2}
                    label={`Remove ${path}`}
                    disabled={linkAt(path) !== undefined}
                    onClick={() => askToRemove(path)}
                  />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {files.size > 0 && found.length === 0 && <p className="no-rows help">No file has “{search}” in its name.</p>}
      {found.length > MAX_LISTED && (
        <p className="help">And {pluralize(found.length - MAX_LISTED, "more file")}. Search to find one.</p>
      )}
    </main>
  );
}
