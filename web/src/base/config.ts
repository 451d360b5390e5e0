/** What the deployer grants in config.json. */
import { IS_SINGLE_FILE } from "./appFiles";

export interface Config {
  /** The origins, beside our own, whose pages may embed this one. */
  allowedOrigins: string[];
  /** The origins that flows may fetch from. */
  network: string[];
  /** Only `lite serve --connections` sets it: this server has a backend. */
  connectors: boolean;
}

const NOTHING: Config = { allowedOrigins: [], network: [], connectors: false };

function originsIn(listed: unknown): string[] {
  return (Array.isArray(listed) ? listed : []).flatMap((entry) => {
    const origin = URL.canParse(entry) ? new URL(entry).origin : "";
    if (/^https?:\/\/[\w.:[\]-]+$/.test(origin)) return [origin];
    console.warn(`config.json lists ${JSON.stringify(entry)}, which is not an origin such as https://example.com.`);
    return [];
  });
}

async function load(): Promise<Config> {
  if (IS_SINGLE_FILE) return NOTHING;
  const given = await (await fetch("config.json", { cache: "no-cache" })).json();
  return {
    allowedOrigins: originsIn(given.allowedOrigins),
    network: originsIn(given.network),
    connectors: given.connectors === true,
  };
}

/** A content security policy can only be tightened, so index.html allows any connection until this has run. */
function restrictConnections(granted: Config): Config {
  if (IS_SINGLE_FILE) return granted;
  const content = `connect-src 'self' ${granted.network.join(" ")}`;
  document.head.append(
    Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content }),
  );
  return granted;
}

/** An unreadable config.json grants nothing. The worker starts only after this resolves, and inherits the policy. */
export const config: Promise<Config> = load()
  .catch(() => NOTHING)
  .then(restrictConnections);
