/** Which screen is shown, and what is open in the catalog's. */
import { create } from "zustand";

export const SCREENS = ["Flow", "Dashboard", "Catalog", "Files", "Runs"] as const;
export type Screen = (typeof SCREENS)[number];

export const useScreen = create<{ screen: Screen; table: string | null }>(() => ({ screen: "Flow", table: null }));

export const goTo = (screen: Screen): void => useScreen.setState({ screen });
export const showTable = (table: string | null): void => useScreen.setState({ screen: "Catalog", table });
