/** Delivers the files of a run. A browser drops downloads that come too fast, so many files go into one zip. */
import { download } from "./transfer";

export const MAX_SEPARATE_DOWNLOADS = 5;

export async function downloadZip(files: Map<string, Blob>): Promise<void> {
  const { BlobReader, BlobWriter, ZipWriter } = await import("@zip.js/zip.js/lib/zip-core-custom.js");
  const zip = new ZipWriter(new BlobWriter(), { level: 0, useWebWorkers: false });
  // An entry must not lead out of the folder that the zip is unpacked in.
  for (const [path, blob] of files) await zip.add(path.replace(/^(\.{0,2}\/)+/, ""), new BlobReader(blob));
  download("outputs.zip", await zip.close());
}

export async function downloadAll(files: Map<string, Blob>): Promise<void> {
  // A download has no folder, so files of one name in several folders need the zip too.
  const names = new Set([...files.keys()].map((path) => path.split("/").at(-1)));
  if (files.size > MAX_SEPARATE_DOWNLOADS || names.size < files.size) return downloadZip(files);
  for (const [path, blob] of files) download(path, blob);
}
