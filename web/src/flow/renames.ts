/** Gives a column that an edit renames its new name in the later steps too, as part of that edit. */
import { create } from "zustand";
import { queue } from "../base/queue";
import type { Answer } from "../engine/client";
import { engine } from "../engine/engine";
import type { FlowDocument, FlowNode, Notice } from "../generated/types";
import { lockedSteps } from "./limits";
import { editedStep, hasEdit, hasSameSettings, withRenamedFormats, withRewritten } from "./stepEdits";
import { amend, type Edit, editListeners, useFlow } from "./store";

interface StepEdit extends Edit {
  flowId: string;
  node: string;
}

/** What the latest rename did. It is forgotten when that edit is undone. */
interface RenameReport {
  edit: StepEdit;
  renames: Record<string, string>;
  rewritten: number;
  /** The steps to check. Each is dropped once the user changes it. */
  notices: Notice[];
}

export const useRenameReport = create<{ report: RenameReport | null }>(() => ({ report: null }));
export const dismissRenameReport = (): void => useRenameReport.setState({ report: null });

export function useRenameNotices(id: string): Notice[] {
  const notices = useRenameReport(({ report }) =>
    report?.notices.some(({ node }) => node === id) ? report.notices : null,
  );
  return notices?.filter(({ node }) => node === id) ?? [];
}

/**
 * A name is typed letter by letter, and on the way it may be empty, or be another column's. So each edit in a series is
 * compared with the flow from before the series, which lasts while the field has the focus or the step is broken.
 */
let series:
  | { last: StepEdit; start: FlowDocument; rewritten: Set<string>; reformatted: string[]; isBroken: boolean }
  | undefined;
/** The edits that the engine has not answered yet. */
const waiting: StepEdit[] = [];
const enqueue = queue();

/** A run waits for this, or its later steps would still name the old columns. */
export const pendingRenames = (): Promise<void> => enqueue(async () => {});

const nodeOf = (flow: FlowDocument, id: string | null) => flow.nodes.find((node) => node.id === id);

/** Whether both edits are of one step, and no other change to any settings came between them. */
const isNextEdit = (last: StepEdit, edit: StepEdit) =>
  last.flowId === edit.flowId &&
  last.node === edit.node &&
  edit.before.nodes.every((node) => hasSameSettings(node, nodeOf(last.after, node.id)));

/** A locked step keeps the old name, and is pointed out as a step to check. */
function sparingLockedSteps({ renames, nodes, notices }: Answer<"follow_renames">["value"]) {
  const isLocked = ({ id }: { id: string }) => lockedSteps().has(id);
  const text = "It is locked, so it still uses the old name.";
  const spared = nodes.filter(isLocked).map(({ id }): Notice => ({ node: id, level: "warning", text, choices: [] }));
  return { renames, nodes: nodes.filter((node) => !isLocked(node)), notices: [...spared, ...notices] };
}

async function follow(edit: StepEdit): Promise<void> {
  if (!series || !isNextEdit(series.last, edit) || !(edit.isSameGesture || series.isBroken))
    series = { last: edit, start: edit.before, rewritten: new Set(), reformatted: [], isBroken: false };
  series.last = edit;
  const next = waiting[1];
  if (next?.isSameGesture && isNextEdit(edit, next)) return;
  const { start, rewritten, reformatted } = series;
  // A step that fails shows its own error.
  const answer = await engine
    .call("follow_renames", { before: start, flow: edit.after, node: edit.node })
    .catch(() => {});
  series.isBroken = !answer;
  if (!answer || useFlow.getState().id !== edit.flowId) return;

  const { renames, nodes, notices } = sparingLockedSteps(answer.value);
  // What an earlier edit of the series rewrote, and this one does not, is as it was at the start.
  const steps = [...start.nodes.filter(({ id }) => rewritten.has(id)), ...(nodes as FlowNode[])];
  series.rewritten = new Set(nodes.map(({ id }) => id));
  const formats = new Map([
    ...reformatted.map((id) => [id, nodeOf(start, id)?.formats] as const),
    ...Object.entries(answer.value.formats),
  ]);
  series.reformatted = Object.keys(answer.value.formats);
  const { after } = edit;
  const complete = (flow: FlowDocument) =>
    withRenamedFormats(withRewritten(flow, after, edit.node, steps), after, edit.node, formats);
  for (const each of waiting) Object.assign(each, { before: complete(each.before), after: complete(each.after) });
  if (steps.length + formats.size > 0) amend(complete);
  if (nodes.length + notices.length > 0 && hasEdit(useFlow.getState().flow, after, edit.node))
    useRenameReport.setState({ report: { edit, renames, rewritten: nodes.length, notices } });
}

editListeners.add((edit) => {
  const node = editedStep(edit.before, edit.after);
  if (node === undefined) return;
  const stepEdit = { ...edit, node, flowId: useFlow.getState().id };
  waiting.push(stepEdit);
  void enqueue(() => follow(stepEdit).finally(() => waiting.shift()));
});

useFlow.subscribe(({ id, flow }, before) => {
  const { report } = useRenameReport.getState();
  if (!report || flow === before.flow) return;
  const { edit } = report;
  if (id !== edit.flowId || !hasEdit(flow, edit.after, edit.node)) return dismissRenameReport();
  const notices = report.notices.filter(({ node }) => hasSameSettings(nodeOf(flow, node), nodeOf(edit.after, node)));
  if (notices.length === 0) dismissRenameReport();
  else if (notices.length < report.notices.length) useRenameReport.setState({ report: { ...report, notices } });
});
