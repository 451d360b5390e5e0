"""The main job in a stock Firefox."""

import polars as pl
import pytest

from tests.support.firefox import DRAWER, FirefoxDesigner
from tools import firefox
from tools.setup import is_debian

ORDERS = pl.select(n=pl.int_range(5_000)).select(region=pl.format("région {}", pl.col("n") % 3), total=pl.col("n") % 97)


@pytest.fixture
def app(site, tmp_path):
    if not firefox.installed():
        (pytest.fail if is_debian() else pytest.skip)(f"Install Firefox, or name its program in {firefox.SETTING}.")
    with firefox.running(tmp_path) as browser:
        yield FirefoxDesigner(browser, site, tmp_path)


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
    app.find('//*[contains(@class, "save-state")][normalize-space()="Saved"]')

    orders.unlink()
    app.browser.refresh()
    app.open_node(2)
    app.shows(large)
    app.press('//section[@aria-label="Catalog"]//button[contains(., "sales")]')
    app.click("Read in the flow")
    app.says("Read from Catalog", DRAWER)
    app.shows(sales)
    assert app.complaints() == []
