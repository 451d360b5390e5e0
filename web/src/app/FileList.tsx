import { File, Folder, FolderPlus, Trash2 } from "lucide-react";
import { readFiles, relink, rootOf, showFile } from "../flow/addFiles";
import { tracked } from "../flow/autosave";
import { addFiles } from "../storage/files";
import { useWorkspace } from "../storage/workspace";
import { IconButton } from "../ui/IconButton";
import { pickArrivals } from "../ui/transfer";
import { counted } from "../ui/words";

const BYTES = new Intl.NumberFormat("en", { notation: "compact", style: "unit", unit: "byte", unitDisplay: "narrow" });

function remove(root: string): void {
  if (confirm(`Remove ${root} from this browser? Steps that read it will need it again.`))
    void tracked(addFiles([], [root]));
}

export function FileList() {
  const files = useWorkspace((state) => state.files);
  const roots = [...Map.groupBy(files, ([path]) => rootOf(path))].toSorted(([a], [b]) => a.localeCompare(b));
  return (
    <section aria-label="Files">
      <h2>Files</h2>
      {roots.map(([root, within]) => {
        const Icon = files.has(root) ? File : Folder;
        const unlinked = within.find(([, file]) => !file.blob)?.[0];
        const size = BYTES.format(within.reduce((sum, [, file]) => sum + file.size, 0)).replace("BB", "GB");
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
                <small>
                  {unlinked ? "Click to link again" : files.has(root) ? size : counted(within.length, "file")}
                </small>
              </span>
            </button>
            <IconButton icon={Trash2} label={`Remove ${root}`} onClick={() => remove(root)} />
          </div>
        );
      })}
      <button type="button" className="side-item" onClick={async () => readFiles(await pickArrivals("folder"))}>
        <FolderPlus size={15} /> Add folder
      </button>
    </section>
  );
}
