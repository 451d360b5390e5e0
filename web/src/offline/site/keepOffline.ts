/** The page's side of the service worker: it starts the caching, and offers updates. */

import { BASE, fetchAppFile } from "../../base/appFiles";
import { type FallbackFiles, fallbackFilesChannel } from "../../base/fallbackFiles";
import { useEngineStatus } from "../../engine/engine";
import manifest from "../../generated/assets.json";
import type { WorkerCommand } from "./commands";
import { askToReload } from "./ReloadNotice";

const SCRIPT = `${BASE}offline-worker.js`;
const CHECK_EVERY_MS = 3_600_000;

function show(state: "caching" | "ready" | "failed" | "unavailable"): void {
  document.documentElement.dataset.offline = state;
}

function engineReady(): Promise<void> {
  return new Promise((resolve) => useEngineStatus.subscribe(({ phase }) => phase === "ready" && resolve()));
}

function waitForState(worker: ServiceWorker, state: ServiceWorkerState): Promise<boolean> {
  return new Promise((resolve) => {
    const look = () => [state, "redundant"].includes(worker.state) && resolve(worker.state === state);
    worker.addEventListener("statechange", look);
    look();
  });
}

function sendCommand(worker: ServiceWorker, what: WorkerCommand): Promise<string | null> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(what, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
}

/** Undefined on plain HTTP, where storage is blocked, and where a host's own service worker has our folder. */
async function register(after: Promise<void>): Promise<ServiceWorkerRegistration | undefined> {
  try {
    const known = await navigator.serviceWorker.getRegistration();
    const worker = known?.active ?? known?.waiting ?? known?.installing;
    if (worker?.scriptURL === SCRIPT) return known;
    if (worker && known?.scope === BASE) return undefined;
    await after;
    return await navigator.serviceWorker.register(SCRIPT);
  } catch {
    return undefined;
  }
}

async function sendFallbackFiles(): Promise<void> {
  const list = await fetchAppFile("wheels/index.json").catch(() => null);
  const added = list ? ["index.json", ...Object.keys(await list.json())] : [];
  const fallbackFiles: FallbackFiles = new Map();
  for (const name of new Set([...Object.values(manifest.wheels), ...added.map((name) => `wheels/${name}`)]))
    fallbackFiles.set(name, await (await fetchAppFile(name)).blob());
  fallbackFilesChannel(BASE).postMessage(fallbackFiles);
}

async function complete(registration: ServiceWorkerRegistration, wasControlledAtStart: boolean): Promise<void> {
  show("caching");
  const worker = registration.active ?? registration.waiting ?? registration.installing;
  if (!worker || !(await waitForState(worker, "activated")))
    throw new Error("A file is missing, changed, or does not fit.");
  const failure = await sendCommand(worker, "complete");
  if (failure) throw new Error(failure);
  if (!wasControlledAtStart) await sendFallbackFiles();
  show("ready");
}

function offerUpdates(registration: ServiceWorkerRegistration): void {
  async function offer(next: ServiceWorker | null) {
    if (!next || !registration.active || !(await waitForState(next, "installed"))) return;
    askToReload("A new version of Lite Flows is ready.", async () => {
      const { waiting } = registration;
      if (!waiting) return;
      void sendCommand(waiting, "take over");
      await waitForState(waiting, "activated");
    });
  }
  void offer(registration.waiting);
  void offer(registration.installing);
  registration.addEventListener("updatefound", () => offer(registration.installing));
  // The browser checks for updates on each visit, but an installed app may stay open for weeks.
  const check = () => registration.update().catch(() => {});
  setInterval(check, CHECK_EVERY_MS);
  addEventListener("online", check);
}

function askOnceOutdated(): void {
  const ask = () => askToReload("Lite Flows has been updated in another tab.");
  // The controller also changes on a first visit, from none or from that of a folder above ours.
  let before = navigator.serviceWorker?.controller;
  navigator.serviceWorker?.addEventListener("controllerchange", () => {
    if (before?.scriptURL === SCRIPT) ask();
    before = navigator.serviceWorker.controller;
  });
  addEventListener("vite:preloadError", () => askToReload("A part of Lite Flows could not be loaded."));
}

/** An embedded page never asks to reload, which would cut it off from its host. */
export async function keepOffline(isEmbedded: boolean): Promise<void> {
  if (!isEmbedded) askOnceOutdated();
  const ready = engineReady();
  const registration = await register(ready);
  if (!registration) return show("unavailable");
  // Do not wait for the engine, because the update may be what fixes it.
  if (!isEmbedded) offerUpdates(registration);
  const wasControlledAtStart = navigator.serviceWorker.controller?.scriptURL === SCRIPT;
  await ready;
  await complete(registration, wasControlledAtStart).catch((error) => {
    console.warn("Lite Flows is not kept for offline use.", error);
    show("failed");
  });
}
