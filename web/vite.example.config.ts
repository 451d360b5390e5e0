import { resolve } from "node:path";
import { defineConfig } from "vite";

const at = (path: string) => resolve(import.meta.dirname, path);

/** The React example, with what its own `npm install` would bring taken from here. */
export default defineConfig({
  root: at("../examples/hosts/react"),
  base: "./",
  resolve: {
    alias: {
      "lite-flows": at("../dist/embed.js"),
      react: at("node_modules/react"),
      "react-dom": at("node_modules/react-dom"),
    },
  },
  build: { emptyOutDir: true },
});
