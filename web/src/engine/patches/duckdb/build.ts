/** The package's own "./blocking" export points at its build for Node, so web/vite.config.ts uses this alias. */
export function browserBuildAlias(nodeModules: string): Record<string, string> {
  return { "@duckdb/duckdb-wasm/blocking": `${nodeModules}/@duckdb/duckdb-wasm/dist/duckdb-browser-blocking.mjs` };
}
