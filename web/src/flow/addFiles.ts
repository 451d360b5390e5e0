import { addFile } from "../storage/files";
import { tracked } from "./autosave";
import { createNode, select, useFlow } from "./store";

/** Each file gets a Read data node, unless one reads that name already: then it gets the new content. */
export function readFiles(files: File[]): void {
  for (const file of files) {
    void tracked(addFile(file.name, file));
    const reader = useFlow
      .getState()
      .flow.nodes.find((node) => node.type === "read" && node.settings?.path === file.name);
    if (reader) select(reader.id);
    else createNode("read", { path: file.name });
  }
}
