/** A topic is a page of the guide such as `joins`, a section such as `joins#join`, or a step such as `step:join`. */
import type { Guide, GuidePage } from "../generated/types";

/** The contents and the lessons. */
export const HOME = "home";
/** A link to a topic is this and the topic. tools/site/guide.py writes the guide's own links so. */
export const TOPIC_PREFIX = "#help=";

/** The page is missing for the home, and for a topic that the guide lacks. */
export function placeOf(guide: Guide, topic: string): { page?: GuidePage; section: string } {
  const section = topic.startsWith("step:") ? String(guide.steps[topic.slice("step:".length)]) : topic;
  return { page: guide.pages.find(({ name }) => name === section.split("#")[0]), section };
}
