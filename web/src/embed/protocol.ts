/** The postMessage protocol between a host page and the frame. docs/guide/embedding.md describes it. */
import type {
  Bytes,
  Consent,
  Data,
  EmbedOptions,
  Flow,
  FlowSource,
  LiteError,
  LiteEvents,
  Notice,
  Settings,
} from "./public";
import type { Columns } from "./serialize";

export const PROTOCOL = "lite-flows/1";

export type HostFailure = Pick<LiteError, "code" | "message" | "node">;

export interface RunReply {
  /** Arrow IPC streams. */
  outputs: Record<string, ArrayBuffer>;
  files: Record<string, Blob>;
  notices: Notice[];
}

export interface BackendCall {
  id: number;
  capability: string;
  request: { action: string };
  /** For a write: a file, or a database's rows as an Arrow IPC stream. */
  data?: Blob;
}

export interface BackendAnswer {
  id: number;
  result?: unknown;
  error?: string;
}

export interface Methods {
  connect(
    params: Omit<EmbedOptions, "src" | "backends"> & { backends?: Record<string, string[]>; edited?: FlowSource },
  ): LiteEvents["ready"];
  configure(params: Settings): null;
  setInput(params: { name: string; data: Data | Columns; fileName?: string }): null;
  addFile(params: { path: string; data: string | Bytes } & Consent): null;
  loadFlow(params: { flow: FlowSource } & Consent): { report: Notice[] };
  getFlow(params: object): Flow;
  run(params: { parameters?: Record<string, unknown> }): RunReply;
  stop(params: object): null;
  answer(params: BackendAnswer): null;
}

export interface Events {
  hello: object;
  change: Flow;
  progress: LiteEvents["progress"];
  /** Sent only for a run that the user started. A run that the host started returns its result in the reply. */
  output: RunReply;
  request: BackendCall;
  cancel: { id: number };
}

export type Params<Name extends keyof Methods> = Parameters<Methods[Name]>[0];
export type Result<Name extends keyof Methods> = ReturnType<Methods[Name]>;

export interface Request {
  id: number | string;
  method: keyof Methods;
  params?: unknown;
}

export type FrameEvent = { [Name in keyof Events]: { event: Name; detail: Events[Name] } }[keyof Events];
export type FrameMessage = FrameEvent | ({ id: Request["id"] } & ({ result: unknown } | { error: HostFailure }));

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

export function liteError(code: string, message: string, node: string | null = null): LiteError {
  return Object.assign(new Error(message), { code, node });
}
