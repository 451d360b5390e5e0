import { defineConfig, type UserConfig } from "vite";

const page: UserConfig = {
  base: "./",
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
    chunkSizeWarningLimit: 3000,
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
};

const bench: UserConfig = { root: "bench", base: "./", build: { outDir: "../../.bench/site", emptyOutDir: true } };

export default defineConfig(({ mode }) => (mode === "bench" ? bench : page));
