"""Stop, crashes, bad files and full storage: each is reported, and none loses the user's work."""

import base64
import random
import re
import zipfile
from functools import partial

import pytest
from playwright.sync_api import expect

import lite
from tests.support.designer import Designer
from tests.support.oracles import flow
from tests.support.stored import stored, unzipped, without_engine
from tools.browsers.chromium import launch_options

RUNAWAY = "select sum(hash(a.range, b.range) % 7) as n from input_1, range(2000000) a, range(2000000) b"
ENDLESS_ONCE_WRITTEN = "while pl.default_schema().list_tables(): pass\ninput_df"
STOP = """async () => {
  const pressed = performance.now();
  [...document.querySelectorAll("button")].find((button) => button.textContent.trim() === "Stop").click();
  while (!document.querySelector('[aria-label="Last run"]')) await new Promise((resolve) => setTimeout(resolve, 10));
  return performance.now() - pressed;
}"""


def saving(query="from input_1", mode="overwrite"):
    return flow(
        ("read", "read", {"path": "data.csv"}),
        ("first", "write_catalog", {"table": "first", "write_mode": mode}, "read"),
        ("sql", "sql", {"query": query}, "read"),
        ("second", "write_catalog", {"table": "second"}, "sql"),
    )


def start(app, file, steps):
    app.load(steps)
    app.drop(file("n\n1\n2\n"))
    app.shows(2)


@pytest.mark.parametrize(
    ("kind", "label", "endless", "mended", "activity"),
    [
        ("sql", "Query", RUNAWAY, "select sum(n) as n from input_1", "Writing table second"),
        ("code", "Code", ENDLESS_ONCE_WRITTEN, "input_df.sum()", "table first"),
    ],
    ids=["query", "python"],
)
def test_stop_ends_a_runaway_step_and_the_next_run_works(designer, file, kind, label, endless, mended, activity):
    steps = saving()
    steps["nodes"][2] |= {"type": kind, "settings": {label.lower(): endless}, "inputs": ["first"]}
    start(designer, file, steps)
    if kind == "code":
        designer.node("sql").click()
        designer.click("Trust this flow", designer.drawer)
        designer.shows(2)
    designer.click("Run")
    expect(designer.page.locator(".activity")).to_contain_text(activity)
    designer.page.get_by_label("Flow name").fill("the page still answers")
    assert designer.page.evaluate(STOP) < 1000
    expect(designer.report).to_contain_text("Stopped. Nothing was written.")
    assert designer.stored_catalog() == {}

    designer.node("sql").click()
    designer.field(label).fill(mended)
    assert designer.shows(1) == [["3"]]
    designer.run()
    expect(designer.catalog.get_by_role("button")).to_have_count(2)


def test_the_next_run_works_after_python_dies(designer, file):
    start(designer, file, saving())
    designer.page.workers[0].evaluate(
        "pyodide.runPython('import os, lite.flow.runner as r; r.Runner.run = lambda *_: os.abort()')"
    )
    designer.run("The engine crashed")
    designer.complaints.clear()  # Pyodide logs its own death
    assert designer.stored_catalog() == {}
    designer.run()


def test_a_bad_file_is_an_error_on_its_node_and_changes_nothing(designer, file):
    start(designer, file, saving())
    designer.run()
    before = designer.stored_catalog(), designer.flow_file()
    causes = {b"": "is empty", b"PAR1\x15junk": "is named as CSV, but holds Parquet", b"n,m\n1,2\n1,2,3\n": "line 3"}
    for number, (content, cause) in enumerate(causes.items()):
        designer.drop(file(content, f"{number}/data.csv"))
        expect(designer.node("read")).to_contain_text(re.compile(f"data.csv.*{cause}"))
        designer.run("Failed. Nothing was written.")
        expect(designer.drawer.get_by_role("alert")).to_contain_text(cause)
    assert (designer.stored_catalog(), designer.flow_file()) == before


def test_a_file_edited_after_it_was_dropped_is_not_misread(designer, file):
    start(designer, file, saving())
    designer.saved()
    file("m,n\n10,20\n30,40\n")
    designer.node("read").click()
    designer.drawer.get_by_text("More settings").click()
    designer.field("Separator").fill(",")
    expect(designer.node("read")).to_contain_text("data.csv was changed or moved after it was added")


def test_full_storage_keeps_the_old_version(context, site, file):
    # Chromium caches an origin's free space, so the quota is set before the page first asks.
    page = context.new_page()
    origin = site.removesuffix("/apps/lite/")
    context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1_000_000})
    app = Designer(page, site)
    start(app, file, saving())
    app.run()
    before = app.stored_catalog()
    app.node("sql").click()
    app.field("Query").fill("select md5(range::varchar) as noise from range(300000)")
    app.run("storage is full")
    assert app.stored_catalog() == before

    # Work that does not fit in storage is not shown as saved, and a backup still includes it.
    app.drop(file(noise := random.Random(0).randbytes(1_500_000).hex(), "large.csv"))
    expect(page.locator(".toasts")).to_contain_text("were not saved: the browser's storage is full")
    expect(page.locator(".save-state")).to_have_text("Not saved")
    app.click("Files")
    assert unzipped(app.download("Back up")[1])["files/large.csv"] == noise.encode()


def test_what_is_saved_is_there_after_the_browser_closes_at_once(playwright, site, file, tmp_path):
    launch = partial(playwright.chromium.launch_persistent_context, tmp_path / "profile", **launch_options())
    with launch() as context:
        app = without_engine(context.new_page(), site)
        app.drop(path := file("n\n1\n2\n3\n"))
        expect(app.nodes).to_have_count(1)
        expect(name := app.page.get_by_label("Flow name")).to_have_value("data")
        name.press("Control+a")
        app.page.keyboard.type("Three rows")
        app.saved()
        app.page.close()
    path.unlink()
    with launch() as context:
        app = without_engine(context.new_page(), site)
        expect(app.page.get_by_label("Flow name")).to_have_value("Three rows")
        expect(app.nodes).to_have_count(1)
        assert base64.b64decode(stored(app.page)["files"]["data.csv"]["blob"]) == b"n\n1\n2\n3\n"


def test_two_tabs_that_add_to_one_database_both_count_until_the_storage_is_cleared(designer, context, site, tmp_path):
    slow = ("n", "sql", {"query": "select count(*) as n from range(200000000)"})
    designer.load(flow(slow, ("add", "write", {"path": "log.sqlite"}, "n")))
    designer.saved()
    tabs = [designer, Designer(context.new_page(), site)]
    expect(tabs[1].page.locator("html")).to_have_attribute("data-engine", "ready")
    for app in tabs:
        app.click("Run")
    for app in tabs:
        expect(app.report).to_contain_text("Finished")
    (tmp_path / "log.sqlite").write_bytes(designer.download("Run")[1])
    assert lite.read(tmp_path / "log.sqlite").height == 3

    origin = site.removesuffix("/apps/lite/")
    context.new_cdp_session(designer.page).send(
        "Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "indexeddb"}
    )
    expect(designer.page.locator(".save-state")).to_have_text("Not saved")
    designer.run("the browser has closed its storage")
    designer.page.locator(".save-state").click()
    with designer.page.expect_download() as download:
        designer.click("Back up")
    assert "flows/flow.lite.json" in zipfile.ZipFile(download.value.path()).namelist()


def test_a_missing_asset_is_reported_and_can_be_retried(context, site):
    context.route("**/duckdb-*.wasm", lambda route: route.fulfill(status=404), times=1)
    app = Designer(context.new_page(), site)
    expect(app.page.locator(".activity")).to_contain_text("could not be downloaded (status 404)")
    app.click("Try again")
    expect(app.page.locator("html")).to_have_attribute("data-engine", "ready")
