/** Writes and reads a backup's zip. Contents stream from Blob to Blob, so large files use no page memory. */
import {
  BlobReader,
  BlobWriter,
  configure,
  type FileEntry,
  type LocalDirectory,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import { nameOf } from "../flow/library";
import type { SavedFlow } from "../storage/flows";
import { bytes, freeName } from "../ui/words";
import { BACKUP_FORMAT, MANIFEST } from "./format";
import {
  BACKUP_VERSION,
  backupError,
  damagedBackupError,
  type Manifest,
  type ManifestEntry,
  PARTS,
  type Part,
  parseFlow,
  parseManifest,
} from "./manifest";
import type { Snapshot } from "./snapshot";

// Use the browser's native streams, which need no extra script or WebAssembly file.
configure({ useWebWorkers: false });

/** The guard against zip bombs. We write uncompressed zips, but a user may have zipped one again. */
const MAX_COMPRESSION_RATIO = 100;
const MAX_JSON_BYTES = 100e6;
/**
 * Entries of a larger zip are sliced from it, not copied, which uses no memory. Smaller ones are copied, because a
 * private window stores a slice only as a reference to the zip.
 */
const MAX_BYTES_COPIED = 32e6;
const STORED = 0;

export interface ProgressOptions {
  signal: AbortSignal;
  onProgress(fraction: number): void;
}

/** A file that was left out has no blob. */
export type UnpackedEntry = ManifestEntry & { blob?: Blob };

export interface Backup {
  created: number;
  flows: SavedFlow[];
  files: UnpackedEntry[];
  catalog: UnpackedEntry[];
}

const sizeOf = (items: ManifestEntry[]): number => items.reduce((sum, { size, entry }) => sum + (entry ? size : 0), 0);

/** Returns a function that makes the zip.js options for each entry in turn, reporting overall progress. */
function progressOver(items: ManifestEntry[], { signal, onProgress }: ProgressOptions) {
  const total = sizeOf(items) || 1;
  let started = 0;
  return (size: number) => {
    const before = started;
    started += size;
    return { signal, onprogress: async (done: number) => onProgress((before + done) / total) };
  };
}

/** Returns a function that makes entry names which are unique, valid on every system, and stay inside their folder. */
function entryNamer(): (path: string) => string {
  const usedNames = new Set<string>();
  const safe = (part: string) => part.replace(/[\p{Cc}\\:*?"<>|]|^\s|[\s.]$|^$/gu, "_");
  return (path) => {
    const wanted = path.toWellFormed().split("/").map(safe).join("/");
    const lower = wanted.toLowerCase();
    const free = usedNames.has(lower) ? freeName(lower, usedNames) : lower;
    usedNames.add(free);
    return wanted + free.slice(lower.length);
  };
}

export async function pack(work: Snapshot, created: number, progress: ProgressOptions): Promise<Blob> {
  const named = entryNamer();
  const parts: Record<Part, UnpackedEntry[]> = {
    flows: work.flows.map(({ id, flow, modified }) => {
      const blob = new Blob([JSON.stringify(flow, null, 2)]);
      const name = nameOf(flow).replaceAll("/", "_").slice(0, 80);
      return { key: id, size: blob.size, modified, entry: named(`flows/${name}.lite.json`), blob };
    }),
    files: [...work.files].map(([key, { size, modified, blob }]) => {
      return { key, size, modified, entry: blob && named(`files/${key}`), blob };
    }),
    catalog: [...work.store].map(([key, { blob }]) => ({ key, size: blob.size, entry: named(`catalog/${key}`), blob })),
  };
  const manifest: Manifest = { format: BACKUP_FORMAT, version: BACKUP_VERSION, created, ...parts };
  const text = JSON.stringify(manifest, (key, value) => (key === "blob" ? undefined : value), 2);
  const items = PARTS.flatMap((part) => parts[part]);
  const [zip, options] = [new ZipWriter(new BlobWriter(), { level: 0 }), progressOver(items, progress)];
  await zip.add(MANIFEST, new BlobReader(new Blob([text])));
  for (const { key, size, modified, entry, blob } of items) {
    if (!entry || !blob) continue;
    await zip
      .add(entry, new BlobReader(blob), { ...options(size), lastModDate: new Date(modified || created) })
      .catch((error) => {
        throw backupError(`No backup was made: ${key} could not be copied. The disk may be full. (${error})`);
      });
  }
  return zip.close();
}

async function entriesIn(blob: Blob): Promise<Map<string, FileEntry>> {
  try {
    const entries = await new ZipReader(new BlobReader(blob), { checkCrc32: true }).getEntries();
    return new Map(entries.flatMap((entry) => (entry.directory ? [] : [[entry.filename, entry]])));
  } catch {
    if ((await blob.slice(0, 2).text()) === "PK")
      throw damagedBackupError("it is cut short, or its list of contents is broken");
    throw backupError("This is not a backup of Lite Flows: it is not a zip.");
  }
}

/** zip.js checks the CRC and stops at the entry's declared size, so an entry cannot unpack to more than it declares. */
async function contentOf(zip: Blob, entry: FileEntry, options = {}): Promise<Blob> {
  try {
    if (entry.compressionMethod !== STORED || zip.size <= MAX_BYTES_COPIED)
      return await entry.getData(new BlobWriter(), options);
    await entry.getData(new WritableStream(), options);
    const start = (entry.localDirectory as LocalDirectory).dataOffset;
    return zip.slice(start, start + entry.uncompressedSize);
  } catch (error) {
    if (error instanceof DOMException || error instanceof TypeError)
      throw backupError(`${entry.filename} could not be unpacked. It is damaged, or the disk is full. (${error})`);
    throw damagedBackupError(`${entry.filename} is corrupted`);
  }
}

/** Reads and checks every byte. */
export async function unpack(zip: Blob, progress: ProgressOptions): Promise<Backup> {
  const entries = await entriesIn(zip);
  function checkCompressionRatio(size: number): void {
    if (size > zip.size * MAX_COMPRESSION_RATIO)
      throw backupError(
        `This zip unpacks to ${bytes(size)}, over ${MAX_COMPRESSION_RATIO} times its size, which is the limit.`,
      );
  }
  const checkJson = (name: string, size: number) => {
    if (size > MAX_JSON_BYTES) throw backupError(`${name} is over ${bytes(MAX_JSON_BYTES)}, which is the limit.`);
  };

  const first = entries.get(MANIFEST);
  if (!first) throw backupError(`This is not a backup of Lite Flows: it has no ${MANIFEST}.`);
  checkCompressionRatio(first.uncompressedSize);
  checkJson(MANIFEST, first.uncompressedSize);
  const manifest = parseManifest(await (await contentOf(zip, first)).text());
  const listed = PARTS.flatMap((part) => manifest[part]);
  for (const { entry, size } of listed) {
    if (entry === undefined) continue;
    if (!entries.has(entry)) throw damagedBackupError(`${entry} is missing`);
    if (entries.get(entry)?.uncompressedSize !== size) throw damagedBackupError(`${entry} has the wrong size`);
  }
  checkCompressionRatio(sizeOf(listed));
  for (const { entry = "", size } of manifest.flows) checkJson(entry, size);

  const options = progressOver(listed, progress);
  async function unpackPart(part: Part): Promise<UnpackedEntry[]> {
    const items: UnpackedEntry[] = [];
    for (const { key, size, modified, entry } of manifest[part]) {
      const found = entry === undefined ? undefined : entries.get(entry);
      items.push({ key, size, modified, entry, blob: found && (await contentOf(zip, found, options(size))) });
    }
    return items;
  }
  const flows: SavedFlow[] = [];
  for (const { key, modified = 0, entry = "", blob } of await unpackPart("flows"))
    flows.push({ id: key, modified, flow: parseFlow(await (blob as Blob).text(), entry) });
  return { created: manifest.created, flows, files: await unpackPart("files"), catalog: await unpackPart("catalog") };
}
