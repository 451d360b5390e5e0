/** Runs flows when their files change or on a timer. Any tab may start a run, but only one does. */
import { failureOf } from "../base/errors";
import type { FlowDocument, Reference } from "../generated/types";
import { database } from "../storage/database";
import { useFolders } from "../storage/folderLinks";
import { scanFolders } from "../storage/folderScan";
import { changeSchedule, loadSchedules, type Schedule, useSchedules } from "../storage/schedules";
import { onTabMessage } from "../storage/tabs";
import { useWorkspace } from "../storage/workspace";
import type { Workspace } from "../storage/workspaceTypes";
import { showError, showMessage } from "../ui/toasts";
import { computationKey } from "./document";
import { filesUsedBy, linksAmong, waitingFiles } from "./folderInputs";
import { nameOf, savedFlow } from "./library";
import { finishedRunListeners, runUnattended, useRun } from "./run";
import { loadRuns, recordRun } from "./runHistory";

const CHECK_EVERY_MS = 1000;

type Triggers = Pick<Schedule, "onChange" | "minutes">;

/** An edit pauses the runs, so that a half-made change is not written to the user's files and tables. */
export const isPaused = ({ agreed }: Schedule, flow: FlowDocument): boolean => agreed !== computationKey(flow);

function idsOf(used: Reference[], files: Workspace["files"]): Record<string, string> {
  const read = used.filter(({ access, name }) => access === "read" && files.has(name));
  return Object.fromEntries(read.map(({ name }) => [name, files.get(name)?.id as string]));
}

/** With neither trigger, it turns the runs off. The files that are there when it is turned on do not count as a change. */
export async function setSchedule(id: string, flow: FlowDocument, triggers: Triggers): Promise<void> {
  if (!triggers.onChange && triggers.minutes === null) return changeSchedule(id, () => undefined);
  const inputs = idsOf(await filesUsedBy(flow), useWorkspace.getState().files);
  await changeSchedule(id, (stored) => ({
    ...(stored?.onChange ? stored : { time: Date.now(), inputs, outputs: {} }),
    ...triggers,
    agreed: computationKey(flow),
  }));
}

/** What each flow used when the engine was last asked, which holds until the flow or a file changes. */
const usage = new Map<string, { agreed: string; files: Workspace["files"]; used: Reference[] }>();

async function usedNow(id: string, flow: FlowDocument, { agreed }: Schedule): Promise<Reference[]> {
  const [{ files }, known] = [useWorkspace.getState(), usage.get(id)];
  const used = known?.files === files && known.agreed === agreed ? known.used : await filesUsedBy(flow);
  usage.set(id, { agreed, files, used });
  return used;
}

function hasChanges({ inputs, outputs }: Schedule, used: Reference[]): boolean {
  const { files } = useWorkspace.getState();
  const isNew = ([path, id]: [string, string]) => id !== inputs[path] && id !== outputs[path];
  const isGone = (path: string) => !files.has(path) && !Object.hasOwn(outputs, path);
  return Object.entries(idsOf(used, files)).some(isNew) || Object.keys(inputs).some(isGone);
}

/** The flow, if it should run now. */
async function dueFlow(id: string): Promise<FlowDocument | undefined> {
  const [schedule, flow] = [useSchedules.getState().schedules.get(id), savedFlow(id)?.flow];
  if (!schedule || !flow || isPaused(schedule, flow) || useRun.getState().running) return undefined;
  const isTime = schedule.minutes !== null && Date.now() >= schedule.time + schedule.minutes * 60_000;
  if (!isTime && !schedule.onChange) return undefined;
  const used = await usedNow(id, flow, schedule);
  const { states } = useFolders.getState();
  // The page says which folders are out of reach. Their files are not gone, so the run waits for them.
  if (linksAmong(used).some(({ name }) => states.get(name)?.status !== "ready")) return undefined;
  const names = new Set([...used.map(({ name }) => name), ...Object.keys(schedule.inputs)]);
  if (waitingFiles().some((path) => names.has(path))) return undefined;
  return isTime || hasChanges(schedule, used) ? flow : undefined;
}

/** `files` are as the run found them, so a file that came while it ran starts another. */
async function recordEnd(
  id: string,
  flow: FlowDocument,
  files: Workspace["files"],
  end: Partial<Schedule>,
): Promise<void> {
  // If the engine cannot say which were read, they all count as seen. The run must not be repeated.
  const all = [...files].map(([path, file]) => [path, file.id]);
  const inputs = await filesUsedBy(flow).then(
    (used) => idsOf(used, files),
    () => Object.fromEntries(all),
  );
  await changeSchedule(id, (stored) => stored && { ...stored, time: Date.now(), inputs, ...end });
}

async function runOnce(id: string, flow: FlowDocument): Promise<void> {
  const started = performance.now();
  const { files, written, report, failure } = await runUnattended(flow);
  recordRun(id, flow, { report, failure, seconds: (performance.now() - started) / 1000 }, true);
  if (failure && failure.code !== "stopped")
    showMessage(`The automatic run of “${nameOf(flow)}” failed. ${failure.message}`);
  await recordEnd(id, flow, files, {
    failure: failure?.message,
    ...(report && { outputs: Object.fromEntries(written) }),
  });
}

const lockName = () => `${database()?.name} automatic runs`;

async function runIfDue(id: string): Promise<void> {
  if (!(await dueFlow(id))) return;
  await navigator.locks.request(lockName(), { ifAvailable: true }, async (lock) => {
    if (!lock) return;
    // Another tab may have just run it, on files that this one has not seen yet.
    await Promise.all([loadSchedules(), scanFolders()]);
    const flow = await dueFlow(id);
    if (flow) await runOnce(id, flow);
  });
}

/** Other tabs must not start a run for the changes that a run by hand is taking in. */
function holdBackDuringRuns(): void {
  let release = () => {};
  useRun.subscribe(({ running }, before) => {
    if (!running) return release();
    if (before.running) return;
    const ended = new Promise<void>((resolve) => {
      release = resolve;
    });
    void navigator.locks.request(lockName(), { mode: "shared" }, () => ended);
  });
}

/** Without Web Locks, which plain HTTP lacks, two tabs could not agree on who runs a flow. */
export const canRunAutomatically = (): boolean => Boolean(database() && navigator.locks);

export async function startAutomaticRuns(): Promise<void> {
  if (!canRunAutomatically()) return;
  await loadSchedules();
  onTabMessage(({ schedules }) => schedules && Promise.all([loadSchedules(), loadRuns()]));
  holdBackDuringRuns();
  // A run by hand takes in the changes so far, and shows that the edited flow is ready.
  finishedRunListeners.add(async ({ id, flow, files, written }) => {
    if (!useSchedules.getState().schedules.has(id)) return;
    const end = { agreed: computationKey(flow), failure: undefined, outputs: Object.fromEntries(written) };
    await recordEnd(id, flow, files, end).catch(showError);
  });
  async function check(): Promise<void> {
    for (const id of useSchedules.getState().schedules.keys())
      await runIfDue(id).catch((error) => ["stopped", "engine"].includes(failureOf(error).code) || showError(error));
    setTimeout(check, CHECK_EVERY_MS);
  }
  void check();
}
