"""Safari erases a site's storage after seven days. WebKit's driver has only private windows, so Chromium stands in."""

import pytest
from playwright.sync_api import expect

from tests.support.stored import unzipped, without_engine

AS_SAFARI = """Object.defineProperty(navigator, "vendor", { value: "Apple Computer, Inc." });
navigator.storage.persist = navigator.storage.persisted = async () => %s;"""
WARNING = "if you do not visit this site for seven days"


@pytest.fixture
def with_work(context, site, file):
    def start(agrees):
        context.add_init_script(AS_SAFARI % agrees)
        app = without_engine(context.new_page(), site)
        app.drop(file("n\n1\n"))
        expect(app.nodes).to_have_count(1)
        app.saved()
        return app

    return start


def test_the_page_warns_and_offers_a_backup_if_safari_will_not_keep_the_work(with_work):
    app = with_work(agrees="false")
    expect(app.page.locator(".toasts")).to_contain_text(WARNING)
    assert unzipped(app.download("Back up")[1])["files/data.csv"] == b"n\n1\n"
    app.click("Done")
    app.click("Files")
    expect(app.page.get_by_role("region", name="Storage")).to_contain_text(WARNING)


def test_there_is_no_warning_once_safari_has_agreed(with_work):
    app = with_work(agrees="true")
    app.click("Files")
    expect(app.page.get_by_role("region", name="Storage")).to_contain_text("has agreed to keep it")
    expect(app.page.locator("body")).not_to_contain_text(WARNING)
