/** Moves credentials out of a flow when it is opened, whether it comes from storage, a file or a link. */
import { FLOW_VERSION } from "../generated/declarations";
import { showMessage } from "../ui/toasts";
import { concealCredentials } from "./credentials";
import { useLimits } from "./limits";
import { useFlow } from "./store";

/** A stored flow keeps its credential until it is opened, because that may be the user's only copy. */
export function concealOpenedFlows(): void {
  function check(): void {
    const { flow } = useFlow.getState();
    const safe = flow.version === FLOW_VERSION ? concealCredentials(flow) : flow; // an older one is about to be replaced
    if (safe === flow) return;
    useFlow.setState({ flow: safe });
    if (useLimits.getState().hostKeepsFlow) return;
    showMessage(
      "This flow contained a credential. It is now a secret, which is not saved. Copy it from its step before you reload.",
    );
  }
  useFlow.subscribe((now, before) => now.flow !== before.flow && check());
  check();
}
