/**
 * Stores the files that the user adds. It asks before replacing a file that another flow uses, or removing any file.
 */

import { queue } from "../base/queue";
import { compareWithStored, type Difference } from "../storage/compareFiles";
import {
  addFiles,
  addTemporaryFiles,
  type IncomingFile,
  isWithin,
  pathsWithin,
  removeTemporaryFiles,
  reopenFile,
} from "../storage/files";
import { linkAt, useFolders } from "../storage/folderLinks";
import { useWorkspace } from "../storage/workspace";
import { pickIncomingFiles } from "../ui/transfer";
import { listed, pluralize } from "../ui/words";
import { trackSave } from "./autosave";
import { escapeParameters, remove } from "./document";
import { changeFiles, offerUndo, revertChange } from "./fileChanges";
import {
  askToRemoveMissing,
  askToReplace,
  type Conflict,
  type Users,
  usersOfFiles,
  usersOrUnknown,
} from "./fileDialogs";
import { rewire, stepsNaming } from "./fileSteps";
import { isSame } from "./merge";
import { goTo, useScreen } from "./screen";
import { edit, isRefused, select, useFlow } from "./store";

export const rootOf = (path: string): string => path.split("/")[0] as string;

/**
 * Makes the open flow read the name that a file or folder was stored under. Returns the ids of the steps that read it.
 */
export type ConnectSteps = (name: string) => string[];

/** An incoming file or folder that has the same name as a stored one. */
interface NameClash extends Difference {
  root: string;
  incomingFiles: IncomingFile[];
}

/** The context of one drop or file selection, including the flow that was open at the time. */
interface ImportContext {
  flowId: string;
  connectSteps: ConnectSteps;
  /** The same, for when the user has just asked to see the file. */
  onRequest: ConnectSteps;
  users: Users;
}

const BEFORE_EXTENSION = /(?<=.)(?=(\.[a-z]\w*){0,2}$)/i;
const enqueue = queue();

/** A run waits for this, or it would read the file that is about to be replaced. */
export const pendingImports = (): Promise<void> => enqueue(async () => {});

let clicks = 0;
addEventListener("pointerdown", () => clicks++, true);

/** Comparing takes a moment. If the user has clicked, or gone to another flow, screen or step meanwhile, they stay there. */
function withoutDisturbing(connectSteps: ConnectSteps): ConnectSteps {
  const place = () => ({ selection: useFlow.getState().selection, screen: useScreen.getState().screen, clicks });
  const flowId = useFlow.getState().id;
  let expected = place();
  return (name) => {
    if (useFlow.getState().id !== flowId) return [];
    const [before, steps] = [place(), connectSteps(name)];
    if (isSame(before, expected)) {
      expected = place();
    } else {
      select(...before.selection);
      goTo(before.screen);
    }
    return steps;
  };
}

/** A linked folder would hide files that were stored under its name. */
function besideLinkedFolders(file: IncomingFile, usedNames: Set<string>): IncomingFile {
  const name = linkAt(file.path)?.name;
  return name ? { ...file, path: numberedName(name, /$/, usedNames) + file.path.slice(name.length) } : file;
}

export function importFiles(given: IncomingFile[], onRequest: ConnectSteps = () => []): Promise<void> {
  if (isRefused()) return Promise.resolve();
  const flowId = useFlow.getState().id;
  const connectSteps = withoutDisturbing(onRequest);
  return trackSave(
    enqueue(async () => {
      const usedNames = storedRoots();
      const incomingFiles = given.map((file) => besideLinkedFolders(file, usedNames));
      const newFiles = incomingFiles.filter(({ path }) => !usedNames.has(rootOf(path)));
      if (newFiles.length > 0) void trackSave(addFiles(newFiles));
      const clashes: NameClash[] = [];
      for (const [root, within] of Map.groupBy(incomingFiles, ({ path }) => rootOf(path))) {
        if (usedNames.has(root))
          clashes.push({ root, incomingFiles: within, ...(await compareWithStored(root, within)) });
        else connectSteps(root);
      }
      const isHarmless = clashes.every(({ changed, missing }) => changed.length + missing.length === 0);
      await resolveClashes(clashes, {
        flowId,
        connectSteps,
        onRequest,
        users: isHarmless ? [] : await usersOrUnknown(),
      });
    }),
  );
}

const storedRoots = (): Set<string> =>
  new Set([
    ...[...useWorkspace.getState().files.keys()].map(rootOf),
    ...useFolders.getState().links.map(({ name }) => name),
  ]);
const removedBy = ({ mustReplaceAll, missing }: NameClash): string[] => (mustReplaceAll ? missing : []);
const othersOf = ({ users, flowId }: ImportContext): Users =>
  users?.filter(({ kind, id }) => kind !== "flow" || id !== flowId) ?? null;

async function resolveClashes(clashes: NameClash[], context: ImportContext): Promise<void> {
  const others = othersOf(context);
  const needsConfirmation = (clash: NameClash) =>
    removedBy(clash).length > 0 || (clash.changed.length > 0 && usersOfFiles(others, clash.changed)?.length !== 0);
  const [toConfirm, free] = [clashes.filter(needsConfirmation), clashes.filter((clash) => !needsConfirmation(clash))];
  if (free.length > 0) await overwrite(free, context);
  if (toConfirm.length === 0) return askAboutMissing(free, context);
  const keptCopies: KeptCopy[] = [];
  for (const clash of toConfirm) keptCopies.push(await storeAsCopy(clash, context));
  askToReplace(keptCopies, async () => {
    await enqueue(() => replace(keptCopies, context));
    askAboutMissing(clashes, context);
  });
}

function askAboutMissing(clashes: NameClash[], { users }: ImportContext): void {
  const missing = clashes.flatMap((clash) => (clash.mustReplaceAll ? [] : clash.missing));
  if (missing.length > 0) askToRemoveMissing(missing, users);
}

function numberedName(name: string, place: RegExp, usedNames: Set<string>): string {
  for (let number = 2; ; number++) {
    const free = name.replace(place, ` (${number})`);
    if (!usedNames.has(free)) return free;
  }
}

/** The name itself if no stored file or folder has it, or else one such as `export (2).csv`. */
export const freeFileName = (name: string): string =>
  storedRoots().has(name) ? numberedName(name, BEFORE_EXTENSION, storedRoots()) : name;

/** Such as `export (2).csv`. If another flow's pattern would match that, it is `export (2)/export.csv`. */
async function copyOf(
  { root, incomingFiles }: NameClash,
  context: ImportContext,
): Promise<{ copy: string; copies: IncomingFile[] }> {
  // A name that a flow refers to is not free, even if no such file is stored.
  const wanted = (context.users ?? []).flatMap(({ references }) => references.map(({ name }) => rootOf(name)));
  const usedNames = new Set([...storedRoots(), ...wanted]);
  const under = (copy: string) => ({
    copy,
    copies: incomingFiles.map((each) => ({ ...each, path: copy + each.path.slice(root.length) })),
  });
  if (incomingFiles[0]?.path !== root) return under(numberedName(root, /$/, usedNames));
  const beside = under(numberedName(root, BEFORE_EXTENSION, usedNames));
  addTemporaryFiles(beside.copies);
  const matching = usersOfFiles(othersOf({ ...context, users: await usersOrUnknown() }), [beside.copy]);
  removeTemporaryFiles(beside.copy);
  const stem = root.slice(0, root.search(BEFORE_EXTENSION));
  return matching?.length === 0 ? beside : under(`${numberedName(stem, /$/, usedNames)}/${root}`);
}

function summaryOf(clashes: NameClash[]): string {
  const changed = clashes.flatMap((clash) => clash.changed);
  const additions = clashes
    .filter(({ added }) => added.length > 0)
    .map(({ root, added }) => `Added ${pluralize(added.length, "file")} to ${root}.`);
  return [...(changed.length > 0 ? [`Replaced ${listed(changed)}.`] : []), ...additions].join(" ");
}

/** Stores the files under their own names. Identical files are stored again too, which relinks them. */
async function overwrite(clashes: NameClash[], context: ImportContext): Promise<void> {
  const { flowId, connectSteps } = context;
  const differing = clashes.filter(({ added, changed }) => added.length + changed.length > 0);
  const incomingFilesOf = (some: NameClash[]) => some.flatMap(({ incomingFiles }) => incomingFiles);
  const same = incomingFilesOf(clashes.filter((clash) => !differing.includes(clash)));
  if (same.length > 0) void trackSave(addFiles(same));
  const change = differing.length > 0 && (await changeFiles(summaryOf(differing), incomingFilesOf(differing), []));
  const steps = new Map(clashes.map(({ root }) => [root, connectSteps(root)]));
  if (!change) return;
  const keepBoth = async () => {
    const moved = [];
    for (const clash of differing) moved.push({ root: clash.root, ...(await copyOf(clash, context)) });
    revertChange(
      change,
      moved.flatMap(({ copies }) => copies),
    );
    for (const { root, copy } of moved) {
      const affectedSteps = steps.get(root) ?? [];
      if (affectedSteps.length > 0) rewire(flowId, affectedSteps, root, copy);
      else if (useFlow.getState().id === flowId) context.onRequest(copy);
    }
  };
  offerUndo(change, { label: "Keep both", act: () => trackSave(enqueue(keepBoth)) });
}

interface KeptCopy extends Conflict {
  clash: NameClash;
  steps: string[];
  /** The members of `steps` that were created for this file. */
  newSteps: string[];
}

async function storeAsCopy(clash: NameClash, context: ImportContext): Promise<KeptCopy> {
  const [{ root }, { connectSteps, users }] = [clash, context];
  const { copy, copies } = await copyOf(clash, context);
  const affected = usersOfFiles(users, [...clash.changed, ...removedBy(clash)]);
  const known = new Set(useFlow.getState().flow.nodes.map(({ id }) => id));
  void trackSave(addFiles(copies));
  const steps = connectSteps(copy);
  const newSteps = steps.filter((id) => !known.has(id));
  const replaced = clash.mustReplaceAll ? [root] : clash.changed;
  return { clash, root, copy, replaced, users: affected, removed: removedBy(clash), steps, newSteps };
}

async function replace(keptCopies: KeptCopy[], { flowId }: ImportContext): Promise<void> {
  const change = await changeFiles(
    `Replaced ${listed(keptCopies.flatMap(({ replaced }) => replaced))}.`,
    keptCopies.flatMap(({ clash }) => clash.incomingFiles),
    keptCopies.flatMap(({ copy, removed }) => [...pathsWithin(copy), ...removed]),
  );
  for (const { root, copy, steps, newSteps } of keptCopies) {
    const [reader] = useFlow.getState().id === flowId ? stepsNaming(root) : [];
    rewire(flowId, steps, copy, root);
    // The flow already has a step that reads this name, so the new step is not needed.
    if (reader && newSteps.length > 0 && edit((flow) => remove(flow, newSteps))) select(reader);
  }
  change.onUndone = () => {
    for (const { root, copy, steps } of keptCopies) rewire(flowId, steps, root, copy);
  };
  offerUndo(change);
}

/** For the file control of the selected step. */
export async function chooseFile(what: "one" | "folder", setPath: (path: string) => void): Promise<void> {
  const { selection } = useFlow.getState();
  await importFiles(await pickIncomingFiles(what), (name) => {
    setPath(escapeParameters(name));
    return selection;
  });
}

/**
 * Asks the user for a file or folder that is missing or was too large to store. `setting` is its path as written in a
 * step.
 */
export async function relink(setting: string): Promise<void> {
  if (isRefused()) return;
  const path = setting.replaceAll("$${", "${");
  const root = rootOf(path);
  const isFolder = root !== path ? !root.toLowerCase().endsWith(".zip") : !root.includes(".");
  const isStored = pathsWithin(root).length > 0;
  // A pattern or a parameter cannot be a file name, so the files keep their own names.
  if (!isStored && (/[*?]/.test(root) || !isWithin(setting, escapeParameters(root)))) {
    return importFiles(await pickIncomingFiles(isFolder ? "folder" : "many"));
  }
  const reopened = await reopenFile(path);
  const picked = reopened ? [reopened] : await pickIncomingFiles(isFolder ? "folder" : "one");
  const underOldName = picked.map((each) => ({ ...each, path: root + each.path.slice(rootOf(each.path).length) }));
  await importFiles(underOldName, (name) => {
    const steps = stepsNaming(root);
    if (name !== root) rewire(useFlow.getState().id, steps, root, name);
    return steps;
  });
}
