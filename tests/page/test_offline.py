"""The site with its server gone, its updates, and its neighbours."""

import json
import shutil
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest
from playwright.sync_api import expect

from lite.hosting.server import serving
from tests.support.designer import VIEWPORT, Designer
from tests.support.everything import use_every_format_and_a_time_zone, use_every_lazy_part_of_the_page
from tests.support.oracles import flow
from tests.support.remote import BrowserEngine
from tools.browsers.chromium import launch_options
from tools.setup import DIST, TEST_WHEELS
from tools.site import offline, single_file
from tools.site.runtime import publish_wheels

HOST = Path(__file__).with_name("host")
NOTING_STATES = """window.states = [];
new MutationObserver((changes) => states.push(...changes.map(({ attributeName: name }) =>
  `${name}=${document.documentElement.getAttribute(name)}`
))).observe(document, { subtree: true, attributeFilter: ["data-engine", "data-offline"] })"""
INSTALL = """async (script) => {
  const workers = navigator.serviceWorker;
  const registration = await (script ? workers.register(script) : (await workers.getRegistration()).update());
  const next = registration.installing;
  while (next.state === "installing") await new Promise((resolve) => { next.onstatechange = resolve; });
  return next.state;
}"""
CACHED = """async () => Object.fromEntries(await Promise.all((await caches.keys()).map(async (name) =>
  [name, (await (await caches.open(name)).keys()).map(({ url }) => url.split("?")[0])])))"""
# What each visit does once its engine is ready.
COMPLETE = f"""async () => {{
  const {{ port1, port2 }} = new MessageChannel();
  navigator.serviceWorker.controller.postMessage("complete", [port2]);
  await new Promise((resolve) => {{ port1.onmessage = resolve; }});
  return JSON.stringify(await ({CACHED})());
}}"""
FETCH = "async (url) => (await fetch(url)).text()"


@pytest.fixture
def profile(playwright, tmp_path_factory):
    """On disk, since a private window installs no app and has little HTTP cache."""
    folder, options = tmp_path_factory.mktemp("profile"), launch_options(is_brief=True)
    options["args"].append("--disk-cache-size=1000000000")  # by default it depends on the free space
    with playwright.chromium.launch_persistent_context(folder, viewport=VIEWPORT, **options) as opened:
        yield opened
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def sent(monkeypatch):
    """The paths whose content a server has sent."""
    paths = []
    monkeypatch.setattr(
        BaseHTTPRequestHandler, "log_request", lambda self, code: code == 200 and paths.append(self.path)
    )
    return paths


@pytest.fixture
def copy(tmp_path_factory):
    folder = shutil.copytree(DIST, tmp_path_factory.mktemp("site") / "dist", ignore=lambda *_: [single_file.NAME])
    yield folder
    shutil.rmtree(folder)


@contextmanager
def serving_for_now(folders, page):
    """Afterwards nothing listens on the port, and the HTTP cache cannot stand in for it."""
    with serving(folders) as origin:
        yield origin
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")


def cached(app):
    expect(app.page.locator("html")).to_have_attribute("data-offline", "ready", timeout=90_000)
    return app


@pytest.mark.timeout(300)
def test_after_one_visit_everything_works_without_the_server(profile, copy, sent, tmp_path):
    publish_wheels(list(TEST_WHEELS.glob("nanoarrow-*.whl")), copy / "wheels")
    host, page = profile.new_page(), profile.new_page()
    page.add_init_script(NOTING_STATES)
    asked = []
    profile.on("request", lambda request: asked.append(request.url))
    with serving_for_now({"/apps/lite/": copy, "/host/": HOST}, page) as origin:
        app = cached(Designer(page, f"{origin}/apps/lite/"))
        states = page.evaluate("states")
        assert states.index("data-engine=ready") < states.index("data-offline=caching")
        large = [path for path in sent if "/runtime/" in path or "/assets/" in path]
        assert sorted(large) == sorted(set(large))
        assert not any(single_file.NAME in path for path in sent)
        assert profile.new_cdp_session(page).send("Page.getInstallabilityErrors") == {"installabilityErrors": []}

        page.evaluate("""async () => { for (const name of await caches.keys())
          await (await caches.open(name)).delete("THIRD-PARTY.txt", { ignoreSearch: true }); }""")
        assert "THIRD-PARTY.txt" in page.evaluate(COMPLETE)

        granted = json.dumps({"allowedOrigins": ["https://example.org"]})
        (copy / "config.json").write_text(granted)
        assert page.evaluate("fetch('config.json', { cache: 'reload' }).then((answer) => answer.text())") == granted
        with page.expect_navigation():
            profile.new_cdp_session(page).send("Page.reload", {"ignoreCache": True})
        assert cached(app).page.evaluate("navigator.serviceWorker.controller") is None
        app.add("Polars code")
        expect(app.field("Code")).to_be_visible()
        host.goto(f"{origin}/host/")
        host.evaluate("async url => Object.assign(window, await import(url)) && null", f"{origin}/apps/lite/embed.js")

    # No service worker answers for this engine, as in Firefox on a first visit.
    app.field("Code").fill("import nanoarrow as na, yaml\noutput_df = {'n': yaml.safe_load('[4, 5]')}")
    assert app.shows(2) == [["4"], ["5"]]
    app.saved()

    assert all("ERR_CONNECTION_REFUSED" in complaint for complaint in app.complaints)
    app.complaints.clear()
    page.goto(f"{origin}/apps/lite/?from=a-bookmark")
    assert cached(app).page.evaluate(FETCH, "config.json") == granted
    use_every_lazy_part_of_the_page(app)
    app.choose("Flow menu", "Save as offline demo…")
    with page.expect_download(timeout=90_000) as download:
        app.click("Save the demo")
    download.value.save_as(tmp_path / "demo.html")
    use_every_format_and_a_time_zone(BrowserEngine(page).fresh(), tmp_path)
    assert app.complaints == []
    assert asked and [url for url in asked if not url.startswith((origin, "blob:", "data:"))] == []

    steps = flow(("n", "sql", {"query": "select 42 as n"}), ("out", "external_output", {"name": "result"}, "n"))
    run = "async (flow) => (await (await embed(document.body, { flow })).run()).outputs.result.toRows()"
    assert host.evaluate(run, steps) == [{"n": 42}]

    demo = Designer(page, (tmp_path / "demo.html").as_uri())
    demo.nodes.click()
    demo.click("Trust this flow", demo.drawer)
    demo.field("Code").fill("import nanoarrow\noutput_df = {'n': [8, 9]}")
    assert demo.shows(2) == [["8"], ["9"]]


def release_with_another_catalog_screen(site):
    """Gives the old address and the new file of the one chunk that it renames."""
    (old,) = site.glob("assets/CatalogScreen-*.js")
    new = old.rename(old.with_name("CatalogScreen-next.js"))
    for script in site.glob("assets/*.js"):
        script.write_bytes(script.read_bytes().replace(old.name.encode(), new.name.encode()))
    (index := site / "index.html").write_text(index.read_text().replace("<title>Lite Flows", "<title>Next"))
    offline.seal(site)
    return f"/a/assets/{old.name}", new


@pytest.mark.timeout(300)
def test_an_update_is_atomic_asks_first_and_leaves_other_deployments_alone(profile, copy):
    root_page = profile.new_page()
    with serving_for_now({"/": DIST, "/a/": copy, "/b/": DIST, "/host/": HOST}, root_page) as origin:
        cached(Designer(root_page, f"{origin}/"))
        assert root_page.evaluate(INSTALL, "/b/offline-worker.js") == "installed"
        app = cached(Designer(profile.new_page(), f"{origin}/a/"))
        app.load(flow(("n", "sql", {"query": "select 1 as n"}), ("save", "write_catalog", {"table": "orders"}, "n")))
        app.run()
        reload = app.page.get_by_role("button", name="Reload")
        expect(reload).to_have_count(0)
        assert "A host page" in root_page.evaluate(FETCH, "/host/")
        of_neighbours = {name: urls for name, urls in root_page.evaluate(CACHED).items() if not name.endswith("/a/")}

        old, new = release_with_another_catalog_screen(copy)
        content = new.read_bytes()
        new.unlink()
        assert app.page.evaluate(INSTALL) == "redundant"
        new.write_bytes(content[:-9])
        assert app.page.evaluate(INSTALL) == "redundant"
        expect(reload).to_have_count(0)
        other = cached(Designer(profile.new_page(), f"{origin}/a/"))
        expect(other.page).to_have_title("Lite Flows")

        new.write_bytes(content)
        assert app.page.evaluate(INSTALL) == "installed"
        expect(app.page.get_by_role("alert")).to_contain_text("A new version of Lite Flows is ready.")
        assert app.barriers() == []
        expect(app.page).to_have_title("Lite Flows")

    reload.click()
    expect(app.page).to_have_title("Next")
    expect(cached(app).catalog).to_contain_text("orders")
    expect(other.page.get_by_role("alert")).to_contain_text("updated in another tab")
    other.click("Catalog")
    expect(other.page.get_by_role("main")).to_contain_text("SQL editor")
    assert other.complaints == []

    assert old in app.page.evaluate(COMPLETE)
    other.page.close()
    # The browser takes a moment to forget a closed tab.
    assert any(app.page.wait_for_timeout(200) or old not in app.page.evaluate(COMPLETE) for _ in range(50))

    assert of_neighbours.items() <= root_page.evaluate(CACHED).items()
    expect(root_page.get_by_role("alert")).to_have_count(0)
    app.page.close()
    for neighbour in ("/", "/b/"):
        root_page.goto(origin + neighbour)
        expect(root_page).to_have_title("Lite Flows")
        expect(root_page.get_by_role("region", name="Examples")).to_be_visible()
        expect(root_page.get_by_role("region", name="Recent flows")).to_have_count(0)
        root_page.get_by_role("button", name="Catalog", exact=True).click()
        expect(root_page.get_by_role("main")).to_contain_text("The catalog is empty")
