/** The files of Lite Flows itself, by their path in the site. The single file has them inside; a site fetches them. */
import { type Packed, packedInPage, unpack } from "./packed";

export const IS_SINGLE_FILE = "singleFile" in document.documentElement.dataset;
export const BASE = new URL(".", location.href).href;
export const ICON = document.querySelector<HTMLLinkElement>("link[rel=icon]")?.href;

export async function ownFile(name: string): Promise<Response> {
  if (IS_SINGLE_FILE) return unpack(packedInPage(name));
  const response = await fetch(name).catch(() => null);
  if (response?.ok) return response;
  throw new Error(`${name} could not be downloaded${response ? ` (status ${response.status})` : ""}.`);
}

/** What the worker cannot fetch for itself. It unpacks each when it needs it. */
export function suppliedToWorker(): Map<string, Packed> {
  const elements = [...document.querySelectorAll("script[id^='runtime/'], script[id^='wheels/']")];
  return new Map(elements.map(({ id }) => decodeURI(id)).map((name) => [name, packedInPage(name)]));
}
