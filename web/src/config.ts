/** What the deployer grants in config.json. */
export interface Config {
  /** The origins, beside our own, whose pages may embed this one. */
  allowedOrigins: string[];
  /** The origins that flows may fetch from. */
  network: string[];
}

const NOTHING: Config = { allowedOrigins: [], network: [] };

async function load(): Promise<Config> {
  if (location.protocol === "file:") return NOTHING;
  const given = await (await fetch("config.json", { cache: "no-cache" })).json();
  const listed = (key: keyof Config): string[] => (Array.isArray(given[key]) ? given[key] : []);
  return { allowedOrigins: listed("allowedOrigins"), network: listed("network") };
}

/** One that cannot be read grants nothing. */
export const config: Promise<Config> = load().catch(() => NOTHING);
