/** Starting, checking and leaving a lesson. Each has a flow of its own, so the user's flows are never touched. */
import { engine } from "../engine/engine";
import { portsOf, withPositions } from "../flow/document";
import { addExampleFiles, openExampleFlow } from "../flow/examples";
import { savedFlow } from "../flow/library";
import { switchTo } from "../flow/manageFlows";
import { pendingAction } from "../flow/pendingStep";
import { edit, select, useFlow } from "../flow/store";
import written from "../generated/lessons.json";
import type { FlowDocument, Lesson, LessonTask, Marked } from "../generated/types";
import { changeProgress, useProgress } from "./progress";

export const LESSONS = written as unknown as Lesson[];

/** Goes on where the user was, unless they have finished or ended the lesson, or deleted its flow. */
export async function openLesson({ id, title, start, tasks }: Lesson): Promise<void> {
  const all = useProgress.getState();
  const open = useFlow.getState().id;
  const current = Object.values(all).find((progress) => progress?.flow === open);
  const cameFrom = current ? current.cameFrom : open;
  const saved = savedFlow(all[id]?.flow ?? "");
  if (saved && Number(all[id]?.done) < tasks.length) {
    switchTo(saved.id, saved.flow);
    select(...saved.flow.nodes.slice(-1).map((node) => node.id));
    changeProgress(id, { cameFrom });
  } else {
    await openExampleFlow({ ...(start as FlowDocument), name: `Lesson: ${title}` });
    changeProgress(id, { flow: useFlow.getState().id, cameFrom, done: 0 });
  }
}

/** Its flow stays, as an ordinary one. */
export function endLesson(id: string): void {
  changeProgress(id, { flow: undefined, done: 0 });
}

/** The selected step may have the answer, or one that no other step reads. Null if the flow has no step. */
export async function checkTask({ check }: LessonTask): Promise<Marked | null> {
  await pendingAction();
  await addExampleFiles(check.answers as FlowDocument);
  const { flow, selection } = useFlow.getState();
  const read = new Set(flow.nodes.flatMap(portsOf).map((port) => port?.node));
  const ids = flow.nodes.map(({ id }) => id).reverse();
  const nodes = [...new Set([...ids.filter((id) => selection.includes(id)), ...ids.filter((id) => !read.has(id))])];
  return nodes.length > 0 ? (await engine.call("check_task", { flow, task: check, nodes })).value : null;
}

/** Puts the lesson's own steps in place of the user's. It is one edit, so Undo brings theirs back. */
export function showSolution({ solved }: LessonTask): void {
  const { nodes } = solved as FlowDocument;
  const { format, version, name } = useFlow.getState().flow;
  if (edit(() => withPositions({ format, version, name, nodes }))) select(nodes.at(-1)?.id as string);
}
