"""Vacuum and Delete table make room in a storage that is over its quota."""

import pytest
from playwright.sync_api import expect

from tests.support.designer import VIEWPORT, Designer
from tests.support.oracles import flow
from tests.support.screens import confirm
from tests.support.stored import unzipped
from tools.browsers.chromium import launch_options

NOISE = "select md5(random()::varchar) as noise from range(100000)"


class Profile(Designer):
    """On a disk, where a deleted Blob keeps its space for as long as the page holds it."""

    def __init__(self, context, site):
        self._session, self._origin = context.new_cdp_session(context.pages[0]), site.removesuffix("/apps/lite/")
        self.limit(5_000_000)
        super().__init__(context.pages[0], site)
        self.tables = self.page.get_by_role("navigation", name="Tables")

    def limit(self, size):
        self._session.send("Storage.overrideQuotaForOrigin", {"origin": self._origin, "quotaSize": size})

    def fill_up(self, quota):
        """Two versions of 1.7 MB. Chromium looks at a new quota only once a write does not fit the old one."""
        self.load(flow(("sql", "sql", {"query": NOISE}), ("write", "write_catalog", {"table": "noise"}, "sql")))
        self.run("version 0")
        self.run("version 1")
        self.saved()
        self.limit(quota)
        self.run("storage is full")
        self.click("Catalog")
        self.tables.get_by_role("button", name="noise").click()

    def vacuum(self):
        self.click("Maintenance")
        self.page.get_by_label("Days of history to keep").fill("0")
        self.page.keyboard.press("Enter")
        confirm(self, "never be read or restored again", "Remove files")

    def delete_table(self):
        self.choose("Table menu", "Delete table…")
        confirm(self, "will be permanently lost", "Delete table")
        expect(self.tables).not_to_contain_text("noise")

    def uses_less_than(self, size):
        for _ in range(200):
            if (used := self.page.evaluate("navigator.storage.estimate().then(({ usage }) => usage)")) < size:
                return
            self.page.wait_for_timeout(100)
        raise AssertionError(f"{used} bytes are in use")


@pytest.fixture
def app(playwright, site, tmp_path):
    options = launch_options(is_brief=True) | {"viewport": VIEWPORT, "service_workers": "block"}
    with playwright.chromium.launch_persistent_context(tmp_path / "profile", **options) as context:
        yield (opened := Profile(context, site))
        assert opened.complaints == []


def test_deleting_a_table_makes_room_for_the_next_run(app):
    app.fill_up(quota=2_500_000)
    app.delete_table()
    app.uses_less_than(500_000)
    assert list(app.stored_catalog()) == ["catalog.json"]

    app.click("Flow")
    app.node("write").click()
    app.field("Table").fill("other")
    app.run("other, version 0")
    assert app.page.evaluate("localStorage.length") == 0


def test_a_vacuum_is_committed_even_if_the_storage_stays_full(app):
    app.fill_up(quota=1_000)
    app.vacuum()
    expect(app.tables).to_contain_text("version 2")
    app.uses_less_than(2_500_000)

    app.page.reload()
    app.click("Catalog")
    app.tables.get_by_role("button", name="100,000 rows, version 2").click()
    app.shows(100_000)
    app.click("Files")
    backup = unzipped(app.download("Back up")[1])
    app.click("Done")
    assert sum(name.endswith(".parquet") for name in backup) == 1
    assert any(name.endswith("00000000000000000002.json") for name in backup)

    app.limit(50_000_000)
    app.click("Flow")
    app.run("version 3")
    assert sum("_delta_log/0" in key and key.endswith(".json") for key in app.stored_catalog()) == 4
    assert app.page.evaluate("localStorage.length") == 0
