// Pyodide refuses to load in a classic worker, which it detects by `importScripts`. Its code is bundled into our worker,
// so the reason for the refusal does not apply. This module must be imported before Pyodide is.
Object.assign(globalThis, { importScripts: undefined });
