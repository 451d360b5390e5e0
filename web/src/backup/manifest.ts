/** The manifest, which lists a backup's contents. docs/contributing/formats.md describes it. */
import { EngineError } from "../base/errors";
import { FLOW_VERSION } from "../generated/declarations";
import type { FlowDocument } from "../generated/types";
import { BACKUP_FORMAT, MANIFEST } from "./format";

export const BACKUP_VERSION = 2;
export const PARTS = ["flows", "files", "catalog"] as const;
export type Part = (typeof PARTS)[number];

/** `key` is a flow's id or a path, and `entry` its name in the zip. A file that was left out has none. */
export interface ManifestEntry {
  key: string;
  size: number;
  modified?: number;
  entry?: string;
}

export interface Manifest extends Record<Part, ManifestEntry[]> {
  format: typeof BACKUP_FORMAT;
  version: number;
  created: number;
}

export const backupError = (message: string): EngineError => EngineError.of("backup", message);
export const damagedBackupError = (cause: string): EngineError => backupError(`This backup is damaged: ${cause}.`);

function parseJson<Content>(text: string, name: string): Partial<Content> {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    throw damagedBackupError(`${name} is not JSON`);
  }
}

const isText = (value: unknown) => typeof value === "string";
const isTime = (value: unknown) => typeof value === "number" && !Number.isNaN(new Date(value).getTime());
const isListOf = <Item>(list: Item[] | undefined, fits: (item: Item) => boolean) =>
  Array.isArray(list) && list.every((item) => item && fits(item));

export function parseManifest(text: string): Manifest {
  const manifest = parseJson<Manifest>(text, MANIFEST);
  const { format, version = Number.NaN } = manifest;
  if (format !== BACKUP_FORMAT) throw backupError("This is not a backup of Lite Flows.");
  if (version > BACKUP_VERSION)
    throw backupError(`This backup has version ${version}, from a newer Lite Flows. Update to restore it.`);
  const isValid = (part: Part) =>
    isListOf(
      manifest[part],
      ({ key, size, modified = 0, entry }) =>
        isText(key) &&
        Number.isSafeInteger(size) &&
        size >= 0 &&
        isTime(modified) &&
        (isText(entry) || (part === "files" && entry === undefined)),
    ) && new Set(manifest[part]?.map(({ key }) => key)).size === manifest[part]?.length;
  if (![1, BACKUP_VERSION].includes(version) || !isTime(manifest.created) || !PARTS.every(isValid))
    throw damagedBackupError(`${MANIFEST} is not valid`);
  return manifest as Manifest;
}

/**
 * Validates only what the page needs to draw the flow. An unfinished flow must be restorable, and the engine reports
 * its errors later.
 */
export function parseFlow(text: string, name: string): FlowDocument {
  const flow = parseJson<FlowDocument>(text, name);
  const { version = Number.NaN, notes = [], groups = [], parameters = [] } = flow;
  if (version > FLOW_VERSION)
    throw backupError(
      `The flow ${name} has version ${version}, from a newer Lite Flows. Update to restore this backup.`,
    );
  const isValid =
    flow.format === "lite-flow" &&
    Number.isInteger(version) &&
    isText(flow.name ?? "") &&
    isListOf(
      flow.nodes,
      ({ id, type, name = "", inputs = [] }) => [id, type, name].every(isText) && Array.isArray(inputs),
    ) &&
    isListOf(notes, ({ id, position }) => isText(id) && Boolean(position)) &&
    isListOf(groups, ({ id, name = "" }) => isText(id) && isText(name)) &&
    isListOf(parameters, (parameter) => isText(parameter.name));
  if (!isValid) throw damagedBackupError(`${name} is not a flow`);
  return flow as FlowDocument;
}
