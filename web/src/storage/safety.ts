/** Tracks whether the browser may delete the stored work, and whether it has been backed up. */
import { create } from "zustand";
import { IS_WEBKIT } from "../base/browser";
import { database, isDurable } from "./database";
import { isTemporary } from "./files";
import type { SavedFlow } from "./flows";
import { notifyOtherTabs } from "./tabs";
import type { WorkspaceFile } from "./workspaceTypes";

export interface Contents {
  flows: SavedFlow[];
  files: Map<string, WorkspaceFile>;
  revision: string;
}

export interface LastBackup {
  time: number;
  stamp: string;
}

/** A value is undefined if the browser does not report it. */
export const useSafety = create<{ backup?: LastBackup; isPersistent?: boolean; space?: StorageEstimate }>(() => ({}));

/** Safari deletes a site's storage after seven days of use without a visit, unless it has agreed to keep it. */
export const useErasesInAWeek = (): boolean =>
  useSafety(({ isPersistent }) => IS_WEBKIT && isDurable() && !isPersistent);

/** Changes whenever the work does, and is empty while there is none. */
export function fingerprintOf({ flows, files, revision }: Contents): string {
  const versions = [
    ...flows.map(({ id, modified }) => `${id}@${modified}`),
    ...[...files.values()].filter((file) => !isTemporary(file)).map(({ id }) => id),
  ];
  return versions.sort().join() + revision;
}

export async function loadLastBackup(): Promise<void> {
  const text = await database()?.get("meta", "backup");
  if (text) useSafety.setState({ backup: JSON.parse(text) });
}

export async function recordBackup(backup: LastBackup): Promise<void> {
  useSafety.setState({ backup });
  try {
    await database()?.put("meta", JSON.stringify(backup), "backup");
    notifyOtherTabs({ backup: true });
  } catch {
    // The backup itself is fine. The next visit will merely warn that the work is not backed up.
  }
}

// Plain HTTP has no storage manager, and a sandboxed frame has one that refuses.
export async function measureStorage(): Promise<void> {
  const [isPersistent, space] = await Promise.all([
    navigator.storage?.persisted().catch(() => undefined),
    navigator.storage?.estimate().catch(() => undefined),
  ]);
  useSafety.setState({ isPersistent, space });
}

export async function askForPersistence(): Promise<boolean> {
  const isPersistent = await navigator.storage?.persist().catch(() => undefined);
  useSafety.setState({ isPersistent });
  return isPersistent === true;
}
