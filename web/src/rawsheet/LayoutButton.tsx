/** Opens the view of a step's file as it lies. The view is loaded on first use. */
import { TableProperties } from "lucide-react";
import { useInspection } from "../flow/inspection";
import { useFlow } from "../flow/store";
import { showError } from "../ui/toasts";

const GRID_FORMATS = ["csv", "excel", "html"];
const OTHER_FILES = /\.(parquet|\w*json|jsonl|ya?ml|avro|arrows?|ipc|feather|sqlite3?|duckdb|db)(\.\w+)?$/i;

export function LayoutButton({ node }: { node: string | null | undefined }) {
  const step = useFlow(({ flow }) => flow.nodes.find(({ id }) => id === node));
  const state = useInspection(({ nodes }) => nodes.get(node ?? ""));
  const path = String(step?.settings?.path ?? "");
  // A read that fails has detected nothing, so the file's name must say whether it may be a grid.
  const format = step?.settings?.format ?? state?.detected.format;
  const isGrid = format ? GRID_FORMATS.includes(String(format)) : !OTHER_FILES.test(path);
  const hasFile = path !== "" && !path.includes("://") && !step?.inputs?.[0] && state?.failure?.code !== "file_missing";
  if (step?.type !== "read" || !hasFile || !isGrid) return null;
  const open = () => import("./LayoutScreen").then(({ showLayout }) => showLayout(step.id), showError);
  return (
    <div className="choices">
      <button type="button" className={state?.failure ? "primary" : undefined} onClick={open}>
        <TableProperties size={14} /> Mark the table in the file…
      </button>
    </div>
  );
}
