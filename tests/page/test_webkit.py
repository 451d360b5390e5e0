"""The main job in Safari's engine, and where it behaves unlike Chromium. Its driver always opens a private window."""

import os

import polars as pl
import pytest
from openpyxl import Workbook

from tests.support.driven import do_the_main_job
from tests.support.review import MISFITS
from tests.support.stored import unzipped
from tests.support.webkit import WebKitDesigner
from tools.browsers import webkit

REPORT = '//*[@aria-label="Last run"]'
# Longer than a click or key press entitles a page to write to the clipboard.
SLOW_ENGINE = """const { postMessage } = Worker.prototype;
Worker.prototype.postMessage = function (message) {
  if (message.name === "copy") Worker.prototype.postMessage = postMessage;
  setTimeout(() => postMessage.call(this, message), message.name === "copy" ? 5500 : 0);
};"""
# As when Safari cannot write a Blob in an ordinary window.
REFUSED_BLOBS = """const { put } = IDBObjectStore.prototype;
IDBObjectStore.prototype.put = function (value, key) {
  return put.call(this, value.blob ? { ...value, blob: new Blob([value.blob]) } : value, key);
};"""


@pytest.fixture(scope="module")
def opened(site, tmp_path_factory):
    if not webkit.installed():
        pytest.fail(f"Install Debian's {' and '.join(webkit.PACKAGES)}.")
    with webkit.running(tmp_path_factory.mktemp("webkit")) as browser:
        yield WebKitDesigner(browser, site)


@pytest.fixture
def app(opened):
    """The tests share a page, so that it starts only once."""
    opened.new_flow()
    yield opened
    assert opened.complaints() == []


def test_the_main_job_a_catalog_write_and_a_reload(app, file):
    do_the_main_job(app, file)


def test_parquet_and_excel_files_are_read(app, tmp_path):
    """Their readers are compiled modules. One is linked before the snapshot is restored, and the other after."""
    rows = pl.DataFrame({"n": [1, 2], "name": ["x", "y"]})
    rows.write_parquet(tmp_path / "rows.parquet")
    app.pick("Add file", tmp_path / "rows.parquet")
    app.shows(rows)
    book = Workbook()
    for row in [rows.columns, *rows.reverse().rows()]:
        book.active.append(row)
    book.save(tmp_path / "rows.xlsx")
    app.pick("Add file", tmp_path / "rows.xlsx")
    app.shows(rows.reverse())


def test_a_private_window_says_that_its_storage_is_memory_and_can_be_backed_up_and_restored(app, file):
    app.pick("Add file", file("n\n1\n2\n", "private.csv"))
    app.saved()
    app.says("until this tab closes", "//header")
    app.click("Files")
    app.says("This private window keeps your work in memory only")
    app.click("Back up")
    name = app.until(lambda: [name for name in app.script("return Object.keys(downloads)") if ".zip" in name], "a zip")
    assert unzipped(app.downloaded(name[0]))["files/private.csv"] == b"n\n1\n2\n"
    app.click("Done")

    app.click("Remove private.csv")
    app.click("Remove", "//dialog")
    app.pick("Restore a backup", file(app.downloaded(name[0]), "backup.zip"))
    app.click("Restore", "//dialog")
    app.says("private.csv", "//table")
    app.reload()
    app.open_node(1)
    app.shows(pl.DataFrame({"n": [1, 2]}))


def test_cells_are_copied_even_if_the_engine_is_slow(app):
    app.add("SQL")
    app.write_query("select 'select 41 + 1 as n' as query")
    app.shows(pl.DataFrame({"query": ["select 41 + 1 as n"]}))
    app.script(SLOW_ENGINE)
    app.press('//*[@aria-label="Preview"]//tbody//td')
    app.press_with_control("c")
    app.says("Copied 1 cell")
    app.press('//*[contains(@class, "cm-content")]')
    app.press_with_control("a")
    app.press_with_control("v")
    app.shows(pl.DataFrame({"n": [42]}))


def test_a_file_edited_after_it_was_added_is_refused(app, file):
    path = file("n\n1\n2\n", "edited.csv")
    os.utime(path, (0, 1_000_000))  # WebKit compares whole seconds
    app.pick("Add file", path)
    app.shows(pl.DataFrame({"n": [1, 2]}))
    app.saved()
    file("n\n7\n8\n", "edited.csv")
    app.click("Run")
    app.says("edited.csv was changed or moved after it was added", REPORT)


def test_no_call_hangs_after_a_refused_write(app):
    app.add("SQL")
    app.write_query("select 1 as n")
    app.add("Write to Catalog")
    app.fill("Table", "refused")
    app.saved()
    app.script(REFUSED_BLOBS)
    app.click("Run")
    app.says("The run's tables were not saved", REPORT)
    app.click("Run")
    app.says("The work was not saved: the browser has closed its storage", REPORT)

    app.reload()
    app.click("Run")
    app.says("Saved 1 row to refused, version 0")


def test_a_narrow_window_has_one_column(app, file):
    app.pick("Add file", file("town,visits\nOslo,3\n", "visits.csv"))
    app.shows(pl.DataFrame({"town": ["Oslo"], "visits": [3]}))
    size = app.browser.get_window_size()
    app.browser.set_window_size(400, 800)
    try:
        for tab, text in [("Settings", "File or folder"), ("Diagram", "Read data"), ("Table", "Oslo")]:
            app.click(tab, '//*[@aria-label="Part of the flow"]')
            app.says(text, "//main")
            assert app.script(f"return ({MISFITS})()") == []
    finally:
        app.browser.set_window_size(size["width"], size["height"])
