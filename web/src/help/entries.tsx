/** The ways into the guide, the lessons and a step's code. What they open is loaded on first use. */
import { CircleHelp, CodeXml, GraduationCap } from "lucide-react";
import { lazy, Suspense } from "react";
import { stepLabel } from "../flow/labels";
import { useFlow } from "../flow/store";
import type { FlowNode } from "../generated/types";
import { showDialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { showError } from "../ui/toasts";
import { rememberProgress, useMayLearn, useOpenLesson } from "./progress";
import { HOME, TOPIC_PREFIX } from "./topics";
import "./help.css";

const LessonBar = lazy(() => import("./LessonBar"));

/** Without a topic, the guide opens where it was left. */
function showGuide(topic?: string): void {
  import("./GuideDialog").then((module) => module.showGuide(topic)).catch(showError);
}

async function showCode(node: FlowNode): Promise<void> {
  const { StepCode } = await import("./StepCode");
  const title = `${stepLabel(useFlow.getState().flow, node.id)} as code`;
  showDialog({ title, size: "wide", body: <StepCode node={node} /> });
}

/** Restores the lessons' progress, and opens the guide at a topic that the address names. */
export function startHelp(): void {
  rememberProgress();
  function openLinkedTopic() {
    if (!location.hash.startsWith(TOPIC_PREFIX)) return;
    showGuide(location.hash.slice(TOPIC_PREFIX.length));
    history.replaceState(null, "", location.href.split("#")[0]);
  }
  addEventListener("hashchange", openLinkedTopic);
  openLinkedTopic();
}

export const HelpButton = () => <IconButton icon={CircleHelp} label="Help" onClick={() => showGuide()} />;

export function LearnButton() {
  const mayLearn = useMayLearn();
  return (
    <button type="button" className="quiet" onClick={() => showGuide(HOME)}>
      <GraduationCap size={15} /> {mayLearn ? "New here? Take a short lesson" : "Read the guide"}
    </button>
  );
}

export function StepHelpButtons({ node }: { node: FlowNode }) {
  return (
    <>
      <IconButton icon={CircleHelp} label="Example and help" onClick={() => showGuide(`step:${node.type}`)} />
      <IconButton icon={CodeXml} label="Show as code" onClick={() => showCode(node).catch(showError)} />
    </>
  );
}

/** The task at hand, while the open flow is a lesson's. */
export function OpenLesson() {
  const lesson = useOpenLesson();
  return <Suspense>{lesson && <LessonBar key={lesson} id={lesson} />}</Suspense>;
}
