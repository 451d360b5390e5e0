/** What passes between the page and its worker. The calls themselves are declared in lite/worker/messages.py. */

import type { EngineCalls } from "../generated/types";
import type { ParsedEntry, Workspace } from "../storage/workspaceTypes";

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

/** A request with side effects, which the page sends only once the call has succeeded. */
export interface OutboundMessage {
  request: string;
  node?: string;
  data?: Blob;
  afterCommit: boolean;
}

/** The files, catalog changes and messages that a call produced. The page delivers them only if the call succeeded. */
export interface CallOutputs {
  downloads: Map<string, Blob>;
  /** The downloads that a later run builds on, such as a database. */
  kept: Set<string>;
  outputs: Map<string, Blob>;
  changes: Map<string, Blob | null>;
  outbound: OutboundMessage[];
}

/** Assets are fetched from under `base`, except those that the single-file build supplies as packed blobs. */
export interface AssetSource {
  base: string;
  supplied: Map<string, Blob>;
  /** The worker's own script, from which it starts its pool. */
  script: Blob;
}

export type ToWorker =
  | { type: "start"; assets: AssetSource }
  | { type: "call"; name: keyof EngineCalls; request: string; workspace: Partial<Workspace> }
  | { type: "answer"; id: number; reply: BackendReply };

export type FromWorker =
  | { type: "ready" }
  | { type: "progress"; text: string; fraction: number | null }
  | { type: "reply"; reply: string; callOutputs: CallOutputs }
  | { type: "ask"; id: number; request: string }
  | { type: "fetched" }
  | { type: "parsed"; entry: ParsedEntry }
  | { type: "fatal"; message: string };
