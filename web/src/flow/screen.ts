/** Which screen is shown, and what is open in the catalog's. */

import { create } from "zustand";
import type { FlowDocument } from "../generated/types";
import { mayAdd, useLimits } from "./limits";

export const SCREENS = ["Flow", "Dashboard", "Catalog", "Files", "Runs"] as const;
export type Screen = (typeof SCREENS)[number];

interface ScreenState {
  screen: Screen;
  table: string | null;
  /** The dashboard stands alone, without the designer's toolbar. */
  isApp: boolean;
}

export const useScreen = create<ScreenState>(() => ({ screen: "Flow", table: null, isApp: false }));

/** Hides the screens that the host's limits make useless. */
export function useOfferedScreens(): Screen[] {
  const limits = useLimits();
  const isOffered: Partial<Record<Screen, boolean>> = {
    Catalog: ["read_catalog", "write_catalog"].some((kind) => limits.palette?.has(kind) ?? true),
    Files: mayAdd("read", limits),
  };
  return SCREENS.filter((screen) => isOffered[screen] ?? true);
}

export const goTo = (screen: Screen): void => useScreen.setState({ screen, isApp: false });
export const showTable = (table: string | null): void => useScreen.setState({ screen: "Catalog", table, isApp: false });

/** The screen on which a demo or an embed starts. */
export function goToStartOf({ opens_on }: FlowDocument): void {
  const isApp = opens_on === "dashboard";
  useScreen.setState({ screen: isApp ? "Dashboard" : "Flow", isApp });
}
