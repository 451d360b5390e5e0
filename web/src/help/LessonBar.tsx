/** The task at hand, above the flow, with its check and its hints. */
import { Check, CircleCheck, GraduationCap, Lightbulb, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { failureOf } from "../base/errors";
import { computationKey } from "../flow/document";
import { stepLabel } from "../flow/labels";
import { nameOf, savedFlow } from "../flow/library";
import { switchTo } from "../flow/manageFlows";
import { select, useFlow } from "../flow/store";
import type { Lesson, LessonTask } from "../generated/types";
import { IconButton } from "../ui/IconButton";
import { Message } from "../ui/Message";
import { showBriefly, showError } from "../ui/toasts";
import { withPlainTypes } from "../ui/typeNames";
import { checkTask, endLesson, LESSONS, openLesson, showSolution } from "./lessons";
import { changeProgress, useProgress } from "./progress";

/** Null if the task is done. */
async function hintAbout(task: LessonTask): Promise<string | null> {
  const label = (node: string | null) => stepLabel(useFlow.getState().flow, node);
  try {
    const marked = await checkTask(task);
    if (!marked) return "The flow has no steps. Undo, or choose Hint and then Show the solution.";
    if (marked.hint) return `The result of "${label(marked.node)}" is not right yet. ${marked.hint}`;
    // The next task goes on from the step that has the answer.
    if (useFlow.getState().selection[0] !== marked.node) select(marked.node);
    return null;
  } catch (error) {
    const { node, message } = failureOf(error);
    return `${label(node) ? `"${label(node)}" has no table yet` : "It could not be checked"}. ${withPlainTypes(message)}`;
  }
}

interface TaskProps {
  task: LessonTask;
  onDone(): void;
}

/** One element serves all the tasks, so that the Check button keeps the focus. */
function CurrentTask({ task, onDone }: TaskProps) {
  const key = useFlow(({ flow }) => computationKey(flow));
  const [verdict, setVerdict] = useState<{ key: string; hint: string | null }>();
  const [helpedWith, setHelpedWith] = useState<LessonTask>();
  const [isChecking, setChecking] = useState(false);
  async function check() {
    if (isChecking) return;
    setChecking(true);
    const hint = await hintAbout(task);
    setChecking(false);
    setVerdict({ key: computationKey(useFlow.getState().flow), hint });
    if (hint === null) onDone();
  }
  // A verdict is about the flow as it was then.
  const shown = verdict?.key === key && !isChecking ? verdict : undefined;
  const isHelped = helpedWith === task;
  return (
    <>
      <p className="lesson-task" aria-live="polite">
        {shown?.hint === null && <Praise>Right. Next:</Praise>} {task.ask}
      </p>
      <div className="choices">
        <button type="button" aria-expanded={isHelped} onClick={() => setHelpedWith(isHelped ? undefined : task)}>
          <Lightbulb size={14} /> Hint
        </button>
        <button type="button" className="primary" aria-busy={isChecking} onClick={check}>
          <Check size={14} /> Check my result
        </button>
      </div>
      <div className="lesson-notes" aria-live="polite">
        {shown?.hint && <Message level="warning" text={shown.hint} />}
        {isHelped && (
          <Message level="info" text={task.how}>
            <div className="choices">
              <button type="button" onClick={() => [showSolution(task), showBriefly("Undo brings your steps back.")]}>
                Show the solution
              </button>
            </div>
          </Message>
        )}
      </div>
    </>
  );
}

function Praise({ children }: { children: ReactNode }) {
  return (
    <b className="lesson-praise">
      <CircleCheck size={15} /> {children}
    </b>
  );
}

function Finished({ lesson }: { lesson: Lesson }) {
  const next = LESSONS[LESSONS.indexOf(lesson) + 1];
  const before = savedFlow(useProgress((all) => all[lesson.id]?.cameFrom) ?? "");
  const goOn = (to: Lesson) => openLesson(to).then(() => endLesson(lesson.id), showError);
  return (
    <>
      <p className="lesson-task" role="alert">
        <Praise>Right. You have finished this lesson.</Praise> To see a step in Polars or SQL, choose Show as code in
        its settings.
      </p>
      <div className="choices">
        {before && (
          <button type="button" onClick={() => [endLesson(lesson.id), switchTo(before.id, before.flow)]}>
            <span>Back to {nameOf(before.flow)}</span>
          </button>
        )}
        {next && (
          // biome-ignore lint/a11y/noAutofocus: it takes the place of the button that had the focus
          <button type="button" className="primary" autoFocus onClick={() => goOn(next)}>
            <span>Next: {next.title}</span>
          </button>
        )}
      </div>
    </>
  );
}

export default function LessonBar({ id }: { id: string }) {
  const done = useProgress((all) => all[id]?.done ?? 0);
  const lesson = LESSONS.find((each) => each.id === id);
  if (!lesson) return null;
  const [task, count] = [lesson.tasks[done], lesson.tasks.length];
  const onDone = () => changeProgress(id, { done: done + 1, ...(done + 1 === count && { isFinished: true }) });
  return (
    <section className="lesson" aria-label="Lesson">
      <h2>
        <GraduationCap size={16} /> {lesson.title}
        <small>{task && `Task ${done + 1} of ${count}`}</small>
      </h2>
      {task ? <CurrentTask task={task} onDone={onDone} /> : <Finished lesson={lesson} />}
      <IconButton icon={X} label="End the lesson" onClick={() => endLesson(id)} />
    </section>
  );
}
