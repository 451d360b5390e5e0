/** HTTP requests and requests to a host's backends, for lite/runtime/browser_outside.py. Requests arrive as JSON. */
import type { BackendReply, FromWorker } from "../protocol";

interface HttpRequest {
  url: string;
  method: string;
  headers: Array<[string, string]>;
  body: string | null;
  redirect: "follow" | "manual";
  seconds: number;
}

type HttpReply =
  { status: number; headers: Record<string, string>; body: Blob; url: string } | "timeout" | "unreachable" | "cors";

// Captured before assets.ts replaces the global fetch.
const fetchFromWeb = fetch.bind(globalThis);
// No cookie or referrer is sent, so a request carries only what its node specifies.
const ANONYMOUS = { credentials: "omit", referrerPolicy: "no-referrer", cache: "no-store" } as const;

/** A browser does not say why a request failed. A no-cors request fails only if the server is unreachable, so try one. */
async function isReachable(url: string, signal: AbortSignal): Promise<boolean> {
  return fetchFromWeb(new URL(url).origin, { ...ANONYMOUS, method: "HEAD", mode: "no-cors", signal }).then(
    () => true,
    () => false,
  );
}

export class Outside {
  private readonly waiting = new Map<number, (reply: BackendReply) => void>();
  private nextId = 1;

  ask(request: string): Promise<BackendReply> {
    return new Promise((resolve) => {
      this.waiting.set(this.nextId, resolve);
      postMessage({ type: "ask", id: this.nextId++, request } satisfies FromWorker);
    });
  }

  receive(id: number, reply: BackendReply): void {
    this.waiting.get(id)?.(reply);
    this.waiting.delete(id);
  }

  /** The time-out restarts whenever data arrives, so that a large file may take as long as it needs. */
  async fetch(request: string): Promise<HttpReply> {
    const { url, seconds, ...rest }: HttpRequest = JSON.parse(request);
    const timeout = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const restartTimer = () => {
      clearTimeout(timer);
      timer = setTimeout(() => timeout.abort(), seconds * 1000);
    };
    let response: Response | undefined;
    try {
      restartTimer();
      response = await fetchFromWeb(url, { ...ANONYMOUS, ...rest, signal: timeout.signal });
      const monitor = new TransformStream({ transform: (chunk, out) => void [restartTimer(), out.enqueue(chunk)] });
      const body = await new Response(response.body?.pipeThrough(monitor)).blob();
      return { status: response.status, headers: Object.fromEntries(response.headers), body, url: response.url };
    } catch {
      if (timeout.signal.aborted) return "timeout";
      return !response && (await isReachable(url, timeout.signal)) ? "cors" : "unreachable";
    } finally {
      clearTimeout(timer);
    }
  }
}
