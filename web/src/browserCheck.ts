/** Names what this browser lacks. It is a script of its own, in older JavaScript, and runs before the page's. */
import { PROTOCOL } from "./embed/protocol";

// A module with one function, which holds a try and a catch_all.
const CATCHING = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 8, 1, 6, 0, 6, 64, 25, 11, 11];

const NEEDS: Record<string, () => unknown> = {
  WebAssembly: () => new WebAssembly.Module(new Uint8Array(CATCHING.slice(0, 8))),
  "WebAssembly exceptions": () => WebAssembly.validate(new Uint8Array(CATCHING)),
  "Web Workers": () => Worker,
  "JavaScript modules": () => "noModule" in HTMLScriptElement.prototype,
  BigInt: () => BigInt64Array,
  "Map.groupBy": () => Map.groupBy,
  "Array.toSorted": () => Array.prototype.toSorted,
  "URL.canParse": () => URL.canParse,
  "the <dialog> element": () => HTMLDialogElement.prototype.showModal,
  CompressionStream: () => new CompressionStream("deflate-raw"),
  DecompressionStream: () => new DecompressionStream("deflate-raw"),
  BroadcastChannel: () => BroadcastChannel,
  ResizeObserver: () => ResizeObserver,
  "CSS color-mix()": () => CSS.supports("color", "color-mix(in srgb, red, blue)"),
};

function isLacking(name: string): boolean {
  try {
    return !NEEDS[name]?.();
  } catch {
    return true;
  }
}

/** So that `embed()` rejects, and does not wait for an engine that will never start. */
function refuseHost(message: string): void {
  const tell = (told: object) => parent.postMessage({ protocol: PROTOCOL, ...told }, "*");
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.protocol !== PROTOCOL) return;
    tell({ id: data.id, error: { code: "browser", message, node: null } });
  });
  tell({ event: "hello", detail: {} });
}

function refuse(message: string): void {
  const shown = document.createElement("p");
  shown.setAttribute("role", "alert");
  shown.style.cssText = "max-width: 36em; margin: 20vh auto; padding: 0 1em; font: 16px/1.5 sans-serif";
  shown.textContent = message;
  document.body.appendChild(shown);
  document.documentElement.dataset.engine = "unsupported";
  if (parent !== window) refuseHost(message);
}

const refuseBrowser = (lacking: string) =>
  refuse(`Lite Flows cannot run in this browser, which lacks ${lacking}. Update it, or use another.`);

const lacking = Object.keys(NEEDS).filter(isLacking);
// Only a policy keeps a browser that has WebAssembly from compiling an empty module.
if (lacking[0] === "WebAssembly" && "WebAssembly" in window)
  refuse(
    "Lite Flows cannot run under its server's content security policy, whose script-src needs 'wasm-unsafe-eval'.",
  );
else if (lacking.length > 0) refuseBrowser(lacking.join(", "));

// Syntax cannot be tried beforehand, since the content security policy forbids eval.
addEventListener("error", ({ error }) => {
  if (error instanceof SyntaxError && !document.documentElement.dataset.engine)
    refuseBrowser(`the JavaScript syntax of 2023 (${error.message})`);
});
