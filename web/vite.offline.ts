/** Builds the scripts that stand apart from the page's modules. tools/site/offline.py and tools/site/single_file.py finish them. */
import { build, type Plugin } from "vite";

/** A joined script has a blob: address, but must name its assets as the site does. */
const asIfInAssets: Plugin = {
  name: "as-if-in-assets",
  enforce: "pre",
  transform: (code) =>
    code.replaceAll("import.meta.url", 'new URL("assets/", location.href).href').replaceAll("import.meta", "({})"),
};

function script(entry: string, fileName: string, target: string, plugins: Plugin[] = []): Promise<unknown> {
  return build({
    configFile: false,
    publicDir: false,
    logLevel: "warn",
    plugins,
    define: { "process.env.NODE_ENV": '"production"' },
    build: {
      outDir: "../dist",
      emptyOutDir: false,
      target,
      lib: { entry, name: "lite", formats: ["iife"], fileName: () => fileName },
    },
  });
}

export const offlineScripts: Plugin = {
  name: "offline-scripts",
  transformIndexHtml: {
    order: "post",
    handler: (html) => html.replace("<script", '<script defer src="./browser-check.js"></script>\n    <script'),
  },
  async writeBundle(_, bundle) {
    const page = Object.values(bundle).find((each) => each.type === "chunk" && each.isEntry);
    await Promise.all([
      script("src/browserCheck.ts", "browser-check.js", "es2015"),
      script("src/offline/single/start.ts", "single/start.js", "es2015"),
      script("src/offline/site/serviceWorker.ts", "offline-worker.js", "es2023"),
      // The site's own chunks, joined, since a page on file:// cannot import one module from another.
      script(`../dist/${page?.fileName}`, "single/page.js", "es2023", [asIfInAssets]),
    ]);
  },
};
