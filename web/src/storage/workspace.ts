/** The files, datasets and catalog that the page holds for its engine. A map is replaced, never changed. */
import { create } from "zustand";
import type { Workspace, WorkspaceFile } from "./workspaceTypes";

interface WorkspaceState extends Workspace {
  /** Changes with each commit to the catalog, by any tab. */
  revision: string;
  /** Incremented whenever the engine has fetched remote data, so that previews refresh. */
  fetches: number;
  /** The saved flows, as files. */
  flows: Map<string, WorkspaceFile>;
}

export const useWorkspace = create<WorkspaceState>(() => ({
  files: new Map(),
  flows: new Map(),
  datasets: new Map(),
  store: new Map(),
  trusted: new Set(),
  grants: { backends: {}, origins: [] },
  secrets: new Map(),
  revision: "",
  fetches: 0,
}));
