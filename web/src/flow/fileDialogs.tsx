/** The confirmations shown before a stored file is replaced or removed. Each names the flows and tables that use it. */

import { type ReactNode, useEffect, useState } from "react";
import type { Usage } from "../generated/types";
import { pathsWithin } from "../storage/files";
import { closeDialog, showDialog } from "../ui/Dialog";
import { listed, pluralize } from "../ui/words";
import { trackSave } from "./autosave";
import { changeFiles, offerUndo } from "./fileChanges";
import { isRefused } from "./store";
import { describeUsers, usageOfAll, usersOf } from "./usage";

/** Null if the engine could not check, for example because it was stopped. Any flow may then use the file. */
export type Users = Usage[] | null;

export const usersOrUnknown = (): Promise<Users> => usageOfAll().catch(() => null);

export function usersOfFiles(users: Users, paths: string[]): Users {
  const wanted = new Set(paths);
  return users && usersOf(users, ({ kind, name }) => kind === "file" && wanted.has(name));
}

function usedBy(subject: string, users: Users): string {
  if (!users) return `${subject} possibly used by a flow: the engine could not check.`;
  return users.length > 0 ? `${subject} used by ${describeUsers(users)}.` : `${subject} not used by any flow.`;
}

interface Props {
  keep: string;
  destroy: string;
  /** If absent, the destructive button is disabled. */
  act?(): Promise<void>;
  children: ReactNode;
}

/** Closing the dialog is the same as choosing the non-destructive button. */
function Question({ keep, destroy, act, children }: Props) {
  function onDestroy() {
    closeDialog();
    if (act && !isRefused()) void trackSave(act());
  }
  return (
    <div className="stack">
      {children}
      <footer>
        <button type="button" onClick={closeDialog}>
          {keep}
        </button>
        <button type="button" className="danger" disabled={!act} onClick={onDestroy}>
          {destroy}
        </button>
      </footer>
    </div>
  );
}

/** The new content is stored as `copy` meanwhile. A replacement would also remove the files in `removed`. */
export interface Conflict {
  root: string;
  copy: string;
  /** The files that differ, or the whole folder. */
  replaced: string[];
  users: Users;
  removed: string[];
}

export function askToReplace(conflicts: Conflict[], replace: () => Promise<void>): void {
  const body = conflicts.map(({ root, copy, replaced, users, removed }) => (
    <p key={root}>
      {usedBy(`The stored ${listed(replaced)} ${replaced.length > 1 ? "are" : "is"}`, users)} What you added differs, so
      it is kept as “{copy}”.
      {removed.length > 0 && ` Replacing also removes ${pluralize(removed.length, "file")}: ${listed(removed)}.`}
    </p>
  ));
  const names = conflicts.flatMap(({ replaced }) => replaced);
  showDialog({
    title: `Replace ${listed(names, 2)}?`,
    body: (
      <Question keep="Keep both" destroy="Replace" act={replace}>
        {body}
      </Question>
    ),
  });
}

const remove = async (name: string, paths: string[]): Promise<void> =>
  offerUndo(await changeFiles(`Removed ${name}.`, [], paths));

export function askToRemoveMissing(paths: string[], users: Users): void {
  const [files, subject] = [pluralize(paths.length, "stored file"), paths.length > 1 ? "They are" : "It is"];
  const body = (
    <p>
      What you added does not include {listed(paths)}. {usedBy(subject, usersOfFiles(users, paths))}
    </p>
  );
  showDialog({
    title: `Remove ${files}?`,
    body: (
      <Question keep="Keep" destroy="Remove" act={() => remove(listed(paths), paths)}>
        {body}
      </Question>
    ),
  });
}

/** The dialog opens at once, even if the engine is loading or busy. */
function Removal({ root }: { root: string }) {
  const [users, setUsers] = useState<Users>();
  useEffect(() => {
    void usersOrUnknown().then((all) => setUsers(usersOfFiles(all, pathsWithin(root))));
  }, [root]);
  const isKnown = users !== undefined;
  return (
    <Question keep="Cancel" destroy="Remove" act={isKnown ? () => remove(root, pathsWithin(root)) : undefined}>
      <p role="status">{isKnown ? usedBy("It is", users) : "Checking which flows use it…"}</p>
      <p>Files on your computer are not touched. Until you close or reload this page, you can undo the removal.</p>
    </Question>
  );
}

export const askToRemove = (root: string): void =>
  showDialog({ title: `Remove ${root}?`, body: <Removal root={root} /> });
