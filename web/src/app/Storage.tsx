/** The Storage section: where the work is stored, whether the browser may delete it, and the backup buttons. */
import { ArchiveRestore, HardDriveDownload } from "lucide-react";
import { useEffect } from "react";
import { offerRestore, startBackup } from "../backup/lazyDialogs";
import { IS_WEBKIT } from "../base/browser";
import { useSaving } from "../flow/autosave";
import { mayBackUp, useLimits } from "../flow/limits";
import { database, isDurable, isPrivateWindow } from "../storage/database";
import { askForPersistence, measureStorage, useErasesInAWeek, useSafety } from "../storage/safety";
import { Message } from "../ui/Message";
import { showError, showMessage } from "../ui/toasts";
import { pickFiles } from "../ui/transfer";
import { bytes, formatTimestamp } from "../ui/words";
import { useOnlyCopy } from "./useOnlyCopy";

const ERASURE = "Safari deletes your flows, files and tables if you do not visit this site for seven days.";

let hasWarned = false;

/** Requests persistent storage. If Safari declines, the user is warned once per visit. */
export async function protectWork(): Promise<void> {
  if ((await askForPersistence()) || !IS_WEBKIT || hasWarned) return;
  hasWarned = true;
  const backUp = { label: "Back up", act: () => void startBackup().catch(showError) };
  showMessage(ERASURE, ...(mayBackUp(useLimits.getState()) ? [backUp] : []));
}

async function pickBackup(): Promise<void> {
  const [file] = await pickFiles("one");
  if (file) await offerRestore(file.name, file);
}

async function askAgain(): Promise<void> {
  if (await askForPersistence()) return;
  showMessage("The browser declined. Some agree once a site is bookmarked or installed. A backup is safe either way.");
}

export function Storage() {
  const { backup, isPersistent, space } = useSafety();
  const { hasWork, isOnlyCopy } = useOnlyCopy();
  const limits = useLimits();
  const erasesInAWeek = useErasesInAWeek();
  const isSaving = useSaving(({ pending }) => pending > 0);
  useEffect(() => {
    if (!isSaving) void measureStorage();
  }, [isSaving]);
  const what = backup
    ? `what has changed since the backup of ${formatTimestamp(backup.time)}`
    : "your flows, files and tables, which were never backed up";
  return (
    <section className="storage" aria-label="Storage">
      <header>
        <h2>Storage</h2>
        <span className="spacer" />
        {mayBackUp(limits) && (
          <>
            <button
              type="button"
              disabled={!database() || limits.readonly}
              onClick={() => pickBackup().catch(showError)}
            >
              <ArchiveRestore size={14} /> Restore a backup
            </button>
            <button
              type="button"
              className={isOnlyCopy ? "primary" : undefined}
              disabled={!hasWork}
              onClick={() => startBackup().catch(showError)}
            >
              <HardDriveDownload size={14} /> Back up
            </button>
          </>
        )}
      </header>
      {!database() ? (
        <Message level="warning" text="This browser blocks storage. Back up your work before you close the page." />
      ) : isPrivateWindow() ? (
        <Message
          level="warning"
          text="This private window keeps your work in memory only. Back it up before you close the tab."
        />
      ) : isOnlyCopy ? (
        <Message level="warning" text={`This browser holds the only copy of ${what}. Clearing site data deletes it.`} />
      ) : (
        <Message
          level="info"
          text={
            backup && hasWork
              ? `Nothing has changed since the backup of ${formatTimestamp(backup.time)}.`
              : "Nothing is stored yet. Flows, files and tables are kept in this browser, and nowhere else."
          }
        />
      )}
      {erasesInAWeek && (
        <Message
          level="warning"
          text={`${ERASURE} To prevent that, add this page to the Dock or the Home Screen, and restore a backup there.`}
        />
      )}
      {isDurable() && (
        <div className="choices help">
          {space?.quota ? (
            <>
              <meter aria-label="Storage used" value={space.usage} max={space.quota} high={space.quota * 0.8} />
              <span>
                This site uses {bytes(space.usage ?? 0)} of {bytes(space.quota)}.
              </span>
            </>
          ) : (
            <span>The browser does not say how much room there is.</span>
          )}
          <span className="spacer" />
          {isPersistent
            ? "The browser has agreed to keep it until you clear it."
            : "The browser may delete it without asking, as when the disk is nearly full."}
          {isPersistent === false && (
            <button type="button" onClick={askAgain}>
              Ask to keep it
            </button>
          )}
        </div>
      )}
    </section>
  );
}
