import { CircleCheck, GraduationCap } from "lucide-react";
import { savedFlow } from "../flow/library";
import type { Lesson } from "../generated/types";
import { closeDialog } from "../ui/Dialog";
import { showError } from "../ui/toasts";
import { pluralize } from "../ui/words";
import { LESSONS, openLesson } from "./lessons";
import { type Progress, useProgress } from "./progress";

function stateOf({ tasks }: Lesson, progress?: Progress): string {
  const isUnderWay = progress?.flow && savedFlow(progress.flow) && progress.done < tasks.length;
  if (isUnderWay) return `Go on with task ${progress.done + 1} of ${tasks.length}`;
  return progress?.isFinished ? "Finished" : pluralize(tasks.length, "task");
}

export function LessonList() {
  const progress = useProgress();
  return (
    <section aria-label="Lessons">
      <h3>Lessons</h3>
      <p>Each takes a few minutes, and has a flow of its own. You do the steps, and it checks your result.</p>
      <div className="lesson-list">
        {LESSONS.map((lesson) => (
          <button type="button" key={lesson.id} onClick={() => openLesson(lesson).then(closeDialog, showError)}>
            {progress[lesson.id]?.isFinished ? (
              <CircleCheck size={17} data-level="done" />
            ) : (
              <GraduationCap size={17} />
            )}
            <span>
              <strong>{lesson.title}</strong>
              {lesson.about}
              <small>{stateOf(lesson, progress[lesson.id])}</small>
            </span>
          </button>
        ))}
      </div>
    </section>
  );
}
