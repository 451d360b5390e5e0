/** The types of the workspace: the data that the page owns and shares with the engine. */

/** `id` changes whenever the content does. */
export interface StoredBlob {
  id: string;
  blob: Blob;
}

/** A file too large to copy has no blob after a reload, until it is linked again. */
export interface WorkspaceFile {
  /** The file on disk, where the browser would not notice an edit. `blob` is then its copy, if there is one. */
  original?: Blob;
  /** If there is no copy: the file's last bytes when it was added, used to detect edits. */
  tail?: Uint8Array;
  /** It is in a linked folder, and another program is still writing it. It has no blob meanwhile. */
  isBusy?: boolean;
  id: string;
  blob?: Blob;
  size: number;
  modified?: number;
}

export interface Dataset extends StoredBlob {
  name: string;
  fileName: string;
}

/** The actions that a host offers for each capability, and the origins that the deployer allows. */
export interface Grants {
  backends: Record<string, string[]>;
  origins: string[];
}

/** An entry of the parse cache, and the ids of the files that it was made from. */
export interface ParsedEntry {
  key: string;
  ids: string[];
  blob: Blob;
}

/** The parse cache's entries by key, the files that it may keep, and its budget. */
export interface ParseCache {
  entries: Map<string, Blob>;
  storedIds: Set<string>;
  maxBytes: number;
}

/** The page owns all of this, so a worker can be thrown away at any moment. */
export interface Workspace {
  files: Map<string, WorkspaceFile>;
  datasets: Map<string, Dataset>;
  store: Map<string, StoredBlob>;
  /** The code that may run, and the ids of the flow files whose code may. */
  trusted: Set<string>;
  grants: Grants;
  secrets: Map<string, string>;
  /** Absent where the browser has no disk for it. */
  parsed?: ParseCache;
}
