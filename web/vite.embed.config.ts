import { defineConfig } from "vite";

export default defineConfig({
  publicDir: false,
  build: {
    outDir: "../dist",
    emptyOutDir: false,
    target: "es2022",
    lib: { entry: "src/embed/embed.ts", formats: ["es"], fileName: () => "embed.js" },
    rolldownOptions: { output: { minify: true } },
  },
});
