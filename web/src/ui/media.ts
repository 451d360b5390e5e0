/** The widths at which the page is laid out differently. They are in em, so that large text counts as less room. */
import { useSyncExternalStore } from "react";

function mediaHook(query: string): () => boolean {
  const list = matchMedia(query);
  function subscribe(onChange: () => void) {
    list.addEventListener("change", onChange);
    return () => list.removeEventListener("change", onChange);
  }
  return () => useSyncExternalStore(subscribe, () => list.matches);
}

/** There is room for only one column, as on a phone. The stylesheets use the same width. */
export const useIsNarrow = mediaHook("(width < 45em)");
/** There is room for the palette, the diagram and the settings side by side. */
export const useIsWide = mediaHook("(width >= 60em)");

/** The browser's text size, as a multiple of the usual one. It is for sizes that code works out in pixels. */
export const TEXT_SCALE = Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
