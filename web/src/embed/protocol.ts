/** The postMessage protocol between a host page and the frame. docs/embedding.md describes it. */

export const PROTOCOL = "lite-flows/1";

export interface HostNotice {
  text: string;
  level: "info" | "warning";
  node: string | null;
}

export interface HostFailure {
  code: string;
  message: string;
  node: string | null;
}

export interface Methods {
  connect(params: { storage?: string; headless?: boolean }): null;
  setInput(params: { name: string; data: Blob; fileName?: string }): null;
  addFile(params: { path: string; data: Blob }): null;
  loadFlow(params: { flow: unknown }): { report: HostNotice[] };
  getFlow(params: object): unknown;
  run(params: { parameters?: Record<string, unknown> }): {
    outputs: Record<string, ArrayBuffer>;
    files: Record<string, Blob>;
    notices: HostNotice[];
  };
  stop(params: object): null;
}

export type Params<Name extends keyof Methods> = Parameters<Methods[Name]>[0];

export interface Request {
  protocol: typeof PROTOCOL;
  id: number;
  method: keyof Methods;
  params: unknown;
}

export type FrameMessage = { protocol: typeof PROTOCOL } & (
  | { event: "hello" }
  | { id: number; result: unknown }
  | { id: number; error: HostFailure }
);
