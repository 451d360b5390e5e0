/** What passes between the page and its worker. The calls themselves are declared in lite/worker/messages.py. */
import type { EngineCalls } from "../generated/types";

/** `id` changes whenever the content does. */
export interface Held {
  id: string;
  blob: Blob;
}

/** A file too large to copy has no blob after a reload, until it is linked again. */
export interface WorkspaceFile {
  /** Its last bytes when it was added, where the browser would not notice an edit. */
  tail?: Uint8Array;
  id: string;
  blob?: Blob;
  size: number;
  modified?: number;
}

export interface Dataset extends Held {
  name: string;
  fileName: string;
}

/** The actions that a host offers for each capability, and the origins that the deployer allows. */
export interface Grants {
  backends: Record<string, string[]>;
  origins: string[];
}

/** The page owns all of this, so a worker can be thrown away at any moment. */
export interface Workspace {
  files: Map<string, WorkspaceFile>;
  datasets: Map<string, Dataset>;
  store: Map<string, Held>;
  /** The code that may run, and the ids of the flow files whose code may. */
  trusted: Set<string>;
  grants: Grants;
  secrets: Map<string, string>;
}

/** HostRequest of lite/runtime/outside.py, which travels as JSON. */
export interface BackendRequest {
  capability: string;
  action: string;
  settings: Record<string, unknown>;
  seconds: number;
}

export interface BackendReply {
  /** As JSON. */
  value: string;
  data?: Blob;
  failure?: { code: string; message: string };
}

/** A request that acts, which the page sends only once the call has succeeded. */
export interface Parcel {
  request: string;
  node?: string;
  data?: Blob;
  afterCommit: boolean;
}

/** What a call made. The page delivers it only if the call succeeded. */
export interface Products {
  downloads: Map<string, Blob>;
  /** The downloads that a later run builds on, such as a database. */
  kept: Set<string>;
  outputs: Map<string, Blob>;
  changes: Map<string, Blob | null>;
  parcels: Parcel[];
}

/** Assets are fetched from under `base`, but for those that the single file supplies, which are still packed. */
export interface AssetSource {
  base: string;
  supplied: Map<string, Blob>;
}

export type ToWorker =
  | { type: "start"; assets: AssetSource }
  | { type: "call"; name: keyof EngineCalls; request: string; workspace: Partial<Workspace> }
  | { type: "answer"; id: number; reply: BackendReply };

export type FromWorker =
  | { type: "ready" }
  | { type: "progress"; text: string; fraction: number | null }
  | { type: "reply"; reply: string; products: Products }
  | { type: "ask"; id: number; request: string }
  | { type: "fetched" }
  | { type: "fatal"; message: string };
