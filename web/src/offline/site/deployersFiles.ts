/** config.json and wheels/ may change without a release, so the server's copy comes first. */
import { cacheNames } from "workbox-core";
import { registerRoute } from "workbox-routing";
import { NetworkFirst } from "workbox-strategies";

const CONFIG = new URL("config.json", location.href).href;
const WHEELS = new URL("wheels/", location.href).href;
const WHEEL_LIST = `${WHEELS}index.json`;

function serverFirst(keeps: boolean): NetworkFirst {
  return new NetworkFirst({
    networkTimeoutSeconds: 3,
    plugins: [
      {
        async fetchDidSucceed({ response }) {
          if (response.status >= 500) throw new Error(`The server answered ${response.status}.`);
          return response;
        },
        // A 404 is cached too, so that removing config.json revokes what it granted.
        cacheWillUpdate: async ({ response }) => (keeps ? response : null),
      },
    ],
  });
}

const config = serverFirst(true);

export function serveDeployersFiles(): void {
  registerRoute(({ url }) => url.href === CONFIG, config);
  registerRoute(({ url }) => url.href.startsWith(WHEELS), serverFirst(false));
}

/** The list is cached after its wheels, so that it never names one that is missing from the cache. */
async function keepWheels(): Promise<void> {
  const cache = await caches.open(cacheNames.runtime);
  const list = await fetch(WHEEL_LIST, { cache: "no-cache" }).catch(() => null);
  if (!list?.ok) {
    if (list?.status === 404 || (await cache.match(WHEEL_LIST))) return;
    throw new Error(`${WHEEL_LIST} could not be downloaded.`);
  }
  const wanted = Object.keys(await list.clone().json()).map((name) => new URL(WHEELS + name).href);
  const kept = (await cache.keys()).map(({ url }) => url).filter((url) => url.endsWith(".whl"));
  await cache.addAll(wanted.filter((url) => !kept.includes(url)));
  await cache.put(WHEEL_LIST, list);
  await Promise.all(kept.filter((url) => !wanted.includes(url)).map((url) => cache.delete(url)));
}

export async function keepDeployersFiles(event: ExtendableEvent): Promise<void> {
  const request = new Request(CONFIG, { cache: "no-cache" });
  await Promise.all([...config.handleAll({ event, request }), keepWheels()]);
}
