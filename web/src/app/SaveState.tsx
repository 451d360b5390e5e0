import { TriangleAlert } from "lucide-react";
import { useEffect } from "react";
import { trackSave, useSaving } from "../flow/autosave";
import { saveFlow, useDeletedElsewhere } from "../flow/saving";
import { goTo } from "../flow/screen";
import { useFlow } from "../flow/store";
import { database, isDurable, isPrivateWindow, useStorageLost } from "../storage/database";
import { unsavedFiles } from "../storage/files";
import { protectWork } from "./Storage";
import { useOnlyCopy } from "./useOnlyCopy";

function Deleted() {
  function saveAgain() {
    const { id, flow } = useFlow.getState();
    void trackSave(saveFlow(id, flow));
  }
  return (
    <button type="button" className="quiet safety" title="Click to save this flow again." onClick={saveAgain}>
      <span className="save-state" data-failed>
        Deleted in another tab: save again
      </span>
    </button>
  );
}

export function SaveState() {
  const { pending, failed: isFlowUnsaved } = useSaving();
  const failed = useStorageLost() || isFlowUnsaved || unsavedFiles().length > 0;
  const { hasWork, isOnlyCopy } = useOnlyCopy();
  // Some browsers prompt the user for persistent storage, so we ask only once there is work to lose. An embed asks only
  // after a click.
  useEffect(() => {
    if (hasWork && isDurable() && window.parent === window) void protectWork();
  }, [hasWork]);
  const deleted = useDeletedElsewhere();
  if (useFlow(({ id }) => id === deleted)) return <Deleted />;
  const isFailing = failed || !database();
  const text = !database()
    ? "Nothing is saved: this browser blocks storage"
    : failed
      ? "Not saved"
      : pending
        ? "Saving…"
        : "Saved";
  return (
    <button
      type="button"
      className="quiet safety"
      title={isOnlyCopy ? "This browser holds the only copy of your work. Click to back it up." : "Storage and backup"}
      onClick={() => goTo("Files")}
    >
      <span className="save-state" data-failed={isFailing}>
        {text}
      </span>{" "}
      {(isOnlyCopy || isPrivateWindow()) && !isFailing && (
        <span className="chip" data-level="warning">
          <TriangleAlert size={11} />{" "}
          <span className="if-roomy">{isPrivateWindow() ? "until this tab closes" : "only in this browser"}</span>
        </span>
      )}
    </button>
  );
}
