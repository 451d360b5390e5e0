/** Brings the linked folders up to date before a run, and waits for the files that are still being written. */
import { create } from "zustand";
import { EngineError } from "../base/errors";
import { engine } from "../engine/engine";
import type { FlowDocument, Reference } from "../generated/types";
import { type FolderLink, linkAt, useFolders } from "../storage/folderLinks";
import { scanFolders } from "../storage/folderScan";
import { useWorkspace } from "../storage/workspace";
import { publishFlowsToEngine } from "./library";

const RETRY_MS = 500;

/** The file that a run is waiting for. */
export const useAwaitedFile = create<{ path?: string }>(() => ({}));

/** The files that a flow would read and write now, through its subflows too. */
export async function filesUsedBy(flow: FlowDocument): Promise<Reference[]> {
  publishFlowsToEngine();
  const { users } = (await engine.call("usage", { flows: { flow } })).value;
  return users.flatMap(({ kind, references }) =>
    kind === "flow" ? references.filter((each) => each.kind === "file") : [],
  );
}

export const linksAmong = (files: Reference[]): FolderLink[] => [
  ...new Set(files.flatMap(({ name }) => linkAt(name) ?? [])),
];

/** Why a folder's files cannot be read now, if they cannot. */
export function problemWith({ name }: FolderLink, { states } = useFolders.getState()): string | undefined {
  const state = states.get(name);
  return state?.status === "locked"
    ? `The browser needs your permission to read the linked folder ${name} again.`
    : state?.problem;
}

/** The browser asks only just after a click. Without one, the folder stays locked. */
export async function askForAccess({ handle, access }: FolderLink): Promise<void> {
  await handle.requestPermission({ mode: access }).catch(() => {});
  await scanFolders();
}

export const waitingFiles = (): string[] =>
  [...useFolders.getState().states.values()].flatMap(({ waiting }) => waiting);

/**
 * The first file that the flow must wait for. Whether it reads a new file is known only once that is listed, so it waits
 * for all that were there `atStart`. Later ones are left to the next run, or a busy folder would never let it begin.
 */
async function unfinishedFile(flow: FlowDocument, atStart: Set<string>): Promise<string | undefined> {
  const [{ links }, waiting] = [useFolders.getState(), waitingFiles()];
  if (waiting.length === 0 && !links.some((link) => problemWith(link))) return undefined;
  const used = await filesUsedBy(flow);
  const problem = linksAmong(used)
    .map((link) => problemWith(link))
    .find(Boolean);
  if (problem) throw EngineError.of("file", problem);
  const [names, { files }] = [new Set(used.map(({ name }) => name)), useWorkspace.getState()];
  return waiting.find((path) => names.has(path) || (atStart.has(path) && !files.get(path)?.isBusy));
}

export async function waitForFolders(flow: FlowDocument, signal: AbortSignal): Promise<void> {
  const { links } = useFolders.getState();
  if (links.length === 0) return;
  await scanFolders();
  const atStart = new Set(waitingFiles());
  try {
    for (let path = await unfinishedFile(flow, atStart); path; path = await unfinishedFile(flow, atStart)) {
      useAwaitedFile.setState({ path });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      if (signal.aborted) throw EngineError.of("stopped", "Stopped.");
      await scanFolders();
    }
  } finally {
    useAwaitedFile.setState({ path: undefined });
  }
}

/** For a click on Run. The engine may be too slow to say in time which folders the flow uses, so their names decide. */
export async function askForFoldersOf(flow: FlowDocument): Promise<void> {
  const { links, states } = useFolders.getState();
  const isNamed = ({ name }: FolderLink) => JSON.stringify(flow).includes(JSON.stringify(name).slice(0, -1));
  for (const link of links) if (states.get(link.name)?.status === "locked" && isNamed(link)) await askForAccess(link);
}
