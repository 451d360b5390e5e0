import { useSaving } from "../flow/autosave";
import { database } from "../storage/database";

export function SaveState() {
  const { pending, failed } = useSaving();
  const text = !database()
    ? "Nothing is saved: this browser blocks storage"
    : failed
      ? "Not saved"
      : pending
        ? "Saving…"
        : "Saved";
  return (
    <span className="save-state" data-failed={failed || !database()}>
      {text}
    </span>
  );
}
