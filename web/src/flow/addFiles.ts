/** Stores the files that the user brings. Nothing that another flow uses is replaced, and nothing removed, unasked. */

import { queue } from "../base/queue";
import { compareWithStored, type Difference } from "../storage/comparing";
import {
  addFiles,
  addTemporaryFiles,
  type IncomingFile,
  isWithin,
  pathsWithin,
  removeTemporaryFiles,
  reopenFile,
} from "../storage/files";
import { useWorkspace } from "../storage/workspace";
import { pickIncomingFiles } from "../ui/transfer";
import { counted, listed } from "../ui/words";
import { tracked } from "./autosave";
import { escapeParameters, remove } from "./document";
import { changeFiles, offerUndo, takeBackChange } from "./fileChanges";
import {
  askToRemoveLacking,
  askToReplace,
  type Conflict,
  type Users,
  usersOfFiles,
  usersOrUnknown,
} from "./fileQuestions";
import { rewire, stepsNaming } from "./fileSteps";
import { isSame } from "./merge";
import { goTo, useScreen } from "./screen";
import { edit, isRefused, select, useFlow } from "./store";

export const rootOf = (path: string): string => path.split("/")[0] as string;

/** Makes the open flow read the name that a file or folder was stored under. Gives the steps that are meant for it. */
export type Point = (name: string) => string[];

/** A file or folder whose name is taken. */
interface Clash extends Difference {
  root: string;
  arrivals: IncomingFile[];
}

/** One drop or choice, in the flow that was open then. */
interface Intake {
  flowId: string;
  point: Point;
  /** The same, for when the user has just asked to see the file. */
  onRequest: Point;
  users: Users;
}

const BEFORE_EXTENSION = /(?<=.)(?=(\.[a-z]\w*){0,2}$)/i;
const inLine = queue();

/** A run waits for this, or it would read the file that is about to be replaced. */
export const filesTakenIn = (): Promise<void> => inLine(async () => {});

/** Comparing takes a moment, and the user may have gone to another flow, screen or step meanwhile. */
function withoutDisturbing(point: Point): Point {
  const place = () => ({ selection: useFlow.getState().selection, screen: useScreen.getState().screen });
  const flowId = useFlow.getState().id;
  let expected = place();
  return (name) => {
    if (useFlow.getState().id !== flowId) return [];
    const [before, steps] = [place(), point(name)];
    if (isSame(before, expected)) {
      expected = place();
    } else {
      select(...before.selection);
      goTo(before.screen);
    }
    return steps;
  };
}

export function takeIn(arrivals: IncomingFile[], onRequest: Point = () => []): Promise<void> {
  if (isRefused()) return Promise.resolve();
  const flowId = useFlow.getState().id;
  const point = withoutDisturbing(onRequest);
  return tracked(
    inLine(async () => {
      const taken = storedRoots();
      const fresh = arrivals.filter(({ path }) => !taken.has(rootOf(path)));
      if (fresh.length > 0) void tracked(addFiles(fresh));
      const clashes: Clash[] = [];
      for (const [root, within] of Map.groupBy(arrivals, ({ path }) => rootOf(path))) {
        if (taken.has(root)) clashes.push({ root, arrivals: within, ...(await compareWithStored(root, within)) });
        else point(root);
      }
      const isHarmless = clashes.every(({ changed, lacking }) => changed.length + lacking.length === 0);
      await settle(clashes, { flowId, point, onRequest, users: isHarmless ? [] : await usersOrUnknown() });
    }),
  );
}

const storedRoots = (): Set<string> => new Set([...useWorkspace.getState().files.keys()].map(rootOf));
const removedBy = ({ isIndivisible, lacking }: Clash): string[] => (isIndivisible ? lacking : []);
const othersOf = ({ users, flowId }: Intake): Users =>
  users?.filter(({ kind, id }) => kind !== "flow" || id !== flowId) ?? null;

async function settle(clashes: Clash[], intake: Intake): Promise<void> {
  const others = othersOf(intake);
  const isContested = (clash: Clash) =>
    removedBy(clash).length > 0 || (clash.changed.length > 0 && usersOfFiles(others, clash.changed)?.length !== 0);
  const [contested, free] = [clashes.filter(isContested), clashes.filter((clash) => !isContested(clash))];
  if (free.length > 0) await storeOver(free, intake);
  if (contested.length === 0) return askAboutLacking(free, intake);
  const apart: Apart[] = [];
  for (const clash of contested) apart.push(await storeApart(clash, intake));
  askToReplace(apart, async () => {
    await inLine(() => replace(apart, intake));
    askAboutLacking(clashes, intake);
  });
}

function askAboutLacking(clashes: Clash[], { users }: Intake): void {
  const lacking = clashes.flatMap((clash) => (clash.isIndivisible ? [] : clash.lacking));
  if (lacking.length > 0) askToRemoveLacking(lacking, users);
}

function numbered(name: string, place: RegExp, taken: Set<string>): string {
  for (let number = 2; ; number++) {
    const free = name.replace(place, ` (${number})`);
    if (!taken.has(free)) return free;
  }
}

/** The name itself if no stored file or folder has it, or else one such as `export (2).csv`. */
export const freeFileName = (name: string): string =>
  storedRoots().has(name) ? numbered(name, BEFORE_EXTENSION, storedRoots()) : name;

/** Such as `export (2).csv`. If another flow's pattern would match that, it is `export (2)/export.csv`. */
async function copyOf({ root, arrivals }: Clash, intake: Intake): Promise<{ copy: string; copies: IncomingFile[] }> {
  // A name that a flow asks for is not free, even if no such file is stored.
  const wanted = (intake.users ?? []).flatMap(({ references }) => references.map(({ name }) => rootOf(name)));
  const taken = new Set([...storedRoots(), ...wanted]);
  const under = (copy: string) => ({
    copy,
    copies: arrivals.map((each) => ({ ...each, path: copy + each.path.slice(root.length) })),
  });
  if (arrivals[0]?.path !== root) return under(numbered(root, /$/, taken));
  const beside = under(numbered(root, BEFORE_EXTENSION, taken));
  addTemporaryFiles(beside.copies);
  const matching = usersOfFiles(othersOf({ ...intake, users: await usersOrUnknown() }), [beside.copy]);
  removeTemporaryFiles(beside.copy);
  const stem = root.slice(0, root.search(BEFORE_EXTENSION));
  return matching?.length === 0 ? beside : under(`${numbered(stem, /$/, taken)}/${root}`);
}

function summaryOf(clashes: Clash[]): string {
  const changed = clashes.flatMap((clash) => clash.changed);
  const additions = clashes
    .filter(({ added }) => added.length > 0)
    .map(({ root, added }) => `Added ${counted(added.length, "file")} to ${root}.`);
  return [...(changed.length > 0 ? [`Replaced ${listed(changed)}.`] : []), ...additions].join(" ");
}

/** Under their own names. Files with the same bytes are stored again too, which links them anew. */
async function storeOver(clashes: Clash[], intake: Intake): Promise<void> {
  const { flowId, point } = intake;
  const differing = clashes.filter(({ added, changed }) => added.length + changed.length > 0);
  const arrivalsOf = (some: Clash[]) => some.flatMap(({ arrivals }) => arrivals);
  const same = arrivalsOf(clashes.filter((clash) => !differing.includes(clash)));
  if (same.length > 0) void tracked(addFiles(same));
  const change = differing.length > 0 && (await changeFiles(summaryOf(differing), arrivalsOf(differing), []));
  const steps = new Map(clashes.map(({ root }) => [root, point(root)]));
  if (!change) return;
  const keepBoth = async () => {
    const moved = [];
    for (const clash of differing) moved.push({ root: clash.root, ...(await copyOf(clash, intake)) });
    takeBackChange(
      change,
      moved.flatMap(({ copies }) => copies),
    );
    for (const { root, copy } of moved) {
      const meant = steps.get(root) ?? [];
      if (meant.length > 0) rewire(flowId, meant, root, copy);
      else if (useFlow.getState().id === flowId) intake.onRequest(copy);
    }
  };
  offerUndo(change, { label: "Keep both", act: () => tracked(inLine(keepBoth)) });
}

interface Apart extends Conflict {
  clash: Clash;
  steps: string[];
  /** Those of `steps` that were added for it. */
  newSteps: string[];
}

async function storeApart(clash: Clash, intake: Intake): Promise<Apart> {
  const [{ root }, { point, users }] = [clash, intake];
  const { copy, copies } = await copyOf(clash, intake);
  const affected = usersOfFiles(users, [...clash.changed, ...removedBy(clash)]);
  const known = new Set(useFlow.getState().flow.nodes.map(({ id }) => id));
  void tracked(addFiles(copies));
  const steps = point(copy);
  const newSteps = steps.filter((id) => !known.has(id));
  const replaced = clash.isIndivisible ? [root] : clash.changed;
  return { clash, root, copy, replaced, users: affected, removed: removedBy(clash), steps, newSteps };
}

async function replace(apart: Apart[], { flowId }: Intake): Promise<void> {
  const change = await changeFiles(
    `Replaced ${listed(apart.flatMap(({ replaced }) => replaced))}.`,
    apart.flatMap(({ clash }) => clash.arrivals),
    apart.flatMap(({ copy, removed }) => [...pathsWithin(copy), ...removed]),
  );
  for (const { root, copy, steps, newSteps } of apart) {
    const [reader] = useFlow.getState().id === flowId ? stepsNaming(root) : [];
    rewire(flowId, steps, copy, root);
    // The flow read that name all along, so it needs no second step for it.
    if (reader && newSteps.length > 0 && edit((flow) => remove(flow, newSteps))) select(reader);
  }
  change.onUndone = () => {
    for (const { root, copy, steps } of apart) rewire(flowId, steps, root, copy);
  };
  offerUndo(change);
}

/** For the file control of the selected step. */
export async function chooseFile(what: "one" | "folder", setPath: (path: string) => void): Promise<void> {
  const { selection } = useFlow.getState();
  await takeIn(await pickIncomingFiles(what), (name) => {
    setPath(escapeParameters(name));
    return selection;
  });
}

/** For a file or folder that the workspace lacks, or kept no copy of. `setting` is its path as a step gives it. */
export async function relink(setting: string): Promise<void> {
  if (isRefused()) return;
  const path = setting.replaceAll("$${", "${");
  const root = rootOf(path);
  const isFolder = root !== path ? !root.toLowerCase().endsWith(".zip") : !root.includes(".");
  const isStored = pathsWithin(root).length > 0;
  // A pattern or a parameter is no name to store a file under, so the files keep their own.
  if (!isStored && (/[*?]/.test(root) || !isWithin(setting, escapeParameters(root)))) {
    return takeIn(await pickIncomingFiles(isFolder ? "folder" : "many"));
  }
  const reopened = await reopenFile(path);
  const picked = reopened ? [reopened] : await pickIncomingFiles(isFolder ? "folder" : "one");
  const underOldName = picked.map((each) => ({ ...each, path: root + each.path.slice(rootOf(each.path).length) }));
  await takeIn(underOldName, (name) => {
    const steps = stepsNaming(root);
    if (name !== root) rewire(useFlow.getState().id, steps, root, name);
    return steps;
  });
}
