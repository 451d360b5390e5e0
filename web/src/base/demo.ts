/** The data that an offline demo contains. docs/guide/offline.md describes it. */
import type { FlowDocument } from "../generated/types";

export const CONTENTS = "demo/contents.json";
export const DEMO_VERSION = 1;

/** `part` is the name that the bytes are packed under. */
export interface DemoContents {
  format: "lite-demo";
  version: number;
  /** The last flow is the one that opens. */
  flows: Array<{ id: string; flow: FlowDocument }>;
  files: Array<{ path: string; part: string; modified?: number }>;
  catalog: Array<{ key: string; part: string }>;
  /** The tables' full names, and whether their history is included. If absent, all tables are included with history. */
  tables?: string[];
  history?: boolean;
}

/** A demo's id is the name of an empty part, because its storage must be chosen before anything is unpacked. */
export const IDENTITY = "demo/id/";

/** Undefined in a page that is no demo. */
export const demoId = document.querySelector(`script[id^='${IDENTITY}']`)?.id;
