// node in-pyodide.mjs SCRIPT FOLDER runs a Python script under Pyodide, with FOLDER as its working directory.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [script, folder] = process.argv.slice(2);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/mounted", folder);
pyodide.FS.chdir("/mounted");
try {
  pyodide.runPython(readFileSync(script, "utf8"));
} catch (error) {
  // Left to Node, the report would quote a megabyte of minified source.
  console.error(error.message);
  process.exitCode = 1;
}
