/// <reference lib="webworker" />
/** Caches one release of the site. It handles requests only for this deployment's own files. */
import { cacheNames, type WorkboxPlugin } from "workbox-core";
import { PrecacheController, PrecacheRoute } from "workbox-precaching";
import { registerRoute } from "workbox-routing";
import type { WorkerCommand } from "./commands";
import { keepDeployersFiles, serveDeployersFiles } from "./deployersFiles";

declare const self: ServiceWorkerGlobalScope;
/** Each file of the release with its hash, which the build writes above this script. */
declare const RELEASE: Record<string, string>;

/** What the page has just fetched is in the HTTP cache. The hash tells whether that copy is this release's. */
const reusingDownloads: WorkboxPlugin = {
  async requestWillFetch({ request, event }) {
    if (event.type === "fetch") return request;
    const cached = await fetch(request, { cache: "only-if-cached", mode: "same-origin" }).catch(() => null);
    return new Request(request, { cache: cached?.ok ? "force-cache" : "reload" });
  },
};

const precache = new PrecacheController({ plugins: [reusingDownloads] });
precache.addToCacheList(Object.entries(RELEASE).map(([url, integrity]) => ({ url, integrity, revision: integrity })));

/** Another program on this origin may have emptied the cache. */
async function refill(event: ExtendableEvent): Promise<void> {
  for (const [url, cacheKey] of precache.getURLsToCacheKeys()) {
    if (await precache.matchPrecache(url)) continue;
    const integrity = precache.getIntegrityForCacheKey(cacheKey);
    const request = new Request(url, { integrity });
    await Promise.all(precache.strategy.handleAll({ event, request, params: { cacheKey, integrity } }));
    if (!(await precache.matchPrecache(url))) throw new Error(`${url} could not be kept.`);
  }
}

const isOurPage = ({ url }: Client): boolean => new URL(".", url).href === self.registration.scope;

/** Not while another tab may be running an old release, nor while the next one is arriving. */
async function dropOldReleases(event: ExtendableEvent): Promise<void> {
  const pages = (await self.clients.matchAll()).filter(isOurPage);
  if (pages.length <= 1 && !self.registration.installing && !self.registration.waiting) await precache.activate(event);
}

async function complete(event: ExtendableEvent): Promise<void> {
  await refill(event);
  await keepDeployersFiles(event);
  await dropOldReleases(event);
}

const isVersioned = ({ href }: URL): boolean =>
  ["assets/", "runtime/"].some((folder) => href.startsWith(self.registration.scope + folder));

registerRoute(new PrecacheRoute(precache, { cleanURLs: false, ignoreURLParametersMatching: [/./] }));
// A tab of an older release still finds its own files.
registerRoute(
  ({ url }) => isVersioned(url),
  async ({ request }) =>
    (await caches.match(request, { cacheName: cacheNames.precache, ignoreSearch: true })) ?? fetch(request),
);
serveDeployersFiles();

// If any file is missing or does not match its hash, the installation fails and the previous release stays.
self.addEventListener("install", precache.install);
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("message", (event) => {
  const command: WorkerCommand = event.data;
  const answer = (failure: unknown) => event.ports[0]?.postMessage(failure ? String(failure) : null);
  if (command === "take over") event.waitUntil(self.skipWaiting());
  if (command === "complete") event.waitUntil(complete(event).then(answer, answer));
});
