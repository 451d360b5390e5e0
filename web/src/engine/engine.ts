/** This page's engine. */
import { create } from "zustand";
import { useWorkspace } from "../storage/workspace";
import { EngineClient, type EngineStatus } from "./client";
import scriptUrl from "./worker/main?worker&url";

export const useEngineStatus = create<EngineStatus>(() => ({ phase: "loading", text: "", fraction: null }));

export const engine = new EngineClient({
  async script() {
    const response = await fetch(scriptUrl);
    if (!response.ok) throw new Error(`The server answered ${response.status} for ${scriptUrl}.`);
    return new Blob([await response.blob()], { type: "text/javascript" });
  },
  assets: { base: new URL(".", location.href).href, supplied: new Map() },
  workspace() {
    const { files, datasets, store, trusted } = useWorkspace.getState();
    return { files, datasets, store, trusted };
  },
  onStatus(status) {
    document.documentElement.dataset.engine = status.phase === "busy" ? "ready" : status.phase;
    useEngineStatus.setState(status);
  },
});
