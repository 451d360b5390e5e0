/**
 * Firefox does not put an engine that is already running under a new service worker, and no browser does after a forced
 * reload. So the page hands that engine what it may yet import, for when the server is away.
 */
export type Spares = Map<string, Blob>;

export const sparesChannel = (base: string): BroadcastChannel => new BroadcastChannel(`lite-flows spares ${base}`);
