/** The page's side of `lite serve --connections` (lite/hosting/connected.py). Only that server's config.json loads it. */
import { EngineError, messageOf } from "../base/errors";
import { connectBackends } from "../engine/backends";
import { useWorkspace } from "../storage/workspace";
import { dismiss, showMessage } from "../ui/toasts";

const FRAGMENT_PREFIX = "#token=";
// Unlike a cookie, localStorage is not shared with other ports. It keeps the token for a reload and for other tabs.
const STORED_AS = "lite-serve-token";
let ownToken = "";
let refusal: ReturnType<typeof showMessage> | undefined;

function currentToken(): string {
  try {
    return localStorage.getItem(STORED_AS) ?? ownToken;
  } catch {
    return ownToken;
  }
}

function keepToken(token: string): void {
  ownToken = token;
  try {
    localStorage.setItem(STORED_AS, token);
  } catch {
    // Storage is blocked or full, so the token lasts until a reload.
  }
}

async function post(path: string, token: string, init: RequestInit = {}) {
  const lost = (): never => {
    throw EngineError.of("backend", "lite serve does not answer, so its connections are off. Start it again.");
  };
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(`connectors/${path}`, { method: "POST", headers, ...init }).catch(lost);
  if (response.status === 401)
    throw EngineError.of(
      "backend",
      "The connections are off. Open the whole address that lite serve printed when it last started.",
    );
  if (!response.ok) throw EngineError.of("backend", `lite serve refused the request: ${response.statusText}.`);
  const body = await response.blob().catch(lost);
  const end = Number(response.headers.get("Lite-Json-Length"));
  return { reply: JSON.parse(await body.slice(0, end).text()), data: body.slice(end, body.size, "") };
}

/** Takes the token out of the address, so that no link or bookmark holds it. */
function takeToken(): string | undefined {
  if (!location.hash.startsWith(FRAGMENT_PREFIX)) return undefined;
  const token = location.hash.slice(FRAGMENT_PREFIX.length).replace(/[^\w-]/g, "");
  history.replaceState(null, "", location.href.split("#")[0]);
  return token;
}

async function start(token: string): Promise<void> {
  if (refusal) dismiss(refusal);
  try {
    const { reply } = await post("start", token);
    keepToken(reply.token);
    useWorkspace.setState(({ grants }) => ({ grants: { ...grants, backends: reply.backends } }));
  } catch (error) {
    refusal = showMessage(messageOf(error));
  }
}

export async function connectLocalBackend(): Promise<void> {
  connectBackends(async (request, data, signal) => {
    const json = JSON.stringify(request);
    const body = data ? new Blob([json, "\n", data]) : json;
    const { reply, data: given } = await post("ask", currentToken(), { body, signal });
    if (reply.failure) throw EngineError.of(reply.failure.code, reply.failure.message);
    return { value: reply.value, data: reply.hasData ? given : undefined };
  });
  // Pasting a new address into this tab changes only the fragment, and does not load the page again.
  addEventListener("hashchange", () => {
    const token = takeToken();
    if (token !== undefined) void start(token);
  });
  await start(takeToken() ?? currentToken());
}
