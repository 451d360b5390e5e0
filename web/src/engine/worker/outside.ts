/** The ways out of the worker, as lite/runtime/browser_outside.py calls them. Requests come as JSON. */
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

// Taken before the loader of assets puts its own in place.
const fetchFromWeb = fetch.bind(globalThis);
// No cookie and no address of ours goes along: a request has only what its node gives it.
const BARE = { credentials: "omit", referrerPolicy: "no-referrer", cache: "no-store" } as const;

/** A browser does not say why a request failed, but one whose answer is not to be read fails only with no server. */
async function isThere(url: string, signal: AbortSignal): Promise<boolean> {
  return fetchFromWeb(new URL(url).origin, { ...BARE, method: "HEAD", mode: "no-cors", signal }).then(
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

  /** The time-out is for silence, so that a large file may take as long as it needs. */
  async fetch(request: string): Promise<HttpReply> {
    const { url, seconds, ...rest }: HttpRequest = JSON.parse(request);
    const silence = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const heard = () => {
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(), seconds * 1000);
    };
    let response: Response | undefined;
    try {
      heard();
      response = await fetchFromWeb(url, { ...BARE, ...rest, signal: silence.signal });
      const listening = new TransformStream({ transform: (chunk, out) => void [heard(), out.enqueue(chunk)] });
      const body = await new Response(response.body?.pipeThrough(listening)).blob();
      return { status: response.status, headers: Object.fromEntries(response.headers), body, url: response.url };
    } catch {
      if (silence.signal.aborted) return "timeout";
      return !response && (await isThere(url, silence.signal)) ? "cors" : "unreachable";
    } finally {
      clearTimeout(timer);
    }
  }
}
