/** The menu items that download a table. */
import { Download } from "lucide-react";
import { failureOf } from "../base/errors";
import { addNode, nextId } from "../flow/document";
import { requestFor, type Source } from "../flow/pendingStep";
import { callAndCommit } from "../flow/run";
import type { View } from "../generated/types";
import type { MenuItem } from "../ui/Menu";
import { showError, showMessage } from "../ui/toasts";
import { download } from "../ui/transfer";

const FORMATS = Object.entries({ csv: "CSV", xlsx: "Excel", parquet: "Parquet" });

/** Runs a Write data node that is not in the flow. */
async function downloadAs(extension: string, source: Source, view: View): Promise<void> {
  const { flow, node, output } = requestFor(source);
  const stem = `${flow.name?.replaceAll(/[/$]/g, "-") || "result"}${view.search ? " (matching rows)" : ""}`;
  const id = nextId(flow);
  const writer = { id, type: "write", settings: { path: `${stem}.${extension}` }, inputs: [{ node, output }] };
  try {
    const { value, callOutputs } = await callAndCommit("run", { flow: addNode(flow, writer), targets: [id], view });
    for (const [name, blob] of callOutputs.downloads) download(name, blob);
    for (const notice of value.notices) if (notice.node === id) showMessage(notice.text);
  } catch (error) {
    if (failureOf(error).code !== "stopped") showError(error);
  }
}

/** A view that is searched or sorted differs from the step's table, so the user chooses between the two. */
export function downloadItems(source: Source, view: View): MenuItem[] {
  const formats = (rows: View, prefix = "") =>
    FORMATS.map(([extension, format]) => ({
      label: prefix + format,
      icon: Download,
      act: () => downloadAs(extension, source, rows),
    }));
  if (!view.search && !view.sort) return formats({}, "Download ");
  const [shown, whole] = view.search ? ["the matching rows", "all rows"] : ["as sorted here", "in the flow's order"];
  return [
    { label: `Download ${shown}`, icon: Download, act: formats(view) },
    { label: `Download ${whole}`, icon: Download, act: formats({}) },
  ];
}
