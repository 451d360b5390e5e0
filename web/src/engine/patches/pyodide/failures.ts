/** Reports the failures after which Pyodide would leave its caller waiting for ever. */
import type { PyodideAPI } from "pyodide";

/** When its download breaks off or memory runs out, Pyodide only logs a warning. Call this before loading it. */
export function reportInstantiationErrors(onFailure: (error: unknown) => void): void {
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...args) => {
    const instantiation = instantiateStreaming(...args);
    instantiation.catch(onFailure);
    return instantiation;
  };
}

/** Some damaged files crash Pyodide permanently, and only this private hook reports that. */
export function reportFatalErrors(pyodide: PyodideAPI, onFatal: (error: unknown) => void): void {
  Object.assign((pyodide as unknown as { _api: object })._api, { on_fatal: onFatal });
}
