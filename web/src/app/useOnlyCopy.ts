import { useMemo } from "react";
import { useLibrary } from "../flow/library";
import { stampOf, useSafety } from "../storage/safety";
import { useWorkspace } from "../storage/workspace";

/** Whether there is work to lose, and whether some of it is in no backup. */
export function useOnlyCopy(): { hasWork: boolean; isOnlyCopy: boolean } {
  const flows = useLibrary((state) => state.flows);
  const files = useWorkspace((state) => state.files);
  const revision = useWorkspace((state) => state.revision);
  const backedUp = useSafety((state) => state.backup?.stamp);
  const stamp = useMemo(() => stampOf({ flows, files, revision }), [flows, files, revision]);
  return { hasWork: stamp !== "", isOnlyCopy: stamp !== "" && stamp !== backedUp };
}
