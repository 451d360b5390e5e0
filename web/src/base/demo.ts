/** What a demo holds beside the program. docs/guide/offline.md describes it. */
import type { FlowDocument } from "../generated/types";

export const CONTENTS = "demo/contents.json";
export const DEMO_VERSION = 1;

/** `part` is the name that the bytes are packed under. */
export interface DemoContents {
  format: "lite-demo";
  version: number;
  /** The last is the one that opens. */
  flows: Array<{ id: string; flow: FlowDocument }>;
  files: Array<{ path: string; part: string; modified?: number }>;
  catalog: Array<{ key: string; part: string }>;
  /** The full names of the tables, and whether they have their history. Without these, all do. */
  tables?: string[];
  history?: boolean;
}

/** A demo is named by an empty part, since its storage must be chosen before anything is unpacked. */
export const IDENTITY = "demo/id/";

/** Undefined in a page that is no demo. */
export const demoId = document.querySelector(`script[id^='${IDENTITY}']`)?.id;
