import { defineConfig, type UserConfig } from "vite";
import { browserBuildAlias } from "./src/engine/patches/duckdb/build.ts";
import { dropDuplicateWasm } from "./src/engine/patches/pyodide/build.ts";
import { offlineScripts } from "./vite.offline.ts";

const page: UserConfig = {
  base: "./",
  plugins: [dropDuplicateWasm, offlineScripts],
  resolve: { alias: browserBuildAlias(`${import.meta.dirname}/node_modules`) },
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
