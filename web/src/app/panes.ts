/** How the user has arranged the flow's screen. The browser remembers it, beside the database. */
import { create } from "zustand";
import { database } from "../storage/database";
import type { PaneState } from "../ui/Pane";

export type PaneName = "palette" | "steps" | "settings" | "table";

interface Arrangement extends Partial<Record<PaneName, PaneState>> {
  /** The table takes the window, and the steps are a list beside it. */
  isTableFull?: boolean;
}

export const usePanes = create<Arrangement>(() => ({}));

export const changePane = (name: PaneName, change: PaneState): void =>
  usePanes.setState((panes) => ({ [name]: { ...panes[name], ...change } }));

/** Storage that is blocked, full or damaged costs only the arrangement, so its errors are not shown. */
export function rememberPanes(): void {
  const name = database()?.name;
  if (!name) return;
  const key = `${name} panes`;
  try {
    usePanes.setState({ ...JSON.parse(localStorage.getItem(key) ?? "{}") });
  } catch {}
  usePanes.subscribe((panes) => {
    try {
      localStorage.setItem(key, JSON.stringify(panes));
    } catch {}
  });
}
