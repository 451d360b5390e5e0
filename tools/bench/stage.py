"""One browser, in which each contestant gets a fresh page and engine for each round."""

import base64
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Browser, Page, Worker as PageWorker, sync_playwright

from lite.hosting.server import serving
from tools.browsers.chromium import launch_options
from tools.setup import DIST, ROOT, WEB, run

FOLDER = ROOT / ".bench"
_TIME_PYTHON = """([wheels, setup, work, content]) => {
  for (const wheel of wheels) pyodide.unpackArchive(Uint8Array.fromBase64(wheel), "zip", { extractDir: pyodide._api.sitePackages });
  pyodide.globals.set("content", pyodide.toPy(Uint8Array.fromBase64(content)));
  pyodide.runPython(setup);
  const started = performance.now();
  const rows = pyodide.runPython(work).toJs();
  return { seconds: (performance.now() - started) / 1000, rows };
}"""

_INSTALL = """source => {
  const scope = pyodide.toPy({});
  pyodide.runPython(source, { globals: scope });
  globalThis.benchAnswer = scope.get("answer");
}"""
_ADD_FILE = """([path, text]) => {
  const blob = new Blob([text]);
  host.workspace.files.set(path, { id: crypto.randomUUID(), modified: Date.now(), blob, size: blob.size });
}"""
_SEND_FILES = """() => {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, id: "given" });
  input.onchange = () => new BroadcastChannel("given").postMessage([...input.files]);
  document.body.append(input);
}"""
_RECEIVE_FILES = """() => {
  globalThis.received = new Promise((resolve) => {
    new BroadcastChannel("given").onmessage = ({ data }) => {
      for (const blob of data) host.workspace.files.set(blob.name, { id: blob.name, modified: 0, blob, size: blob.size });
      resolve();
    };
  });
}"""


class Timed(NamedTuple):
    seconds: float
    rows: list[list[Any]]


class Worker:
    """The functions of in_worker.py, in the worker of our own page."""

    def __init__(self, worker: PageWorker) -> None:
        self._worker = worker
        worker.evaluate(_INSTALL, Path(__file__).with_name("in_worker.py").read_text())

    def add_file(self, path: str, text: str) -> None:
        self._worker.evaluate(_ADD_FILE, [path, text])

    def run_python(self, source: str) -> Any:
        """The value of its last expression."""
        return self._worker.evaluate("source => pyodide.runPythonAsync(source)", source)

    def call(self, *request: Any) -> Any:
        return json.loads(self._worker.evaluate("request => benchAnswer(request)", json.dumps(request)))


class Stage:
    def __init__(self, browser: Browser, origin: str) -> None:
        self.browser = browser
        self._origin = origin

    @contextmanager
    def page(self, files: list[Path]) -> Iterator[Page]:
        with self.browser.new_context(service_workers="block") as context:
            page = context.new_page()
            page.goto(self._origin)
            page.set_input_files("input", files)
            yield page

    def time(self, contestant: str, files: list[Path], steps: list[Any]) -> list[Timed]:
        with self.page(files) as page:
            results = page.evaluate("([name, steps]) => compete(name, steps)", [contestant, steps])
        return [Timed(**result) for result in results]

    @contextmanager
    def designer(self) -> Iterator[Page]:
        """Our own page, once its engine is ready. It is large enough to draw all of a short result."""
        with self.browser.new_context(service_workers="block", viewport={"width": 1600, "height": 1000}) as context:
            yield self._open_designer(context.new_page())

    @contextmanager
    def designer_on_disk(self, profile: str | Path) -> Iterator[Page]:
        """With a profile of its own, since a private one keeps files and blobs in memory."""
        with self.browser.browser_type.launch_persistent_context(
            profile, service_workers="block", viewport={"width": 1440, "height": 900}, **launch_options()
        ) as context:
            context.set_default_timeout(120_000)
            yield self._open_designer(context.pages[0])

    def _open_designer(self, page: Page) -> Page:
        page.goto(f"{self._origin}/lite/")
        page.wait_for_selector("html[data-engine=ready]", state="attached")
        return page

    @contextmanager
    def worker(self, *files: Path) -> Iterator[Worker]:
        """Its workspace has the `files`, by their names."""
        with self.designer() as page:
            if files:
                page.workers[0].evaluate(_RECEIVE_FILES)
                page.evaluate(_SEND_FILES)
                page.set_input_files("#given", files)
                page.workers[0].evaluate("received")
            yield Worker(page.workers[0])

    def time_python(self, wheels: list[Path], setup: str, work: str, file: Path) -> Timed:
        """Times `work` in the same Pyodide that we use, with `wheels` installed and the file in memory as `content`."""
        *archives, content = (base64.b64encode(path.read_bytes()).decode() for path in [*wheels, file])
        with self.designer() as page:
            return Timed(**page.workers[0].evaluate(_TIME_PYTHON, [archives, setup, work, content]))


@contextmanager
def stage() -> Iterator[Stage]:
    run("npx", "vite", "build", "--logLevel=error", "--mode=bench", cwd=WEB)
    with (
        serving({"/": FOLDER / "site", "/lite/": DIST}) as origin,
        sync_playwright() as playwright,
        playwright.chromium.launch(**launch_options()) as browser,
    ):
        yield Stage(browser, origin)


def flow_of(*steps: tuple[str, dict[str, Any]]) -> dict[str, Any]:
    """A straight chain of nodes."""
    nodes = [
        {"id": str(number), "type": kind, "settings": settings, "inputs": [str(number - 1)] if number else []}
        for number, (kind, settings) in enumerate(steps)
    ]
    return {"format": "lite-flow", "version": 2, "nodes": nodes}
