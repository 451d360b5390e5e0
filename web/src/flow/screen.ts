/** Which screen is shown, and what is open in the catalog's. */

import { create } from "zustand";
import { mayAdd, useLimits } from "./limits";

export const SCREENS = ["Flow", "Dashboard", "Catalog", "Files", "Runs"] as const;
export type Screen = (typeof SCREENS)[number];

export const useScreen = create<{ screen: Screen; table: string | null }>(() => ({ screen: "Flow", table: null }));

/** Hides the screens that the host's limits make useless. */
export function useOfferedScreens(): Screen[] {
  const limits = useLimits();
  const isOffered: Partial<Record<Screen, boolean>> = {
    Catalog: ["read_catalog", "write_catalog"].some((kind) => limits.palette?.has(kind) ?? true),
    Files: mayAdd("read", limits),
  };
  return SCREENS.filter((screen) => isOffered[screen] ?? true);
}

export const goTo = (screen: Screen): void => useScreen.setState({ screen });
export const showTable = (table: string | null): void => useScreen.setState({ screen: "Catalog", table });
