/** The worker: Python and DuckDB, answering one call at a time. */
import "./classic";
import manifest from "../../generated/assets.json";
import type { AssetSource, FromWorker, ToWorker } from "../protocol";
import { Assets } from "./assets";
import { Database } from "./duckdb";
import { PythonHost } from "./host";
import { report } from "./progress";
import { startPython } from "./python";

const send = (message: FromWorker): void => postMessage(message);
const fail = (error: unknown): void =>
  send({ type: "fatal", message: error instanceof Error ? error.message : String(error) });

async function start(source: AssetSource): Promise<void> {
  const assets = new Assets(source, fail);
  report("Loading Python and DuckDB");
  const [pyodide, database] = await Promise.all([
    startPython(assets, fail),
    Database.start(assets.url(manifest.duckdb)),
  ]);
  report("Starting the engine");
  const host = new PythonHost(database, assets);
  const doorway = pyodide.pyimport("lite.worker.doorway").Doorway(host);
  // For the browser's console, and for the tests that run the engine here.
  Object.assign(globalThis, { pyodide, host });

  self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
    if (data.type !== "call") return;
    report("Working");
    Object.assign(host.workspace, data.workspace);
    send({ type: "reply", reply: doorway.answer(data.name, data.request), products: host.takeProducts() });
  };
  send({ type: "ready" });
}

addEventListener("unhandledrejection", (event) => fail(event.reason));
self.onmessage = ({ data }: MessageEvent<ToWorker>) => data.type === "start" && start(data.assets);
