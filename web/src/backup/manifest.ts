/** What a backup says that it holds. docs/contributing/formats.md describes it. */
import { EngineError } from "../base/errors";
import { FLOW_VERSION } from "../generated/declarations";
import type { FlowDocument } from "../generated/types";
import { BACKUP_FORMAT, MANIFEST } from "./format";

export const BACKUP_VERSION = 2;
export const PARTS = ["flows", "files", "catalog"] as const;
export type Part = (typeof PARTS)[number];

/** `key` is a flow's id or a path, and `entry` its name in the zip. A file that was left out has none. */
export interface Listed {
  key: string;
  size: number;
  modified?: number;
  entry?: string;
}

export interface Manifest extends Record<Part, Listed[]> {
  format: typeof BACKUP_FORMAT;
  version: number;
  created: number;
}

export const refusal = (message: string): EngineError => EngineError.of("backup", message);
export const damage = (cause: string): EngineError => refusal(`This backup is damaged: ${cause}.`);

function parsed<Content>(text: string, name: string): Partial<Content> {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    throw damage(`${name} is not JSON`);
  }
}

const isText = (value: unknown) => typeof value === "string";
const isTime = (value: unknown) => typeof value === "number" && !Number.isNaN(new Date(value).getTime());
const isListOf = <Item>(list: Item[] | undefined, fits: (item: Item) => boolean) =>
  Array.isArray(list) && list.every((item) => item && fits(item));

export function parseManifest(text: string): Manifest {
  const manifest = parsed<Manifest>(text, MANIFEST);
  const { format, version = Number.NaN } = manifest;
  if (format !== BACKUP_FORMAT) throw refusal("This is not a backup of Lite Flows.");
  if (version > BACKUP_VERSION)
    throw refusal(`This backup has version ${version}, from a newer Lite Flows. Update to restore it.`);
  const isWhole = (part: Part) =>
    isListOf(
      manifest[part],
      ({ key, size, modified = 0, entry }) =>
        isText(key) &&
        Number.isSafeInteger(size) &&
        size >= 0 &&
        isTime(modified) &&
        (isText(entry) || (part === "files" && entry === undefined)),
    ) && new Set(manifest[part]?.map(({ key }) => key)).size === manifest[part]?.length;
  if (![1, BACKUP_VERSION].includes(version) || !isTime(manifest.created) || !PARTS.every(isWhole))
    throw damage(`${MANIFEST} is not valid`);
  return manifest as Manifest;
}

/** Only what the page needs to draw it. An unfinished flow is work too, and the engine tells what it lacks. */
export function parseFlow(text: string, name: string): FlowDocument {
  const flow = parsed<FlowDocument>(text, name);
  const { version = Number.NaN, notes = [], parameters = [] } = flow;
  if (version > FLOW_VERSION)
    throw refusal(`The flow ${name} has version ${version}, from a newer Lite Flows. Update to restore this backup.`);
  const isWhole =
    flow.format === "lite-flow" &&
    Number.isInteger(version) &&
    isText(flow.name ?? "") &&
    isListOf(flow.nodes, ({ id, type, inputs = [] }) => isText(id) && isText(type) && Array.isArray(inputs)) &&
    isListOf(notes, ({ id, position }) => isText(id) && Boolean(position)) &&
    isListOf(parameters, (parameter) => isText(parameter.name));
  if (!isWhole) throw damage(`${name} is not a flow`);
  return flow as FlowDocument;
}
