/** The page's RPC client, connected to the workspace and the status display. */
import { create } from "zustand";
import { BASE, fetchAppFile, packedFilesForWorker } from "../base/appFiles";
import { config } from "../base/config";
import { keepParsed, useParseCache } from "../storage/parseCache";
import { emptyParseCaches } from "../storage/parseFolder";
import { pendingPin } from "../storage/pinning";
import { useReleases } from "../storage/release";
import { useWorkspace } from "../storage/workspace";
import type { Workspace } from "../storage/workspaceTypes";
import { EngineClient, type EngineStatus } from "./client";
import scriptUrl from "./worker/main?worker&url";

export const useEngineStatus = create<EngineStatus>(() => ({ phase: "loading", text: "", fraction: null }));

// Cached, because the client sends a part of the workspace again whenever it is a different object.
let joined: Record<"files" | "flows" | "all", Workspace["files"]> | undefined;

export const engine = new EngineClient({
  async script() {
    const [response, { network }] = await Promise.all([fetchAppFile(scriptUrl.slice(BASE.length)), config]);
    useWorkspace.setState(({ grants }) => ({ grants: { ...grants, origins: network } }));
    return new Blob([await response.blob()], { type: "text/javascript" });
  },
  assets: { base: BASE, supplied: packedFilesForWorker() },
  preparing: pendingPin,
  workspace() {
    const { files, flows, datasets, store, trusted, grants, secrets } = useWorkspace.getState();
    if (joined?.files !== files || joined.flows !== flows)
      joined = { files, flows, all: new Map([...files, ...flows]) };
    return { files: joined.all, datasets, store, trusted, grants, secrets, parsed: useParseCache.getState().parsed };
  },
  onFetched: () => useWorkspace.setState(({ fetches }) => ({ fetches: fetches + 1 })),
  onParsed: keepParsed,
  makeRoom: emptyParseCaches,
  onStatus(status) {
    document.documentElement.dataset.engine = status.phase === "busy" ? "ready" : status.phase;
    useEngineStatus.setState(status);
  },
});

useReleases.subscribe(() => engine.restart());
