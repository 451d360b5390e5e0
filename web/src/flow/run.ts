/** Runs a flow, and commits what it wrote. */

import { create } from "zustand";
import { EngineError, failureOf } from "../base/errors";
import { queue } from "../base/queue";
import { deliver } from "../engine/backends";
import type { Answer } from "../engine/client";
import { engine } from "../engine/engine";
import type { CallOutputs } from "../engine/protocol";
import type { EngineCalls, Failure, FlowDocument, RunReport } from "../generated/types";
import { commitCatalog, refreshCatalog, withCatalogLock } from "../storage/catalog";
import { isDurable } from "../storage/database";
import { useWorkspace } from "../storage/workspace";
import type { Workspace } from "../storage/workspaceTypes";
import { downloadAll } from "../ui/downloads";
import { listed } from "../ui/words";
import { pendingImports } from "./addFiles";
import { computationKey } from "./document";
import { askForFoldersOf, waitForFolders } from "./folderInputs";
import { approveOutputs, PARTLY_SAVED, saveOutputs, takeFolderOutputs } from "./folderOutputs";
import { inspectSoon } from "./inspection";
import { pendingAction } from "./pendingStep";
import { pendingRenames } from "./renames";
import { recordRun } from "./runHistory";
import { goTo } from "./screen";
import { changesSince, readsAnyOf, type Sources } from "./sources";
import { isRefused, useFlow } from "./store";

const MAX_ATTEMPTS = 5;

interface RunState {
  running: boolean;
  report: RunReport | null;
  failure: Failure | null;
  downloads: Map<string, Blob>;
  seconds: number;
  /** The flow as it was run. */
  ran: { id: string; flow: FlowDocument } | null;
  /** The steps that ran and have been deleted since. A new step may have taken the id of one. */
  deleted: Set<string>;
  /** The files, flows, datasets and catalog revision that the run saw, including what it wrote. */
  sources: Sources | null;
  hasOldSources: boolean;
  /** The flow has been edited or left since, or what it reads has changed. */
  isOutdated: boolean;
}

const noRun = (): RunState => ({
  running: false,
  report: null,
  failure: null,
  downloads: new Map(),
  seconds: 0,
  ran: null,
  deleted: new Set(),
  sources: null,
  hasOldSources: false,
  isOutdated: false,
});
export const useRun = create<RunState>(noRun);

export function forgetRun(): void {
  if (!useRun.getState().running) useRun.setState(noRun());
}

function compareWithRun(): void {
  const [{ ran, deleted, hasOldSources }, { id, flow }] = [useRun.getState(), useFlow.getState()];
  if (!ran) return;
  const present = new Set(id === ran.id ? flow.nodes.map((node) => node.id) : []);
  const absent = ran.flow.nodes.map((node) => node.id).filter((each) => !present.has(each));
  useRun.setState({
    deleted: new Set([...deleted, ...absent]),
    isOutdated: hasOldSources || id !== ran.id || computationKey(flow) !== computationKey(ran.flow),
  });
}

useFlow.subscribe((now, before) => {
  if (now.id !== before.id) forgetRun();
  if (now.flow !== before.flow) compareWithRun();
});

let compared = { sources: null as Sources | null, changes: "" };

async function compareSources(): Promise<void> {
  const { sources } = useRun.getState();
  if (!sources) return;
  const changes = changesSince(sources);
  // Asking the engine for usage also updates the workspace. Ask only about new changes, or this would loop.
  if (compared.sources === sources && compared.changes === JSON.stringify(changes)) return;
  compared = { sources, changes: JSON.stringify(changes) };
  const asked = compared;
  const hasOldSources = await readsAnyOf(changes);
  if (asked !== compared || useRun.getState().sources !== sources) return;
  useRun.setState({ hasOldSources });
  compareWithRun();
}

useWorkspace.subscribe(compareSources);

/** The summary of what the last run did at this step, unless the run is out of date. */
export const useSummary = (id: string): string | undefined =>
  useRun(({ report, deleted, isOutdated }) => (isOutdated || deleted.has(id) ? undefined : report?.summaries[id]));

let stopController = new AbortController();

export function stop(): void {
  stopController.abort();
  stopController = new AbortController();
  engine.stop();
}

type CommittingCall = "run" | "act" | "act_on_node";
const enqueue = queue();

/** `written` has the ids of the files that the call stored, or saved in a linked folder, by path. */
type Committed<Name extends CommittingCall> = Answer<Name> & { written: Map<string, string> };

/** Calls are queued, or a second run could read offsets that the first has not committed yet. */
export function callAndCommit<Name extends CommittingCall>(
  name: Name,
  request: EngineCalls[Name]["request"],
): Promise<Answer<Name>> {
  const { signal } = stopController;
  return enqueue(() => commitOne(name, request, signal));
}

/** A run that stores nothing takes no lock. One that lost a race with another tab is repeated under the lock. */
async function commitOne<Name extends CommittingCall>(
  name: Name,
  request: EngineCalls[Name]["request"],
  signal: AbortSignal,
  isUnattended = false,
): Promise<Committed<Name>> {
  const checkStopped = () => {
    if (signal.aborted) throw EngineError.of("stopped", "Stopped.");
  };
  const attempt = async () => {
    const base = await refreshCatalog();
    checkStopped();
    const seen = useWorkspace.getState().files;
    const answer = await engine.call(name, request);
    return { base, seen, answer, outputs: takeFolderOutputs(answer.callOutputs) };
  };
  let { base, seen, answer, outputs } = await attempt();
  if (isUnattended) checkNoDownloads(answer.callOutputs);
  const consent = await approveOutputs(
    name === "run" ? (request as { flow: FlowDocument }).flow : undefined,
    outputs,
    !isUnattended,
  );
  let saved = new Map<string, string>();
  const warn = (text: string, node: string | null = null) =>
    (answer.value as Partial<RunReport>).notices?.push({ text, level: "warning", choices: [], node });
  const send = (afterCommit: boolean) =>
    deliver(
      answer.callOutputs.outbound.filter((outboundMessage) => outboundMessage.afterCommit === afterCommit),
      signal,
    );
  async function commit() {
    for (let attempts = 1; attempts < MAX_ATTEMPTS; attempts++) {
      checkStopped();
      // If another tab has committed already, send nothing. The run will be repeated, and the host would get its rows
      // twice.
      if ((await refreshCatalog()) === base) {
        await send(false);
        saved = await saveOutputs(outputs, consent, seen);
        const { changes, kept, downloads } = answer.callOutputs;
        if (await commitCatalog(changes, base, new Map([...downloads].filter(([path]) => kept.has(path))))) return;
      }
      ({ base, seen, answer, outputs } = await attempt());
      warn("Another tab saved tables meanwhile, so the run was repeated on them.");
    }
    throw EngineError.of("storage", "Another tab kept changing the catalog, so nothing was saved. Run again.");
  }
  const stores = answer.callOutputs.changes.size + answer.callOutputs.kept.size + outputs.length > 0;
  await (stores ? withCatalogLock(commit, signal) : send(false)).catch((error) => {
    if (error === signal.reason) checkStopped();
    if (saved.size === 0) throw error;
    throw EngineError.of(
      PARTLY_SAVED,
      `${failureOf(error).message} ${listed([...saved.keys()])} had been saved by then.`,
    );
  });
  const warnOfOffsets = (cause: string, node?: string | null) =>
    warn(`The run's offsets may not have moved, so the next may read the same messages. ${cause}`, node);
  if (!stores || isDurable()) await send(true).catch((error) => warnOfOffsets(error.message, failureOf(error).node));
  else if (answer.callOutputs.outbound.some(({ afterCommit }) => afterCommit))
    warnOfOffsets("What it wrote could not be stored.");
  const stored = [...useWorkspace.getState().files].filter(([path]) => answer.callOutputs.kept.has(path));
  return { ...answer, written: new Map([...saved, ...stored.map(([path, { id }]) => [path, id] as const)]) };
}

/** A browser may block a download that no click asked for, and a cursor would then have passed rows that nobody got. */
function checkNoDownloads({ downloads, kept }: CallOutputs): void {
  const names = [...downloads.keys()].filter((path) => !kept.has(path));
  if (names.length > 0)
    throw EngineError.of("refused", `An automatic run downloads nothing. Save ${listed(names)} in a linked folder.`);
}

/** `files` are as the run found them. */
interface RunFiles {
  files: Workspace["files"];
  written: Map<string, string>;
}

/** Runs any flow without showing it, and without asking anything. */
export async function runUnattended(flow: FlowDocument): Promise<RunFiles & Pick<RunState, "report" | "failure">> {
  const { signal } = stopController;
  let { files } = useWorkspace.getState();
  try {
    await waitForFolders(flow, signal);
    ({ files } = useWorkspace.getState());
    const { value, written } = await enqueue(() => commitOne("run", { flow }, signal, true));
    return { files, written, report: value, failure: null };
  } catch (error) {
    return { files, written: new Map(), report: null, failure: failureOf(error) };
  }
}

/** They are awaited before a successful run of the open flow counts as over. */
export const finishedRunListeners = new Set<(run: RunFiles & { id: string; flow: FlowDocument }) => Promise<void>>();

/** Runs the open flow, and shows the outcome on the page. */
export async function runFlow(parameters: Record<string, unknown> = {}): Promise<Answer<"run">> {
  const [started, { signal }, wanted] = [performance.now(), stopController, useFlow.getState()];
  useRun.setState({ ...noRun(), running: true });
  await Promise.all([pendingImports(), pendingAction().then(pendingRenames), askForFoldersOf(wanted.flow)]);
  const { id, flow } = useFlow.getState().id === wanted.id ? useFlow.getState() : wanted;
  // Leave out the catalog's Blobs, because a deleted Blob keeps its disk space while it is referenced.
  const { store: _, ...before } = useWorkspace.getState();
  useRun.setState({ ran: { id, flow } });
  compareWithRun();
  let written = new Map<string, string>();
  try {
    await waitForFolders(flow, signal);
    before.files = useWorkspace.getState().files;
    const answer = await enqueue(() => commitOne("run", { flow, parameters }, signal));
    written = answer.written;
    for (const listener of finishedRunListeners) await listener({ id, flow, files: before.files, written });
    useRun.setState({ report: answer.value, downloads: answer.callOutputs.downloads });
    return answer;
  } catch (error) {
    useRun.setState({ failure: failureOf(error) });
    throw error;
  } finally {
    const { files, revision } = useWorkspace.getState();
    const own = [...files].filter(([path]) => written.has(path));
    const sources = { ...before, files: new Map([...before.files, ...own]), revision };
    useRun.setState({ running: false, seconds: (performance.now() - started) / 1000, sources });
    void compareSources();
    recordRun(id, flow, useRun.getState());
    inspectSoon();
  }
}

export const userRunListeners = new Set<(answer: Answer<"run">) => void>();

export function runAndDownload(): void {
  if (useRun.getState().running || useFlow.getState().flow.nodes.length === 0 || isRefused()) return;
  goTo("Flow");
  runFlow().then(
    (answer) => {
      void downloadAll(answer.callOutputs.downloads);
      for (const listener of userRunListeners) listener(answer);
    },
    () => {}, // the run's report shows it
  );
}
