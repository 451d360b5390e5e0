/** What is asked before a stored file is replaced or removed. Each question names those that use it. */

import { type ReactNode, useEffect, useState } from "react";
import type { Usage } from "../generated/types";
import { pathsWithin } from "../storage/files";
import { closeDialog, showDialog } from "../ui/Dialog";
import { counted, listed } from "../ui/words";
import { tracked } from "./autosave";
import { changeFiles, offerUndo } from "./fileChanges";
import { isRefused } from "./store";
import { inWords, usageOfAll, usersOf } from "./usage";

/** Null if the engine could not tell, as when it was stopped. Any flow may then be one. */
export type Users = Usage[] | null;

export const usersOrUnknown = (): Promise<Users> => usageOfAll().catch(() => null);

export function usersOfFiles(users: Users, paths: string[]): Users {
  const wanted = new Set(paths);
  return users && usersOf(users, ({ kind, name }) => kind === "file" && wanted.has(name));
}

function usedBy(subject: string, users: Users): string {
  if (!users) return `${subject} perhaps used by a flow: the engine could not check.`;
  return users.length > 0 ? `${subject} used by ${inWords(users)}.` : `${subject} not used by any flow.`;
}

interface Props {
  keep: string;
  destroy: string;
  /** Without it, only the harmless answer can be given. */
  act?(): Promise<void>;
  children: ReactNode;
}

/** Closing it is the same as the harmless answer. */
function Question({ keep, destroy, act, children }: Props) {
  function onDestroy() {
    closeDialog();
    if (act && !isRefused()) void tracked(act());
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
      {removed.length > 0 && ` Replacing also removes ${counted(removed.length, "file")}: ${listed(removed)}.`}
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

export function askToRemoveLacking(paths: string[], users: Users): void {
  const [files, subject] = [counted(paths.length, "stored file"), paths.length > 1 ? "They are" : "It is"];
  const body = (
    <p>
      What you added lacks {listed(paths)}. {usedBy(subject, usersOfFiles(users, paths))}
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

/** It opens at once, though the engine may be loading or busy. */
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
