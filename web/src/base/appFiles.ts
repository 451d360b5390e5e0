/** Loads the application's own files by path. The single-file build embeds them, and a site fetches them. */
import { type Packed, packedInPage, unpack } from "./packed";

export const IS_SINGLE_FILE = "singleFile" in document.documentElement.dataset;
export const BASE = new URL(".", location.href).href;
export const ICON = document.querySelector<HTMLLinkElement>("link[rel=icon]")?.href;

export async function fetchAppFile(name: string): Promise<Response> {
  if (IS_SINGLE_FILE) return unpack(packedInPage(name));
  const response = await fetch(name).catch(() => null);
  if (response?.ok) return response;
  throw new Error(`${name} could not be downloaded${response ? ` (status ${response.status})` : ""}.`);
}

/** The embedded files that the worker cannot fetch itself. It unpacks each one when it needs it. */
export function packedFilesForWorker(): Map<string, Packed> {
  const elements = [...document.querySelectorAll("script[id^='runtime/'], script[id^='wheels/']")];
  return new Map(elements.map(({ id }) => decodeURI(id)).map((name) => [name, packedInPage(name)]));
}
