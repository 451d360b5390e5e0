import { defineConfig, type Plugin, type UserConfig } from "vite";
import { offlineScripts } from "./vite.offline.ts";

/** Pyodide's script names this file, so Vite would copy it. The worker loads the one in runtime/. */
const noSecondPyodide: Plugin = {
  name: "no-second-pyodide",
  generateBundle(_, bundle) {
    for (const name of Object.keys(bundle)) if (/pyodide\.asm.*\.wasm$/.test(name)) delete bundle[name];
  },
};

const page: UserConfig = {
  base: "./",
  plugins: [noSecondPyodide, offlineScripts],
  resolve: {
    // The package's own "./blocking" export points at its build for Node.
    alias: {
      "@duckdb/duckdb-wasm/blocking": `${import.meta.dirname}/node_modules/@duckdb/duckdb-wasm/dist/duckdb-browser-blocking.mjs`,
    },
  },
  // One classic script, since no other kind of worker starts from a file:// page.
  worker: {
    format: "iife",
    rolldownOptions: {
      checks: { eval: false, commonJsVariableInEsm: false },
      external: [/^node:/, "ws"],
      transform: { define: { "import.meta": "{}" } },
      output: { codeSplitting: false },
    },
  },
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    target: "es2023",
    assetsInlineLimit: 0,
    // The single file joins the chunks, so none may ask for another file.
    cssCodeSplit: false,
    modulePreload: false,
    chunkSizeWarningLimit: 3000,
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
};

const bench: UserConfig = { root: "bench", base: "./", build: { outDir: "../../.bench/site", emptyOutDir: true } };

export default defineConfig(({ mode }) => (mode === "bench" ? bench : page));
