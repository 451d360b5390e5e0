// Pyodide refuses to load in a classic worker, which it tells by this function. Its code is bundled here, so the
// reason for the refusal does not apply. This module must be imported before Pyodide is.
Object.assign(globalThis, { importScripts: undefined });
