/** Saves the files that a run wrote under the name of a linked folder. It replaces only our own without asking. */
import { useEffect } from "react";
import { EngineError, failureOf } from "../base/errors";
import type { CallOutputs } from "../engine/protocol";
import type { FlowDocument, Reference } from "../generated/types";
import { addTemporaryFiles } from "../storage/files";
import { type Draft, draftAt, fileAt, versionOf } from "../storage/folderHandles";
import { type FolderLink, linkAt, recordWritten, saveLink, writtenVersion } from "../storage/folderLinks";
import { betweenScans, linkedFileId, scanFolders } from "../storage/folderScan";
import { useWorkspace } from "../storage/workspace";
import type { Workspace } from "../storage/workspaceTypes";
import { closeDialog, showDialog } from "../ui/Dialog";
import { listed } from "../ui/words";
import { escapeParameters } from "./document";
import { filesUsedBy } from "./folderInputs";

export interface FolderOutput {
  link: FolderLink;
  path: string;
  blob: Blob;
  /** It was built on the file that was there, as by appending. */
  isUpdate: boolean;
}

/** The versions of other people's files that the user has agreed to replace, by path. */
export type Consent = Map<string, string>;

const refusal = (message: string) => EngineError.of("file", message);

/** Removes them from the run's downloads. */
export function takeFolderOutputs({ downloads, kept }: CallOutputs): FolderOutput[] {
  return [...downloads].flatMap(([path, blob]) => {
    const link = linkAt(path);
    if (!link) return [];
    downloads.delete(path);
    return { link, path, blob, isUpdate: kept.delete(path) };
  });
}

const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/"));

/** A step that reads a folder would add these results to its rows at the next run. */
async function checkNotReadBack(flow: FlowDocument, outputs: FolderOutput[]): Promise<void> {
  // The log of a Delta table says which of its files to read.
  if (outputs.some(({ path }) => path.includes("/_delta_log/"))) return;
  const used = await betweenScans(() => {
    addTemporaryFiles(outputs.filter(({ path }) => !useWorkspace.getState().files.has(path)));
    return filesUsedBy(flow);
  }).finally(scanFolders);
  const written = new Set(outputs.map(({ path }) => path));
  const readerOf = ({ node, access }: Reference) =>
    access === "read" ? flow.nodes.find(({ id, type }) => id === node && type === "read") : undefined;
  const readBack = used.find(
    (file) =>
      written.has(file.name) && readerOf(file) && readerOf(file)?.settings?.path !== escapeParameters(file.name),
  );
  if (!readBack) return;
  const { name, node } = readBack;
  const folder = String(readerOf(readBack)?.settings?.path).replace(/\/$/, "");
  // Leaving out the subfolders must drop all the results, and none of the data.
  const isApart = used.every(
    (file) => file.node !== node || written.has(file.name) !== (escapeParameters(folderOf(file.name)) === folder),
  );
  const message = `The next run would read ${name} as data, so it was not saved. Save it in a folder that this step does not read, or give the step a file pattern.`;
  const choices = isApart
    ? [{ label: "Do not read subfolders", path: ["recursive"], value: false, node, also: [] }]
    : [];
  throw new EngineError({ ...refusal(message).failure, node, choices });
}

async function foreignFiles(outputs: FolderOutput[]): Promise<Consent> {
  const found: Consent = new Map();
  for (const { link, path } of outputs) {
    const file = await fileAt(link.handle, path).catch((error) => {
      throw refusal(`${path} cannot be saved. ${failureOf(error).message}`);
    });
    if (file && versionOf(file) !== (await writtenVersion(link, path))) found.set(path, versionOf(file));
  }
  return found;
}

const notOurs = (paths: string[]) =>
  paths.length > 1
    ? `${listed(paths)} were not written by Lite Flows, or have been changed since.`
    : `${paths[0]} was not written by Lite Flows, or has been changed since.`;

interface QuestionProps {
  foreign: string[];
  locked: FolderLink[];
  /** Whether all of `foreign` are added to, rather than replaced. */
  areUpdates: boolean;
  onAnswer(isAllowed: boolean): void;
}

function Question({ foreign, locked, areUpdates, onAnswer }: QuestionProps) {
  // Closing the dialog in any way is a no. After a yes, this comes too late to count.
  useEffect(() => () => onAnswer(false), [onAnswer]);
  async function allow() {
    for (const { handle } of locked) await handle.requestPermission({ mode: "readwrite" }).catch(() => {});
    onAnswer(true);
    closeDialog();
  }
  return (
    <div className="stack">
      {foreign.length > 0 && <p>{notOurs(foreign)} Saving changes what is on your computer, and cannot be undone.</p>}
      {locked.length > 0 && (
        <p>The browser will ask you to allow changes in {listed(locked.map(({ name }) => name))}.</p>
      )}
      <footer>
        <button type="button" onClick={closeDialog}>
          Cancel
        </button>
        <button type="button" className={foreign.length > 0 ? "danger" : "primary"} onClick={allow}>
          {foreign.length === 0 ? "Save" : areUpdates ? "Change" : "Replace"}
        </button>
      </footer>
    </div>
  );
}

async function withoutWriteAccess(outputs: FolderOutput[]): Promise<FolderLink[]> {
  const links = [...new Set(outputs.map(({ link }) => link))];
  const states = await Promise.all(links.map(({ handle }) => handle.queryPermission({ mode: "readwrite" })));
  return links.filter((_, index) => states[index] !== "granted");
}

/** Asks whatever must be asked before anything of the run is saved. An automatic run fails instead. */
export async function approveOutputs(
  flow: FlowDocument | undefined,
  outputs: FolderOutput[],
  mayAsk: boolean,
): Promise<Consent> {
  if (outputs.length === 0) return new Map();
  if (flow) await checkNotReadBack(flow, outputs);
  const [consent, locked] = [await foreignFiles(outputs), await withoutWriteAccess(outputs)];
  const [foreign, names] = [[...consent.keys()], listed(locked.map(({ name }) => name))];
  if (foreign.length + locked.length === 0) return consent;
  if (!mayAsk) {
    const cause = foreign.length > 0 ? notOurs(foreign) : `The browser needs your permission to save in ${names}.`;
    throw refusal(`${cause} Click Run, and you will be asked.`);
  }
  const areUpdates = outputs.every(({ path, isUpdate }) => isUpdate || !consent.has(path));
  const isAllowed = await new Promise<boolean>((onAnswer) =>
    showDialog({
      title: foreign.length > 0 ? `${areUpdates ? "Change" : "Replace"} ${listed(foreign, 2)}?` : `Save in ${names}?`,
      body: <Question {...{ foreign, locked, areUpdates, onAnswer }} />,
    }),
  );
  if (!isAllowed) throw EngineError.of("stopped", "Stopped.");
  if ((await withoutWriteAccess(outputs)).length > 0) throw refusal(`The browser did not allow saving in ${names}.`);
  for (const link of locked) await saveLink({ ...link, access: "readwrite" });
  return consent;
}

/** `seen` has the files as the run found them. */
async function checkUnchanged(outputs: FolderOutput[], consent: Consent, seen: Workspace["files"]): Promise<void> {
  const foreign = await foreignFiles(outputs);
  for (const { link, path, isUpdate } of outputs) {
    const file = isUpdate ? await fileAt(link.handle, path) : undefined;
    const isStale = isUpdate && (file && linkedFileId(link, path, file)) !== seen.get(path)?.id;
    if (isStale || (foreign.has(path) && foreign.get(path) !== consent.get(path)))
      throw refusal(`${path} changed while the flow ran, so it was not replaced. Run again.`);
  }
}

/** Every file is written in full before the first takes its place. Returns their ids in the workspace, by path. */
export async function saveOutputs(
  outputs: FolderOutput[],
  consent: Consent,
  seen: Workspace["files"],
): Promise<Map<string, string>> {
  const saved = new Map<string, string>();
  if (outputs.length === 0) return saved;
  await betweenScans(async (finished) => {
    await checkUnchanged(outputs, consent, seen);
    const drafts = new Map<FolderOutput, Draft>();
    let current = "";
    try {
      for (const output of outputs) {
        current = output.path;
        const draft = await draftAt(output.link.handle, output.path);
        drafts.set(output, draft);
        await draft.write(output.blob);
      }
      for (const [output, draft] of drafts) {
        const { link, path } = output;
        current = path;
        const file = await draft.publish();
        drafts.delete(output);
        finished(link, path, file);
        saved.set(path, linkedFileId(link, path, file));
        await recordWritten(link, path, versionOf(file));
      }
    } catch (error) {
      await Promise.allSettled([...drafts.values()].map((draft) => draft.discard()));
      const done = saved.size > 0 ? ` Only ${listed([...saved.keys()])} had been saved by then.` : "";
      const message = `${current} could not be saved. Close it if another program has it open.${done} (${failureOf(error).message})`;
      throw EngineError.of(saved.size > 0 ? PARTLY_SAVED : "file", message);
    }
  }).finally(scanFolders);
  return saved;
}

/** The code of a failure after which some of the run's files are in their folder. */
export const PARTLY_SAVED = "partly_saved";
