import pytest

from tests.support.designer import Designer

VIEWPORT = {"width": 1440, "height": 900}


@pytest.fixture
def context(browser):
    """Without the service worker, which would copy the whole site for each test."""
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(viewport=VIEWPORT, permissions=permissions, service_workers="block") as opened:
        yield opened


@pytest.fixture
def designer(context, site):
    opened = Designer(context.new_page(), site)
    yield opened
    assert opened.complaints == []


@pytest.fixture
def host(context, site):
    """A page of the same origin, with `embed` and the element `place` at hand."""
    page = context.new_page()
    page.goto(site.replace("/apps/lite/", "/host/"))
    page.evaluate(
        "async url => Object.assign(window, await import(url), { place: document.getElementById('lite') }) && null",
        f"{site}embed.js",
    )
    return page
