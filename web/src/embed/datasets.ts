/** The host's datasets. The page holds them as Blobs, so they outlast any worker. */
import { newId } from "../storage/ids";
import { useWorkspace } from "../storage/workspace";
import { asDataset, type Columns } from "./sending";
import { insist } from "./settings";

/** An empty array names no columns, so it takes those of the rows that it replaces. */
const emptied = new Map<string, Blob>();

async function encoded(name: string, columns: Columns): Promise<Blob> {
  if (columns.size === 0) {
    const blob = emptied.get(name);
    insist(blob, `The dataset "${name}" has no columns. Send an empty table as its columns, such as { id: [] }.`);
    return blob;
  }
  const dataset = (await import("./toArrow")).toArrow(columns);
  emptied.set(name, dataset.emptied);
  return dataset.blob;
}

export async function holdDataset(name: string, data: unknown, fileName?: string): Promise<void> {
  const given = asDataset(data);
  if (given instanceof Blob) emptied.delete(name);
  const file =
    given instanceof Blob
      ? { blob: given, fileName: fileName ?? (given instanceof File ? given.name : name) }
      : { blob: await encoded(name, given), fileName: `${name}.arrows` };
  useWorkspace.setState(({ datasets }) => ({ datasets: new Map(datasets).set(name, { id: newId(), name, ...file }) }));
}
