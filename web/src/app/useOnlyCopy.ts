import { useMemo } from "react";
import { useLibrary } from "../flow/library";
import { fingerprintOf, useSafety } from "../storage/safety";
import { useWorkspace } from "../storage/workspace";

/** Whether the user has stored work, and whether any of it has changed since the last backup. */
export function useOnlyCopy(): { hasWork: boolean; isOnlyCopy: boolean } {
  const flows = useLibrary((state) => state.flows);
  const files = useWorkspace((state) => state.files);
  const revision = useWorkspace((state) => state.revision);
  const backedUp = useSafety((state) => state.backup?.stamp);
  const stamp = useMemo(() => fingerprintOf({ flows, files, revision }), [flows, files, revision]);
  return { hasWork: stamp !== "", isOnlyCopy: stamp !== "" && stamp !== backedUp };
}
