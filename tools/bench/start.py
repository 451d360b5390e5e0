"""From opening the page to an engine that is ready, and what is downloaded before the first result."""

import gzip
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from playwright.sync_api import Browser, BrowserContext, FilePayload, Page

from lite.hosting.server import serving
from tools.bench.contest import duration, print_headers, print_row, times_as_fast
from tools.bench.stage import FOLDER, Stage
from tools.browsers.chromium import launch_options
from tools.setup import DIST, MODULES, WHEELS
from tools.site.browser_wheels import eager_wheels

_VISITS = ("first", "second")
_READY = "html[data-engine=ready]"
_RECORD_READY_TIME = f"""new MutationObserver(() => {{
  if (document.querySelector("{_READY}")) window.readyAt ??= performance.now();
}}).observe(document, {{ subtree: true, attributeFilter: ["data-engine"] }})"""
# Long enough for the browser to finish starting, or to fill its caches.
_SETTLE_MS = 3000
_ORDERS = b"order,day,region,amount\n1,2026-03-01,North,7.5\n2,2026-03-02,South,12\n"


@contextmanager
def _record_downloads(browser: Browser, sizes: dict[str, int]) -> Iterator[Page]:
    """Records the gzipped size of everything that a new page requests. A service worker fills its cache in the background."""
    urls = set()
    with browser.new_context(service_workers="block") as context:
        context.on("request", lambda request: urls.add(request.url))
        yield context.new_page()
        for url in [url for url in urls if url.startswith("http")]:
            sizes[url] = len(gzip.compress(context.request.get(url).body(), compresslevel=6))


def downloads_before_a_result(browser: Browser, site: str) -> dict[str, int]:
    """The gzipped bytes of each URL, from opening the page to seeing the rows of a CSV file."""
    sizes: dict[str, int] = {}
    with _record_downloads(browser, sizes) as page:
        page.goto(site)
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Choose a file").click()
        chooser.value.set_files(FilePayload(name="orders.csv", mimeType="text/csv", buffer=_ORDERS))
        page.get_by_role("region", name="Preview").get_by_text("South").wait_for()
    return sizes


def _downloads_before_ready(browser: Browser, url: str) -> dict[str, int]:
    sizes: dict[str, int] = {}
    with _record_downloads(browser, sizes) as page:
        page.goto(url)
        page.wait_for_selector(_READY, state="attached")
    return sizes


def _visit(context: BrowserContext, url: str) -> float:
    with context.new_page() as page:
        page.wait_for_timeout(_SETTLE_MS)
        page.add_init_script(_RECORD_READY_TIME)
        page.goto(url)
        page.wait_for_selector(_READY, state="attached")
        page.wait_for_timeout(_SETTLE_MS)
        return float(page.evaluate("readyAt")) / 1000


def measure(stage: Stage, rounds: int) -> None:
    folders = {"/": FOLDER / "site", "/lite/": DIST, "/pyodide/": MODULES / "pyodide", "/wheels/": WHEELS}
    seconds = defaultdict(list)
    with serving(folders) as origin:
        ours, stock = f"{origin}/lite/", f"{origin}/?{urlencode([('wheel', wheel.name) for wheel in eager_wheels()])}"
        for url in [ours, stock] * rounds:
            # Only a profile on disk keeps large files and compiled code, as a user's does.
            with (
                TemporaryDirectory() as profile,
                stage.browser.browser_type.launch_persistent_context(profile, **launch_options()) as context,
            ):
                for visit in _VISITS:
                    seconds[url, visit].append(_visit(context, url))
        downloads = downloads_before_a_result(stage.browser, ours), _downloads_before_ready(stage.browser, stock)

    print_headers(["Work", "Lite Flows", "Pyodide, DuckDB-Wasm, wheels", "Times as fast", "Goal"])
    for visit, goal in zip(_VISITS, (None, 2), strict=True):
        mine, theirs = median(seconds[ours, visit]), median(seconds[stock, visit])
        ratio = times_as_fast(mine, theirs, goal)
        print_row(f"Engine ready, on a {visit} visit", duration(mine), duration(theirs), ratio, str(goal or "-"))
    sizes = (f"{sum(each.values()) / 1e6:.2f} MB" for each in downloads)
    print_row("Gzipped download before the first CSV result", *sizes, "-", "25 MB")
