/** How the user has arranged the flow's screen. The browser remembers it, beside the database. */
import { create } from "zustand";
import { remember } from "../storage/remember";
import type { PaneState } from "../ui/Pane";

export type PaneName = "palette" | "steps" | "settings" | "table";

interface Arrangement extends Partial<Record<PaneName, PaneState>> {
  /** The table takes the window, and the steps are a list beside it. */
  isTableFull?: boolean;
}

export const usePanes = create<Arrangement>(() => ({}));

export const changePane = (name: PaneName, change: PaneState): void =>
  usePanes.setState((panes) => ({ [name]: { ...panes[name], ...change } }));

export const rememberPanes = (): void => remember(usePanes, "panes");
