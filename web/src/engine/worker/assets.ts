/** Loads all of the worker's assets, from the server or from the single-file build. */

import { type FallbackFiles, fallbackFilesChannel } from "../../base/fallbackFiles";
import { fromBase64, unpack } from "../../base/packed";
import type { AssetSource } from "../protocol";
import { readNow } from "./blobs";

export class Assets {
  private readonly fetchFromServer = globalThis.fetch.bind(globalThis);
  private fallbackFiles: FallbackFiles = new Map();

  constructor(
    readonly source: AssetSource,
    private readonly onFailure: (message: string) => void,
  ) {
    // Pyodide and DuckDB call fetch themselves, and on a failure would wait for ever.
    globalThis.fetch = (input, init) => {
      const url = input instanceof Request ? input.url : String(input);
      return url.startsWith(source.base) ? this.load(url.slice(source.base.length)) : this.fetchFromServer(input, init);
    };
    fallbackFilesChannel(source.base).onmessage = ({ data }: MessageEvent<FallbackFiles>) => {
      this.fallbackFiles = data;
    };
  }

  url(name: string): string {
    return this.source.base + name;
  }

  async load(name: string): Promise<Response> {
    const supplied = this.source.supplied.get(name);
    const response = await (supplied ? unpack(supplied) : this.fetchFromServer(this.url(name))).catch(() => null);
    if (!response?.ok) {
      const message = `${name} could not be downloaded${response ? ` (status ${response.status})` : ""}.`;
      this.onFailure(message);
      throw new Error(message);
    }
    // Streaming compilation insists on this type, which not every static server sends.
    const mistyped = name.endsWith(".wasm") && response.headers.get("content-type") !== "application/wasm";
    return mistyped ? new Response(response.body, { headers: { "content-type": "application/wasm" } }) : response;
  }

  /** Loads synchronously, for a Python import, which cannot await. This blocks only the worker. */
  loadNow(name: string): Uint8Array {
    const supplied = this.source.supplied.get(name);
    if (supplied) return fromBase64(new TextDecoder().decode(readNow(supplied)));
    try {
      return this.downloadNow(name);
    } catch (error) {
      const fallback = this.fallbackFiles.get(name);
      if (fallback) return readNow(fallback);
      throw error;
    }
  }

  private downloadNow(name: string): Uint8Array {
    const request = new XMLHttpRequest();
    request.open("GET", this.url(name), false);
    request.responseType = "arraybuffer";
    request.send();
    if (request.status !== 200) throw new Error(`The server answered ${request.status} for ${name}.`);
    return new Uint8Array(request.response);
  }
}
