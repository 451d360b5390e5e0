"""Steps that need more than the engine's memory, on a device that says it has little."""

import polars as pl
import pytest
from playwright.sync_api import expect
from polars.testing import assert_frame_equal

from tests.support.designer import Designer
from tests.support.oracles import flow
from tools.browsers.chromium import launch_options

# DuckDB then gets 96 MB, or twice that with no disk.
SMALL_DEVICE = "Object.defineProperty(navigator, 'deviceMemory', { value: 0.25 });"
NO_DISK = "delete StorageManager.prototype.getDirectory;"
COLLECTING = """{
  const { prototype } = FileSystemFileHandle, open = prototype.createSyncAccessHandle;
  globalThis.isOpen = false;
  prototype.createSyncAccessHandle = function () {
    queueMicrotask(gc);
    return open.call(this).finally(() => { isOpen = true; });
  };
}"""
SORTING = flow(
    ("read", "read", {"path": "wide.parquet"}),
    ("sort", "sort", {"by": [{"column": "key"}]}, "read"),
    ("write", "write", {"path": "sorted.parquet", "compression": "snappy"}, "sort"),
)
SPILL_FILES = """async () => {
  const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("lite-flows-spill");
  return Array.fromAsync(folder.keys());
}"""
SPILLED_BYTES = "async () => (await navigator.storage.estimate()).usageDetails.fileSystem ?? 0"
WATCH_WRITES = """() => {
  const { prototype } = FileSystemSyncAccessHandle, { write } = prototype;
  globalThis.fileSizes = [];
  prototype.write = function (bytes, where) {
    fileSizes.push(where.at + bytes.length);
    return write.call(this, bytes, where);
  };
}"""
HELD = """() => {
  const { duckdb, mounted } = host.database;
  const [tables, objects] = pyodide.runPython(`
import gc
from lite.api import session
from lite.engine.arrow import rows_of
gc.collect()
[rows_of(session.current_session().engine.database.batches("SELECT count(*) FROM duckdb_tables()"))[0][0], len(gc.get_objects())]
`).toJs();
  const { _module: python } = pyodide;
  return {
    steady: { tables, mounts: mounted.size, heaps: python.HEAPU8.length + duckdb.mod.HEAPU8.length },
    counts: { objects, jsProxies: python._hiwire_num_refs(), pythonProxies: python.pyproxy_alloc_map.size },
  };
}"""


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    """130 MB in memory. No two rows have the same text, so a block that is misplaced on the disk shows."""
    path, number = tmp_path_factory.mktemp("capacity") / "wide.parquet", pl.int_range(250_000)
    text = pl.concat_str([number.hash(1).cast(pl.String)] * 26)
    pl.select(id=number, key=(number.hash(2) % 1000).cast(pl.Int64), text=text).write_parquet(
        path, compression="snappy"
    )
    return path


def on_device(page, site, script=SMALL_DEVICE):
    def prefixed(route):
        response = route.fetch()
        route.fulfill(response=response, body=script + response.text())

    page.route("**/assets/main-*.js", prefixed)
    return Designer(page, site)


def prepare(app, path, steps):
    """Through the Files screen, so that no preview runs."""
    app.click("Files")
    with app.page.expect_file_chooser() as chooser:
        app.click("Add file")
    chooser.value.set_files(path)
    expect(app.page.get_by_role("main")).to_contain_text(path.name)
    app.click("Flow")
    app.load(steps)


def eventually(page, script, is_right):
    for _ in range(150):
        if is_right(found := page.evaluate(script)):
            return
        page.wait_for_timeout(200)
    raise AssertionError(found)


@pytest.mark.timeout(400)
def test_a_sort_larger_than_memory_is_right_and_leaves_nothing_on_the_disk(context, site, wide):
    app = on_device(context.new_page(), site)
    prepare(app, wide, SORTING)
    expected = pl.read_parquet(wide).sort("key", maintain_order=True)
    expect(app.page.locator("html")).to_have_attribute("data-engine", "ready")
    (worker,) = app.page.workers
    worker.evaluate(WATCH_WRITES)
    for _ in range(2):
        with app.page.expect_download(timeout=120_000) as download:
            app.click("Run")
            expect(app.report).to_be_visible(timeout=120_000)
            expect(app.report).to_contain_text("Finished")
        assert_frame_equal(pl.read_parquet(download.value.path()), expected)
        assert max(worker.evaluate("fileSizes.splice(0)")) > 1e7
        eventually(app.page, SPILLED_BYTES, lambda size: size < 1e4)
    (first,) = app.page.evaluate(SPILL_FILES)

    other = Designer(context.new_page(), site)
    other.page.wait_for_selector("html[data-engine=ready]", state="attached")
    assert len(both := other.page.evaluate(SPILL_FILES)) == 2 and first in both
    assert app.complaints == []
    app.page.close()
    eventually(other.page, SPILL_FILES, lambda names: len(names) == 1 and first not in names)


@pytest.mark.parametrize(
    ("missing", "message"), [("disk", "ran out of memory. Filter"), ("room", "storage has no room")]
)
def test_a_sort_that_cannot_fit_names_its_step_and_the_next_run_works(context, site, file, missing, message):
    page = context.new_page()
    quota = {"origin": site.removesuffix("/apps/lite/"), "quotaSize": 3_000_000}
    context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    app = on_device(page, site, SMALL_DEVICE + NO_DISK * (missing == "disk"))
    widening = "select range as key, repeat(md5(range::varchar), 30) as text from input_1, range(300000)"
    steps = flow(
        ("read", "read", {"path": "data.csv"}),
        ("sql", "sql", {"query": widening}, "read"),
        ("sort", "sort", {"by": [{"column": "key", "order": "desc"}]}, "sql"),
        ("write", "write", {"path": "sorted.csv"}, "sort"),
    )
    prepare(app, file("n\n1\n"), steps)
    app.run(message)
    expect(app.report.get_by_role("button", name="Go to Sort")).to_be_visible()
    expect(app.report).to_contain_text('shares the memory with "SQL')

    app.node("read").click()
    assert app.shows(1) == [["1"]]
    steps["nodes"][1]["settings"]["query"] = "select range as key from range(3)"
    app.load(steps)
    assert app.download("Run")[1] == b"key\n2\n1\n0\n"
    assert app.complaints == []


def test_fifty_runs_do_not_grow_memory(designer, file):
    rows = "".join(f"{n},k{n % 7}\n" for n in range(5000))
    steps = flow(
        ("read", "read", {"path": "data.csv"}),
        ("sum", "group_by", {"keys": ["k"], "aggregations": [{"column": "n"}]}, "read"),
        ("join", "join", {"on": [{"left": "k", "right": "k"}]}, "read", "sum"),
        ("write", "write", {"path": "joined.parquet"}, "join"),
    )
    prepare(designer, file(f"n,k\n{rows}"), steps)
    designer.run()
    (worker,) = designer.page.workers
    worker.evaluate("pyodide._module.enable_pyproxy_allocation_tracing()")

    def held_after(runs):
        worker.evaluate(
            """async ([flow, runs]) => {
              const [post, request] = [postMessage, JSON.stringify({ flow, parameters: {} })];
              let failure;
              globalThis.postMessage = ({ reply }) => { failure ??= reply && JSON.parse(reply).failure; };
              while (runs--) await onmessage({ data: { type: "call", name: "run", request, workspace: {} } });
              globalThis.postMessage = post;
              if (failure) throw new Error(failure.message);
              await new Promise((resolve) => setTimeout(resolve, 500)); // The first pause adds the warm-up's table.
            }""",
            [steps, runs],
        )
        return worker.evaluate(HELD)

    before, after = held_after(5), held_after(50)
    assert after["steady"] == before["steady"]
    # A few wait for a garbage collector. A leak would add one or more with each run.
    assert all(count < before["counts"][name] + 10 for name, count in after["counts"].items()), (before, after)


def test_the_disk_opens_though_garbage_is_collected_meanwhile(playwright, site):
    options = launch_options()
    options["args"].append("--js-flags=--expose-gc")
    with playwright.chromium.launch(**options) as browser:
        app = on_device(browser.new_page(service_workers="block"), site, COLLECTING)
        expect(app.page.locator("html")).to_have_attribute("data-engine", "ready")
        assert app.page.workers[0].evaluate("isOpen")
