/** This page's engine. */
import { create } from "zustand";
import { useWorkspace } from "../storage/workspace";
import { EngineClient, type EngineStatus } from "./client";
import type { Workspace } from "./protocol";
import scriptUrl from "./worker/main?worker&url";

export const useEngineStatus = create<EngineStatus>(() => ({ phase: "loading", text: "", fraction: null }));

let joined: Record<"files" | "flows" | "all", Workspace["files"]> | undefined;

export const engine = new EngineClient({
  async script() {
    const response = await fetch(scriptUrl);
    if (!response.ok) throw new Error(`The server answered ${response.status} for ${scriptUrl}.`);
    return new Blob([await response.blob()], { type: "text/javascript" });
  },
  assets: { base: new URL(".", location.href).href, supplied: new Map() },
  workspace() {
    const { files, flows, datasets, store, trusted } = useWorkspace.getState();
    if (joined?.files !== files || joined.flows !== flows)
      joined = { files, flows, all: new Map([...files, ...flows]) };
    return { files: joined.all, datasets, store, trusted };
  },
  onStatus(status) {
    document.documentElement.dataset.engine = status.phase === "busy" ? "ready" : status.phase;
    useEngineStatus.setState(status);
  },
});
