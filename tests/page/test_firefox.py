"""The main job in a stock Firefox, and where Firefox behaves unlike Chromium."""

import polars as pl
import pytest

from tests.support.firefox import DRAWER, FirefoxDesigner
from tools.browsers import firefox
from tools.setup import is_debian

ORDERS = pl.select(n=pl.int_range(5_000)).select(region=pl.format("région {}", pl.col("n") % 3), total=pl.col("n") % 97)


@pytest.fixture(scope="module")
def opened(site, tmp_path_factory):
    if not firefox.installed():
        (pytest.fail if is_debian() else pytest.skip)(f"Install Firefox, or name its program in {firefox.SETTING}.")
    with firefox.running(folder := tmp_path_factory.mktemp("firefox")) as browser:
        yield FirefoxDesigner(browser, site, folder)


@pytest.fixture
def app(opened):
    """The tests share a page, to spare its start."""
    opened.choose("Flow menu", "New flow")
    opened.says("Drop a file or folder")
    yield opened
    assert opened.complaints() == []


def test_the_main_job_a_catalog_write_and_a_reload(app, file):
    orders = file(ORDERS.write_csv(), "in/orders.csv")
    app.pick("Add file", orders)
    app.shows(ORDERS)

    app.add("Filter")
    app.select("Column", "total")
    app.select("Test", "is more than")
    app.fill("Value", "50")
    large = ORDERS.filter(pl.col("total") > 50)
    app.shows(large)

    app.add("Group by")
    app.select("Group by", "region")
    app.click("Add calculation")
    app.select("Column", "total", "calculation 2")
    app.fill("Name", "sales", "calculation 2")
    sales = large.group_by("region").agg(rows=pl.len(), sales=pl.col("total").sum()).sort("region")
    app.shows(sales)

    app.add("Write data")
    app.fill("File name", "sales.csv")
    app.open_node(3)
    app.add("Write to Catalog")
    app.fill("Table", "sales")
    app.click("Run")
    assert app.downloaded("sales.csv") == sales.write_csv().encode()
    app.says("Saved 3 rows to sales, version 0")
    app.saved()

    orders.unlink()
    app.browser.refresh()
    app.open_node(2)
    app.shows(large)
    app.press('//section[@aria-label="Catalog"]//button[contains(., "sales")]')
    app.click("Read in the flow")
    app.says("Read from Catalog", DRAWER)
    app.shows(sales)


def test_a_file_edited_after_it_was_added_is_read_from_its_copy(app, file):
    app.find('/html[@data-engine="ready"]')  # so that it could open the file before the copy is made
    app.pick("Add file", file("n\n1\n2\n"))
    app.shows(pl.DataFrame({"n": [1, 2]}))
    app.saved()
    file("n\n777\n888\n")
    app.press(f'{DRAWER}//summary[contains(., "More settings")]')
    app.fill("Separator", ",")
    app.add("Write data")
    app.fill("File name", "copy.csv")
    app.click("Run")
    assert app.downloaded("copy.csv") == b"n\n1\n2\n"


def test_an_edited_file_that_is_too_large_to_copy_is_refused(app, tmp_path):
    with (path := tmp_path / "large.parquet").open("wb", buffering=0) as large:
        large.seek(257 * 2**20)
        large.write(b"old")
        app.pick("Add file", path)
        app.says("large.parquet is damaged")
        app.saved()
        large.seek(257 * 2**20)
        large.write(b"newer")
    app.click("Run")
    app.says("large.parquet was changed or moved after it was added")


def test_a_step_is_copied_and_pasted_after_typing_in_its_editor(app):
    app.add("SQL")
    app.press('//*[contains(@class, "cm-content")]')
    app.press_with_control("a")
    app.browser.get_active_element().send_keys("select 5 as n")
    app.shows(pl.DataFrame({"n": [5]}))
    app.open_node(1)
    app.press_with_control("c")
    app.press_with_control("v")
    app.open_node(2)
    app.shows(pl.DataFrame({"n": [5]}))
