/** How far the user is in each lesson. The browser remembers it, beside the database. */
import { create } from "zustand";
import { useLimits } from "../flow/limits";
import { useFlow } from "../flow/store";
import { remember } from "../storage/remember";

export interface Progress {
  /** The id of the lesson's own flow. It is missing once the user has left the lesson. */
  flow?: string;
  /** The flow that was open before, to go back to. */
  cameFrom?: string;
  /** How many tasks are done. */
  done: number;
  isFinished?: boolean;
}

export const useProgress = create<Record<string, Progress | undefined>>(() => ({}));

export const changeProgress = (lesson: string, change: Partial<Progress>): void =>
  useProgress.setState((all) => ({ [lesson]: { done: 0, ...all[lesson], ...change } }));

/** A lesson or an example needs a flow of its own, and every kind of step. */
export const useMayLearn = (): boolean =>
  useLimits(({ readonly, palette, hostKeepsFlow }) => !(readonly || palette || hostKeepsFlow));

export function useOpenLesson(): string | undefined {
  const [flow, mayLearn] = [useFlow((state) => state.id), useMayLearn()];
  return useProgress((all) => Object.keys(all).find((lesson) => mayLearn && all[lesson]?.flow === flow));
}

export const rememberProgress = (): void => remember(useProgress, "lessons", { followsOtherTabs: true });
