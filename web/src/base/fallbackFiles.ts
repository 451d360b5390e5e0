/**
 * Firefox does not put a running worker under a new service worker, and no browser does after a forced reload. So the
 * page sends that worker the packages that it may still import, for use when the server is unreachable.
 */
export type FallbackFiles = Map<string, Blob>;

export const fallbackFilesChannel = (base: string): BroadcastChannel =>
  new BroadcastChannel(`lite-flows spares ${base}`);
