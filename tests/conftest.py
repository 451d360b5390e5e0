import gc
import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import expect, sync_playwright

import lite
from lite.hosting.server import serving
from tests.support.designer import Designer
from tests.support.embedded import open_host
from tests.support.remote import BrowserEngine
from tests.support.reused_context import ONE_PROCESS, borrowed, holding_modules
from tools.browsers.chromium import launch_options
from tools.setup import DIST, ROOT

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("LITE_EXAMPLES", "25")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
expect.set_options(timeout=60_000)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only the tests on CPython, and a few of the page")


def is_quick(item):
    if item.get_closest_marker("quick"):
        return True
    in_browser = "site" in item.fixturenames or "playwright" in item.fixturenames or item.path.parent.name == "page"
    on_browser_engine = hasattr(item, "callspec") and "browser" in item.callspec.id.split("-")
    return not (in_browser or on_browser_engine or item.get_closest_marker("timeout"))


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        config.hook.pytest_deselected(items=[item for item in items if not is_quick(item)])
        items[:] = filter(is_quick, items)
    # The long tests start first, so that the run does not end with one core waiting for them.
    items.sort(key=lambda item: item.get_closest_marker("timeout") is None)


def pytest_collection_finish():
    gc.freeze()  # The collected tests stay to the end, so the garbage collector need not walk them again and again.


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """pytest lists all of its temporary folders whenever it makes one, so these are kept apart."""
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def home(homes, monkeypatch):
    """Each test has a catalog of its own."""
    folder = Path(tempfile.mkdtemp(dir=homes))
    monkeypatch.setenv("LITE_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the public test files are not in ../shared")
    return folder


@pytest.fixture(scope="session")
def site():
    """The built site, under a sub-path of a plain server, with the tests' host pages beside it."""
    assert (DIST / "index.html").exists(), "Build first: python3 build.py"
    with serving({"/apps/lite/": DIST, "/other/": DIST, "/host/": Path(__file__).parent / "page" / "host"}) as origin:
        yield f"{origin}/apps/lite/"


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    options = launch_options(is_brief=True)
    options["args"].append(ONE_PROCESS)
    with playwright.chromium.launch(**options) as launched:
        yield launched


@pytest.fixture(scope="session")
def reused_context(browser):
    with holding_modules(browser) as opened:
        yield opened


@pytest.fixture
def context(reused_context):
    with borrowed(reused_context) as opened:
        yield opened


@pytest.fixture
def designer(context, site):
    opened = Designer(context.new_page(), site)
    yield opened
    assert opened.complaints == []


@pytest.fixture
def host(context, site):
    return open_host(context, site)


@pytest.fixture
def stick(context, tmp_path_factory):
    """A folder with nothing but the single file, and a browser that asks for nothing else."""
    folder, asked = tmp_path_factory.mktemp("stick"), []
    shutil.copy(DIST / "lite-offline.html", folder)
    context.set_offline(True)
    context.on("request", lambda request: asked.append(request.url))
    yield folder
    shutil.rmtree(folder)
    assert [url for url in asked if not re.match(r"blob:|data:|file:.*\.html$", url)] == []


@pytest.fixture(scope="session")
def browser_engine(playwright, site):
    with playwright.chromium.launch(**launch_options()) as launched:
        page = launched.new_page(timezone_id="Pacific/Auckland", service_workers="block")
        page.goto(site)
        yield BrowserEngine(page)


@pytest.fixture(params=["cpython", "browser"])
def api(request):
    """The `lite` package. A test that takes it runs twice: on CPython, and in Chromium's worker."""
    return lite if request.param == "cpython" else request.getfixturevalue("browser_engine").fresh()


@pytest.fixture
def file(tmp_path):
    def write(content, name="data.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
