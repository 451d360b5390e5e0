import { ask } from "../ui/Dialog";
import { withoutOverlaps } from "./layout";
import { useLimits } from "./limits";
import { resetFlow } from "./store";

export const useMayReset = (): boolean =>
  useLimits(({ original, hostKeepsFlow, readonly }) => original !== null && hostKeepsFlow && !readonly);

export function askToReset(): void {
  async function reset() {
    const { original } = useLimits.getState();
    if (original) resetFlow(await withoutOverlaps(original));
  }
  ask({
    title: "Reset the flow?",
    text: "It goes back to the steps and settings that this page began with. Undo brings yours back, until you leave the page.",
    button: "Reset",
    isDestructive: true,
    act: reset,
  });
}
