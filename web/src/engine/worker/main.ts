/** Starts the worker: Python and DuckDB, or a member of the worker pool. */
import "../patches/pyodide/classicWorker";
import { messageOf } from "../../base/errors";
import manifest from "../../generated/assets.json";
import type { AssetSource, FromWorker, ToWorker } from "../protocol";
import { Assets } from "./assets";
import { Calls } from "./calls";
import { Disk } from "./disk";
import { Database } from "./duckdb";
import { ExtraWheels } from "./extras";
import { PythonHost } from "./host";
import { runPoolWorker, type StartPoolWorker } from "./poolWorker";
import { report, watchDownloads } from "./progress";
import { startPython } from "./python";

// Storage that does not answer must not block the start for ever. The wait is long, since large jobs need the disk.
const DISK_WAIT_MS = 20_000;

const send = (message: FromWorker): void => postMessage(message);
const fail = (error: unknown): void => send({ type: "fatal", message: messageOf(error) });

async function start(source: AssetSource): Promise<void> {
  const assets = new Assets(source, fail);
  const stopWatching = watchDownloads(assets.url(""), manifest.sizes);
  const opening = Disk.open();
  const [pyodide, database] = await Promise.all([
    startPython(assets, fail),
    Database.start(WebAssembly.compileStreaming(assets.load(manifest.duckdb)), fail),
  ]);
  const disk = await Promise.race([opening, new Promise<void>((resolve) => setTimeout(resolve, DISK_WAIT_MS))]);
  if (disk) database.spillTo(disk);
  stopWatching();
  report("Starting the engine");
  // lite/runtime/sql_parser.py imports this where CPython imports duckdb.
  pyodide.registerJsModule("duckdb_parser", { syntaxError: (sql: string) => database.syntaxError(sql) });
  const extras = new ExtraWheels(assets, pyodide);
  const host = new PythonHost(database, assets, extras);
  // For the browser's console, and for the tests that run the engine here.
  Object.assign(globalThis, { pyodide, host });
  const calls = new Calls(pyodide, host, extras);
  self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
    if (data.type === "answer") host.outside.receive(data.id, data.reply);
    if (data.type === "call") await calls.answer(data, send);
  };
  send({ type: "ready" });
}

addEventListener("unhandledrejection", (event) => fail(event.reason));
self.onmessageerror = () => fail("A message from the page could not be read.");
self.onmessage = ({ data }: MessageEvent<ToWorker | StartPoolWorker>) =>
  data.type === "startPoolWorker" ? runPoolWorker(data) : data.type === "start" && start(data.assets);
