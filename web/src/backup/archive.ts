/** A backup as a zip. Contents stream from Blob to Blob, so their size costs the page no memory. */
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
  damage,
  type Listed,
  type Manifest,
  PARTS,
  type Part,
  parseFlow,
  parseManifest,
  refusal,
} from "./manifest";
import type { Snapshot } from "./snapshot";

// The browser's own streams need no script or WebAssembly file beside the page.
configure({ useWebWorkers: false });

/** Our own zips are not compressed. One that was packed again may be, up to this ratio. */
const MOST_GROWTH = 100;
const MOST_JSON_BYTES = 100e6;
/** A larger zip is sliced, which takes no memory. A private window stores no copy of a slice, so it needs the zip. */
const MOST_BYTES_COPIED = 32e6;
const STORED = 0;

export interface Watch {
  signal: AbortSignal;
  onProgress(fraction: number): void;
}

/** A file that was left out has no blob. */
export type Unpacked = Listed & { blob?: Blob };

export interface Backup {
  created: number;
  flows: SavedFlow[];
  files: Unpacked[];
  catalog: Unpacked[];
}

const sizeOf = (items: Listed[]): number => items.reduce((sum, { size, entry }) => sum + (entry ? size : 0), 0);

/** Gives the options for each entry in turn. */
function progressOver(items: Listed[], { signal, onProgress }: Watch) {
  const total = sizeOf(items) || 1;
  let started = 0;
  return (size: number) => {
    const before = started;
    started += size;
    return { signal, onprogress: async (done: number) => onProgress((before + done) / total) };
  };
}

/** A name that unzips within its folder on any system, and over no other entry. */
function entryNamer(): (path: string) => string {
  const taken = new Set<string>();
  const safe = (part: string) => part.replace(/[\p{Cc}\\:*?"<>|]|^\s|[\s.]$|^$/gu, "_");
  return (path) => {
    const wanted = path.toWellFormed().split("/").map(safe).join("/");
    const lower = wanted.toLowerCase();
    const free = taken.has(lower) ? freeName(lower, taken) : lower;
    taken.add(free);
    return wanted + free.slice(lower.length);
  };
}

export async function pack(work: Snapshot, created: number, watch: Watch): Promise<Blob> {
  const named = entryNamer();
  const parts: Record<Part, Unpacked[]> = {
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
  const [zip, options] = [new ZipWriter(new BlobWriter(), { level: 0 }), progressOver(items, watch)];
  await zip.add(MANIFEST, new BlobReader(new Blob([text])));
  for (const { key, size, modified, entry, blob } of items) {
    if (!entry || !blob) continue;
    await zip
      .add(entry, new BlobReader(blob), { ...options(size), lastModDate: new Date(modified || created) })
      .catch((error) => {
        throw refusal(`No backup was made: ${key} could not be copied. The disk may be full. (${error})`);
      });
  }
  return zip.close();
}

async function entriesIn(blob: Blob): Promise<Map<string, FileEntry>> {
  try {
    const entries = await new ZipReader(new BlobReader(blob), { checkCrc32: true }).getEntries();
    return new Map(entries.flatMap((entry) => (entry.directory ? [] : [[entry.filename, entry]])));
  } catch {
    if ((await blob.slice(0, 2).text()) === "PK") throw damage("it is cut short, or its list of contents is broken");
    throw refusal("This is not a backup of Lite Flows: it is not a zip.");
  }
}

/** zip.js checks the CRC, and stops at the size that an entry declares, so one that lies unpacks no further. */
async function contentOf(zip: Blob, entry: FileEntry, options = {}): Promise<Blob> {
  try {
    if (entry.compressionMethod !== STORED || zip.size <= MOST_BYTES_COPIED)
      return await entry.getData(new BlobWriter(), options);
    await entry.getData(new WritableStream(), options);
    const start = (entry.localDirectory as LocalDirectory).dataOffset;
    return zip.slice(start, start + entry.uncompressedSize);
  } catch (error) {
    if (error instanceof DOMException || error instanceof TypeError)
      throw refusal(`${entry.filename} could not be unpacked. It is damaged, or the disk is full. (${error})`);
    throw damage(`${entry.filename} is not as it was written`);
  }
}

/** Reads and checks every byte. */
export async function unpack(zip: Blob, watch: Watch): Promise<Backup> {
  const entries = await entriesIn(zip);
  function checkGrowth(size: number): void {
    if (size > zip.size * MOST_GROWTH)
      throw refusal(`This zip unpacks to ${bytes(size)}, over ${MOST_GROWTH} times its size, which is the limit.`);
  }
  const checkJson = (name: string, size: number) => {
    if (size > MOST_JSON_BYTES) throw refusal(`${name} is over ${bytes(MOST_JSON_BYTES)}, which is the limit.`);
  };

  const first = entries.get(MANIFEST);
  if (!first) throw refusal(`This is not a backup of Lite Flows: it has no ${MANIFEST}.`);
  checkGrowth(first.uncompressedSize);
  checkJson(MANIFEST, first.uncompressedSize);
  const manifest = parseManifest(await (await contentOf(zip, first)).text());
  const listed = PARTS.flatMap((part) => manifest[part]);
  for (const { entry, size } of listed) {
    if (entry === undefined) continue;
    if (!entries.has(entry)) throw damage(`${entry} is missing`);
    if (entries.get(entry)?.uncompressedSize !== size) throw damage(`${entry} has the wrong size`);
  }
  checkGrowth(sizeOf(listed));
  for (const { entry = "", size } of manifest.flows) checkJson(entry, size);

  const options = progressOver(listed, watch);
  async function unpacked(part: Part): Promise<Unpacked[]> {
    const items: Unpacked[] = [];
    for (const { key, size, modified, entry } of manifest[part]) {
      const found = entry === undefined ? undefined : entries.get(entry);
      items.push({ key, size, modified, entry, blob: found && (await contentOf(zip, found, options(size))) });
    }
    return items;
  }
  const flows: SavedFlow[] = [];
  for (const { key, modified = 0, entry = "", blob } of await unpacked("flows"))
    flows.push({ id: key, modified, flow: parseFlow(await (blob as Blob).text(), entry) });
  return { created: manifest.created, flows, files: await unpacked("files"), catalog: await unpacked("catalog") };
}
