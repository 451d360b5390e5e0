/**
 * Keeps the parsed columns of stored files on disk, within a budget. It is only a cache, so any failure is ignored.
 * An entry's file starts with a line of JSON, its label. lite/formats/reading/parsed_file.py has the format of the rest.
 */
import { create } from "zustand";
import { queue } from "../base/queue";
import manifest from "../generated/assets.json";
import { database, isDurable, readAll } from "./database";
import { isTemporary, MAX_STORED_BYTES } from "./files";
import { handlesIn, parseFolder } from "./parseFolder";
import { useWorkspace } from "./workspace";
import type { ParseCache, ParsedEntry } from "./workspaceTypes";

/** These names change with the content of the engine's code. */
const RELEASE = `${manifest.snapshot} ${manifest.duckdb}`;
const MAX_BYTES = 2 ** 30;
const MAX_ENTRIES = 64;
const MAX_SHARE_OF_QUOTA = 0.2;
/** The cache leaves at least this much of the quota free. */
const FREE_SHARE = 0.5;
const MAX_LABEL_BYTES = 2 ** 19;
// Storage that does not answer must not block the start.
const START_WAIT_MS = 1000;

interface Label {
  release: string;
  ids: string[];
}

interface Found extends ParsedEntry {
  modified: number;
}

/** It is no part of `useWorkspace`, since a change to it changes no result. */
export const useParseCache = create<{ parsed?: ParseCache }>(() => ({}));

const enqueue = queue();

/** A host's data and a linked folder's files are temporary, and a larger file has no copy. */
function storedIds(): Set<string> {
  const files = [...useWorkspace.getState().files.values()];
  return new Set(files.filter((file) => !isTemporary(file) && file.size <= MAX_STORED_BYTES).map(({ id }) => id));
}

/** Undefined for an entry that is half written, damaged or of another release. */
async function readEntry(handle: FileSystemFileHandle): Promise<Found | undefined> {
  try {
    const file = await handle.getFile();
    const start = new Uint8Array(await file.slice(0, MAX_LABEL_BYTES).arrayBuffer());
    const end = start.indexOf("\n".charCodeAt(0));
    const { release, ids }: Label = JSON.parse(new TextDecoder().decode(start.subarray(0, end)));
    const entry = { key: handle.name, ids: [...ids], blob: file.slice(end + 1), modified: file.lastModified };
    return release === RELEASE ? entry : undefined;
  } catch {
    return undefined;
  }
}

/** Removes the entries whose files are gone, and the oldest ones that leave no room for `incoming`. Returns the budget. */
async function prune(incoming?: ParsedEntry): Promise<number> {
  const folder = await parseFolder(database()?.name ?? "", false).catch(() => undefined);
  const handles = folder ? await handlesIn<FileSystemFileHandle>(folder) : [];
  const found = (await Promise.all(handles.map(readEntry))).filter((entry) => entry !== undefined);
  const { quota = 0, usage = 0 } = await navigator.storage.estimate();
  const others = usage - found.reduce((sum, { blob }) => sum + blob.size, 0);
  const maxBytes = Math.max(0, Math.min(MAX_BYTES, quota * MAX_SHARE_OF_QUOTA, quota * (1 - FREE_SHARE) - others));
  const [stored, entries] = [storedIds(), new Map<string, Blob>()];
  let room = maxBytes - (incoming && incoming.blob.size <= maxBytes ? incoming.blob.size : 0);
  for (const { key, ids, blob } of found.sort((a, b) => b.modified - a.modified)) {
    const fits = blob.size <= room && entries.size < MAX_ENTRIES;
    if (!fits || key === incoming?.key || !ids.every((id) => stored.has(id))) continue;
    entries.set(key, blob);
    room -= blob.size;
  }
  useParseCache.setState({ parsed: { entries, storedIds: stored, maxBytes } });
  await Promise.allSettled(
    handles.filter(({ name }) => !entries.has(name)).map(({ name }) => folder?.removeEntry(name)),
  );
  return maxBytes;
}

/** The browser puts a written file in place only once it is closed. */
async function write(entry: ParsedEntry): Promise<void> {
  const { key, ids, blob } = entry;
  const copied = new Set(
    [...(await readAll("files")).records.values()].flatMap((file) => (file.blob ? [file.id] : [])),
  );
  if (!ids.every((id) => copied.has(id)) || blob.size > (await prune(entry))) return;
  const folder = await parseFolder(database()?.name ?? "", true);
  const stream = await (await folder.getFileHandle(key, { create: true })).createWritable();
  await new Blob([`${JSON.stringify({ release: RELEASE, ids } satisfies Label)}\n`, blob]).stream().pipeTo(stream);
}

const refresh = (): Promise<unknown> => enqueue(() => prune()).catch(() => {});

export function keepParsed(entry: ParsedEntry): void {
  enqueue(() => write(entry)).catch(() => {});
  void refresh();
}

/** Call it once the files are loaded. */
export async function openParseCache(): Promise<void> {
  if (!isDurable() || !globalThis.FileSystemFileHandle?.prototype.createWritable) return;
  useWorkspace.subscribe(({ files, revision }, before) => {
    const { parsed } = useParseCache.getState();
    // The engine may open a new file before the folder has been listed again.
    if (parsed && files !== before.files) useParseCache.setState({ parsed: { ...parsed, storedIds: storedIds() } });
    if (files !== before.files || revision !== before.revision) void refresh();
  });
  await Promise.race([refresh(), new Promise((resolve) => setTimeout(resolve, START_WAIT_MS))]);
}
