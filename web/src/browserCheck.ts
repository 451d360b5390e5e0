/**
 * Reports the features that this browser lacks. It is a separate script in older JavaScript, and runs before the
 * page's.
 */
import { PROTOCOL } from "./embed/protocol";

// A module with one function, which holds a try and a catch_all.
const WASM_WITH_EXCEPTIONS = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 8, 1, 6, 0, 6, 64, 25, 11, 11,
];

const REQUIRED_FEATURES: Record<string, () => unknown> = {
  WebAssembly: () => new WebAssembly.Module(new Uint8Array(WASM_WITH_EXCEPTIONS.slice(0, 8))),
  "WebAssembly exceptions": () => WebAssembly.validate(new Uint8Array(WASM_WITH_EXCEPTIONS)),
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

function isMissing(name: string): boolean {
  try {
    return !REQUIRED_FEATURES[name]?.();
  } catch {
    return true;
  }
}

/** So that `embed()` rejects, and does not wait for an engine that will never start. */
function rejectHostRequests(message: string): void {
  const post = (fields: object) => parent.postMessage({ protocol: PROTOCOL, ...fields }, "*");
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.protocol !== PROTOCOL) return;
    post({ id: data.id, error: { code: "browser", message, node: null } });
  });
  post({ event: "hello", detail: {} });
}

function showUnsupported(message: string): void {
  const shown = document.createElement("p");
  shown.setAttribute("role", "alert");
  shown.style.cssText = "max-width: 36em; margin: 20vh auto; padding: 0 1em; font: 16px/1.5 sans-serif";
  shown.textContent = message;
  document.body.appendChild(shown);
  document.documentElement.dataset.engine = "unsupported";
  if (parent !== window) rejectHostRequests(message);
}

const reportMissing = (missing: string) =>
  showUnsupported(`Lite Flows cannot run in this browser, which lacks ${missing}. Update it, or use another.`);

const missing = Object.keys(REQUIRED_FEATURES).filter(isMissing);
// If a browser has WebAssembly but cannot compile an empty module, a content security policy is the cause.
if (missing[0] === "WebAssembly" && "WebAssembly" in window)
  showUnsupported(
    "Lite Flows cannot run under its server's content security policy, whose script-src needs 'wasm-unsafe-eval'.",
  );
else if (missing.length > 0) reportMissing(missing.join(", "));

// Syntax support cannot be tested in advance, because the content security policy forbids eval.
addEventListener("error", ({ error }) => {
  if (error instanceof SyntaxError && !document.documentElement.dataset.engine)
    reportMissing(`the JavaScript syntax of 2023 (${error.message})`);
});
