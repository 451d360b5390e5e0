import pytest

from tests.support.designer import Designer
from tests.support.embedded import open_host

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
    return open_host(context, site)
