/** Validates and applies the host's settings. */
import "./theme.css";
import { specOf } from "../flow/document";
import { useLimits } from "../flow/limits";
import { liteError } from "./protocol";
import type { Settings } from "./public";

export function assertRequest(condition: unknown, message: string): asserts condition {
  if (!condition) throw liteError("request", message);
}

export function checkSettings({ readonly, palette, locked, theme, accent }: Settings): void {
  assertRequest(typeof (readonly ?? false) === "boolean", "readonly must be true or false.");
  assertRequest(Array.isArray(palette ?? []), "palette must be a list of node types.");
  for (const kind of palette ?? [])
    assertRequest(specOf(kind), `The palette names "${kind}", which is not a type of node.`);
  const ids = locked ?? [];
  assertRequest(Array.isArray(ids) && ids.every((id) => typeof id === "string"), "locked must be a list of node ids.");
  assertRequest(["light", "dark", "auto"].includes(theme ?? "auto"), 'theme must be "light", "dark" or "auto".');
  assertRequest(!accent || CSS.supports("color", accent), "accent must be a CSS colour.");
}

/** Changes only the settings that are present in `given`. */
export function applySettings(given: Settings): void {
  const { readonly, palette, locked, theme, accent } = given;
  const page = document.documentElement;
  if ("readonly" in given) useLimits.setState({ readonly: readonly ?? false });
  if ("palette" in given) useLimits.setState({ palette: palette ? new Set(palette) : null });
  if ("locked" in given) useLimits.setState({ locked: new Set(locked) });
  if ("theme" in given) page.dataset.theme = theme ?? "auto";
  if ("accent" in given) {
    page.toggleAttribute("data-branded", Boolean(accent));
    page.style.setProperty("--brand", accent ?? "");
  }
}
