/** The linked folders, and the files that runs have written in them. Both are in IndexedDB, and in no backup. */
import type { IDBPDatabase } from "idb";
import { create } from "zustand";
import { database, storageError } from "./database";
import type { Access, FolderHandle } from "./folderHandles";
import { notifyOtherTabs } from "./tabs";

export interface FolderLink {
  /** Tells this link from an earlier one of the same name. */
  id: string;
  /** The first part of its files' paths. */
  name: string;
  handle: FolderHandle;
  /** What to ask the browser for after a reload. */
  access: Access;
}

export interface FolderState {
  status: "ready" | "locked" | "failed";
  /** Why it failed. */
  problem?: string;
  /** The files that have just appeared, changed or gone, and so are not read yet. */
  waiting: string[];
}

interface Folders {
  /** False in an embed, whose host decides what data it has. */
  isOffered: boolean;
  links: FolderLink[];
  states: Map<string, FolderState>;
}

export const useFolders = create<Folders>(() => ({ isOffered: false, links: [], states: new Map() }));

/** The linked folder that a path is in, or is. */
export const linkAt = (path: string): FolderLink | undefined =>
  useFolders.getState().links.find(({ name }) => path === name || path.startsWith(`${name}/`));

// The store's other values are text.
const meta = () => database() as IDBPDatabase | undefined;
const startingWith = (prefix: string) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

export async function loadLinks(): Promise<void> {
  const links = useFolders.getState().isOffered && (await meta()?.getAll("meta", startingWith("folder ")));
  if (links) useFolders.setState({ links });
}

export async function saveLink(link: FolderLink): Promise<void> {
  await meta()
    ?.put("meta", link, `folder ${link.name}`)
    .catch((error) => {
      throw storageError(error, "The link was");
    });
  useFolders.setState(({ links }) => ({ links: [...links.filter(({ name }) => name !== link.name), link] }));
  notifyOtherTabs({ folders: true });
}

export async function removeLink({ id, name }: FolderLink): Promise<void> {
  await Promise.all([meta()?.delete("meta", `folder ${name}`), meta()?.delete("meta", startingWith(`written ${id} `))]);
  useFolders.setState(({ links }) => ({ links: links.filter((link) => link.name !== name) }));
  notifyOtherTabs({ folders: true });
}

const writtenKey = ({ id }: FolderLink, path: string) => `written ${id} ${path}`;

/** The version of a file as a run last left it. */
export const writtenVersion = async (link: FolderLink, path: string): Promise<string | undefined> =>
  database()?.get("meta", writtenKey(link, path));

export const recordWritten = async (link: FolderLink, path: string, version: string): Promise<unknown> =>
  database()?.put("meta", version, writtenKey(link, path));
