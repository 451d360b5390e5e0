"""The manual's pictures, taken from the built page."""

import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from lite.hosting.server import serving
from tools.bench.data import orders
from tools.browsers.chromium import launch_options
from tools.setup import DIST


def _walk_through_tour(page: Page, data: Path, docs: Path) -> None:
    def click(name: str) -> None:
        page.get_by_role("button", name=name, exact=True).click()

    def screenshot(name: str) -> None:
        expect(page.locator('[aria-busy="true"], .spin')).to_have_count(0)
        page.mouse.move(0, 0)
        page.wait_for_timeout(1500)
        page.screenshot(path=docs / f"{name}.png")

    screenshot("tour-start")
    page.get_by_role("button", name="Sales by region").click()
    page.locator('[data-id="orders"]').click()
    click("Profile")
    screenshot("tour-profile")
    click("Dashboard")
    screenshot("tour-dashboard")

    click("Flow")
    for file in (docs / "orders.lite.json", data):
        with page.expect_file_chooser() as chooser:
            click("Add file")
        chooser.value.set_files(file)
        page.locator('[data-id="totals"]').click()
    click("Run")
    click("Dismiss")
    click("Show all")
    screenshot("screenshot")

    click("Flow menu")
    page.get_by_role("menuitem", name="New flow").click()
    page.get_by_role("button", name="Keep a running table").click()
    page.locator('[data-id="stock"]').click()
    for row, count in [(1, "12"), (1, "9"), (3, "280")]:
        page.get_by_label(f"Row {row}, column 2").fill(count)
        click("Run")
        click("Dismiss")
    page.get_by_role("button", name="example stock").click()
    click("History")
    screenshot("tour-history")


def take_pictures(docs: Path) -> None:
    expect.set_options(timeout=60_000)
    with (
        tempfile.TemporaryDirectory() as folder,
        serving({"/": DIST}) as origin,
        sync_playwright() as playwright,
        playwright.chromium.launch(**launch_options()) as browser,
    ):
        orders(250_000, seed=1).write_csv(data := Path(folder, "orders.csv"))
        page = browser.new_page(viewport={"width": 1440, "height": 820})
        page.goto(origin)
        expect(page.locator("html")).to_have_attribute("data-engine", "ready")
        _walk_through_tour(page, data, docs)
