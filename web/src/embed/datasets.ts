/** The host's datasets. The page stores them as Blobs, so they survive a restart of the worker. */
import { newId } from "../base/ids";
import { useWorkspace } from "../storage/workspace";
import { asDataset } from "./serialize";
import { assertRequest } from "./settings";

interface Encoded {
  blob: Blob;
  fileName: string;
  /** The same columns with no rows, if it came as rows or columns. */
  emptied?: Blob;
}

/** An empty array has no columns, and so makes no file. */
export async function asFile(name: string, data: unknown, fileName?: string): Promise<Encoded | undefined> {
  const given = asDataset(data);
  if (given instanceof Blob) return { blob: given, fileName: fileName ?? (given instanceof File ? given.name : name) };
  if (given.size > 0) return { ...(await import("./toArrow")).toArrow(given), fileName: `${name}.arrows` };
}

/** An empty array takes the columns of the rows that it replaces. */
const whenEmpty = new Map<string, Encoded | undefined>();

export async function storeDataset(name: string, data: unknown, fileName?: string): Promise<void> {
  const file = (await asFile(name, data, fileName)) ?? whenEmpty.get(name);
  assertRequest(file, `The dataset "${name}" has no columns. Send an empty table as its columns, such as { id: [] }.`);
  whenEmpty.set(name, file.emptied && { ...file, blob: file.emptied });
  const dataset = { id: newId(), name, blob: file.blob, fileName: file.fileName };
  useWorkspace.setState(({ datasets }) => ({ datasets: new Map(datasets).set(name, dataset) }));
}
