/** The worker: Python and DuckDB, answering one call at a time. */
import "./classic";
import manifest from "../../generated/assets.json";
import type { AssetSource, FromWorker, ToWorker } from "../protocol";
import { Assets } from "./assets";
import { Disk } from "./disk";
import { Database } from "./duckdb";
import { ExtraWheels } from "./extras";
import { PythonHost } from "./host";
import { type Assist, assist } from "./parallel";
import { report, watchDownloads } from "./progress";
import { startPython } from "./python";

// Storage that does not answer must not keep the engine from starting.
const DISK_WAIT_MS = 5000;
const IDLE_MS = 100;

const send = (message: FromWorker): void => postMessage(message);
const fail = (error: unknown): void =>
  send({ type: "fatal", message: error instanceof Error ? error.message : String(error) });

async function start(source: AssetSource): Promise<void> {
  const assets = new Assets(source, fail);
  const stopWatching = watchDownloads(assets.url(""), manifest.sizes);
  const opening = Disk.open();
  const [pyodide, database] = await Promise.all([
    startPython(assets, fail),
    Database.start(WebAssembly.compileStreaming(assets.load(manifest.duckdb))),
  ]);
  const disk = await Promise.race([opening, new Promise<void>((resolve) => setTimeout(resolve, DISK_WAIT_MS))]);
  if (disk) database.spillTo(disk);
  stopWatching();
  report("Starting the engine");
  const extras = new ExtraWheels(assets, pyodide);
  const host = new PythonHost(database, assets, extras);
  const doorway = pyodide.pyimport("lite.worker.doorway").Doorway(host);
  const { gate } = doorway;
  // For the browser's console, and for the tests that run the engine here.
  Object.assign(globalThis, { pyodide, host });

  let [isCold, warming] = [true, undefined as ReturnType<typeof setTimeout> | undefined];
  function warmUp() {
    isCold = false;
    pyodide.pyimport("lite.worker.warm_up").warm_up();
  }

  self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
    if (data.type === "answer") host.outside.receive(data.id, data.reply);
    if (data.type !== "call") return;
    clearTimeout(warming);
    report("Working");
    host.update(data.workspace);
    gate.begin_call();
    // Where the browser can suspend it, the engine may wait for its assistants. Nothing else depends on that.
    const answer = (): string | Promise<string> =>
      "Suspending" in WebAssembly
        ? doorway.answer.callPromising(data.name, data.request)
        : doorway.answer(data.name, data.request);
    let reply = await answer();
    let hasFetched = false;
    // The engine cannot wait. A call that wants something ends, and is repeated once that is here.
    while (extras.areWanted || gate.is_waiting) {
      hasFetched ||= gate.is_waiting;
      await (extras.areWanted ? extras.install() : gate.fetch_wanted());
      host.takeProducts();
      reply = await answer();
    }
    if (hasFetched) send({ type: "fetched" });
    send({ type: "reply", reply, products: host.takeProducts() });
    database.freeSpill();
    if (isCold) warming = setTimeout(warmUp, IDLE_MS);
  };
  send({ type: "ready" });
}

addEventListener("unhandledrejection", (event) => fail(event.reason));
self.onmessage = ({ data }: MessageEvent<ToWorker | Assist>) =>
  data.type === "assist" ? assist(data) : data.type === "start" && start(data.assets);
