/** The page's side of the service worker: it starts the caching, and offers updates. */
import { useEngineStatus } from "../../engine/engine";
import type { Order } from "./orders";
import { askToReload } from "./ReloadNotice";

const SCRIPT = new URL("offline-worker.js", location.href).href;
const CHECK_EVERY_MS = 3_600_000;

function show(state: "caching" | "ready" | "failed" | "unavailable"): void {
  document.documentElement.dataset.offline = state;
}

function engineReady(): Promise<void> {
  return new Promise((resolve) => useEngineStatus.subscribe(({ phase }) => phase === "ready" && resolve()));
}

function reaches(worker: ServiceWorker, state: ServiceWorkerState): Promise<boolean> {
  return new Promise((resolve) => {
    const look = () => [state, "redundant"].includes(worker.state) && resolve(worker.state === state);
    worker.addEventListener("statechange", look);
    look();
  });
}

function order(worker: ServiceWorker, what: Order): Promise<string | null> {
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
    if (worker && known?.scope === new URL(".", SCRIPT).href) return undefined;
    await after;
    return await navigator.serviceWorker.register(SCRIPT);
  } catch {
    return undefined;
  }
}

async function complete(registration: ServiceWorkerRegistration): Promise<void> {
  show("caching");
  const worker = registration.active ?? registration.waiting ?? registration.installing;
  const isInstalled = worker && (await reaches(worker, "activated"));
  const failure = isInstalled ? await order(worker, "complete") : "A file is missing, changed, or does not fit.";
  if (failure) console.warn(`Lite Flows is not kept for offline use. ${failure}`);
  show(failure ? "failed" : "ready");
}

function offerUpdates(registration: ServiceWorkerRegistration): void {
  async function offer(next: ServiceWorker | null) {
    if (!next || !registration.active || !(await reaches(next, "installed"))) return;
    askToReload("A new version of Lite Flows is ready.", async () => {
      const { waiting } = registration;
      if (!waiting) return;
      void order(waiting, "take over");
      await reaches(waiting, "activated");
    });
  }
  void offer(registration.waiting);
  void offer(registration.installing);
  registration.addEventListener("updatefound", () => offer(registration.installing));
  // The browser looks at each visit, but an installed app may stay open for weeks.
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
  // Without waiting for the engine, since the update may be what mends it.
  if (!isEmbedded) offerUpdates(registration);
  await ready;
  await complete(registration);
}
