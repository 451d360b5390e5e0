/** The files, datasets and catalog that the page holds for its engine. A map is replaced, never changed. */
import { create } from "zustand";
import type { Workspace } from "../engine/protocol";

interface WorkspaceState extends Workspace {
  /** Changes with each commit to the catalog, by any tab. */
  revision: string;
}

export const useWorkspace = create<WorkspaceState>(() => ({
  files: new Map(),
  datasets: new Map(),
  store: new Map(),
  trusted: new Set(),
  revision: "",
}));
