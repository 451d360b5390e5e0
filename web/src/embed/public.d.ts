/** The API of embed.js. The build ships this file as embed.d.ts. */

export type Row = Record<string, unknown>;
export type Bytes = Blob | ArrayBuffer | Uint8Array | DataView;
/** Row objects, columns by name, CSV text, or a file of any format that Lite Flows reads. */
export type Data = readonly object[] | Record<string, ArrayLike<unknown>> | string | Bytes;

export interface Flow {
  format: string;
  version: number;
  name?: string;
  nodes: Array<{
    id: string;
    type: string;
    name?: string;
    settings?: object;
    inputs?: unknown[];
    position?: object | null;
  }>;
  parameters?: object[];
  /** With "dashboard", the frame opens as a small app on the flow's pinned charts. */
  opens_on?: "flow" | "dashboard";
  /** The flows that it runs, by their paths. */
  subflows?: Record<string, Flow>;
}

/** A Lite Flows or Flowfile flow, or the text of its file. */
export type FlowSource = Flow | object | string;

/** The options that can change while the frame is open. */
export interface Settings {
  /** The user may look and export, but not change or run anything. */
  readonly?: boolean;
  /** The types of node that the user may add. By default, all. */
  palette?: readonly string[] | null;
  /** The ids of the steps of the host's flow that the user may not change, remove or cut off from their rows. */
  locked?: readonly string[] | null;
  /** The flow that the user can go back to with Reset. Without it there is no Reset. */
  original?: FlowSource | null;
  theme?: "light" | "dark" | "auto";
  /** A CSS colour. */
  accent?: string | null;
}

export interface Consent {
  /** Lets Python code supplied by the host run without asking the user, with all the rights of the frame's origin. */
  trusted?: boolean;
}

/** `trusted` applies to `flow`, and is the default for `loadFlow` and `addFile`. */
export interface EmbedOptions extends Settings, Consent {
  /** Where Lite Flows is served. By default, the folder of embed.js. */
  src?: string;
  /** If given, the host is responsible for storing the flow, and the frame stores none. */
  flow?: FlowSource;
  /** Embeds with different names keep their flows, files and tables apart. */
  storage?: string;
  headless?: boolean;
  /** Each backend enables the nodes that need it. */
  backends?: Backends;
}

/** A node's settings, as docs/guide/capabilities.md lists them for each action. */
export interface BackendRequest {
  action: string;
  connection: string;
  // biome-ignore lint/suspicious/noExplicitAny: a host should not have to cast each one
  [setting: string]: any;
}

/** The signal aborts on a time-out or on Stop. An error that the action throws is shown on the node. */
export type Action<Result> = (request: BackendRequest, context: { signal: AbortSignal }) => Result | Promise<Result>;

export interface ListedFile {
  path: string;
  is_folder?: boolean;
  size?: number;
  /** Milliseconds since 1970. */
  modified?: number;
  permissions?: string;
}

/** `list` is called again with `next_page_token` as its `page_token`, until no token is returned. */
export interface ListingPage {
  files: ListedFile[];
  next_page_token?: string | null;
}

export interface Actions {
  /** For Google Analytics, one page: the request's `limit` rows from its `offset` on. */
  read?: Action<Data>;
  write?: Action<unknown>;
  /** Updates the rows of a database's table that have the request's `merge_keys`, and adds the others. */
  upsert?: Action<unknown>;
  /** A bare array is a complete listing. */
  list?: Action<ListingPage | ListedFile[]>;
  validate?: Action<unknown>;
  connections?: Action<string[]>;
  topics?: Action<string[]>;
  commit?: Action<unknown>;
  reset_offsets?: Action<unknown>;
}

/** A bare function is the action `read`. */
export type Backend = Actions | Action<Data>;
export type Backends = Partial<Record<"database" | "cloud" | "kafka" | "google_analytics" | "sftp", Backend>>;

export interface Notice {
  text: string;
  level: "info" | "warning";
  node: string | null;
}

export interface Output {
  /** An Arrow IPC stream. */
  arrow: Uint8Array<ArrayBuffer>;
  toRows(): Row[];
}

export interface RunResult {
  outputs: Record<string, Output>;
  files: Record<string, Blob>;
  notices: Notice[];
}

export interface LiteError extends Error {
  code: string;
  node: string | null;
}

export interface LiteEvents {
  /** The user has changed the flow. */
  change: Flow;
  /** The engine is loading, or a run is under way. */
  progress: { text: string; fraction: number | null };
  /** A run has finished, whether the host or the user began it. */
  output: RunResult;
  /** The frame has connected. If it is reloaded it connects again, without the host's datasets and files. */
  ready: { persistent: boolean };
}

/** Calls take effect in the order made. */
export interface LiteCalls {
  /** For External Data and Flow Input nodes. */
  setInput(name: string, data: Data): Promise<void>;
  /** For Read data and Run Flow nodes. */
  addFile(path: string, data: string | Bytes, options?: Consent): Promise<void>;
  /** For a flow of Flowfile's, the report says what did not carry over. */
  loadFlow(flow: FlowSource, options?: Consent): Promise<{ report: Notice[] }>;
  getFlow(): Promise<Flow>;
  run(options?: { parameters?: Record<string, unknown> }): Promise<RunResult>;
  stop(): Promise<void>;
}

export interface Lite extends LiteCalls {
  /** False where the browser blocks the frame's storage, so that tables last only as long as the frame. */
  readonly persistent: boolean;
  /** Changes the settings that are named, and leaves the others. */
  configure(settings: Settings): Promise<void>;
  /** Returns a function that removes the listener. */
  on<Name extends keyof LiteEvents>(name: Name, listener: (detail: LiteEvents[Name]) => void): () => void;
  destroy(): void;
}

/** Resolves when the engine is ready. */
export function embed(element: Element, options?: EmbedOptions): Promise<Lite>;

export type LiteFlowsEventMap = { [Name in keyof LiteEvents]: CustomEvent<LiteEvents[Name]> } & {
  error: CustomEvent<LiteError>;
};

interface LiteFlowsListening {
  addEventListener<Name extends keyof LiteFlowsEventMap>(
    name: Name,
    listener: (event: LiteFlowsEventMap[Name]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  removeEventListener<Name extends keyof LiteFlowsEventMap>(
    name: Name,
    listener: (event: LiteFlowsEventMap[Name]) => void,
  ): void;
}

export interface LiteFlowsProperties extends EmbedOptions {
  /** Any options of `embed`, all at once. */
  options?: EmbedOptions;
  /** Datasets by name. Only those that changed since the last assignment are sent. */
  inputs?: Record<string, Data>;
}

/** `<lite-flows>`, which importing embed.js defines. */
export type LiteFlowsElement = LiteFlowsListening &
  HTMLElement &
  LiteCalls &
  LiteFlowsProperties & { readonly ready: Promise<void> };

declare global {
  interface HTMLElementTagNameMap {
    "lite-flows": LiteFlowsElement;
  }
}
