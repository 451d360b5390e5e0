from pathlib import Path

import pytest

from tests.support.embedded import Framed, open_host
from tests.support.oracles import flow
from tests.support.web_api import web_api

_OPEN = """async () => { window.lite = await embed(place, { backends, trusted: true }) }"""
_RUN = """async ([flow, parameters]) => {
  const shown = (v) => JSON.parse(JSON.stringify(v, (_, x) => typeof x === "bigint" ? `${x}n` : x));
  await lite.loadFlow(flow);
  return lite.run({ parameters }).then(
    ({ outputs, notices }) => ({ rows: shown(outputs.result?.toRows() ?? null), notices: notices.map((n) => n.text).join(" ") }),
    ({ code, node, message }) => ({ code, node, message }),
  );
}"""


class Site:
    """A host page with a backend for each capability, around a Lite Flows that may fetch from `api`."""

    def __init__(self, page):
        self.page = page
        self.designer = Framed(page)

    def run(self, *steps, **parameters):
        return self.page.evaluate(_RUN, [flow(*steps), parameters])

    def read(self, kind, settings, **parameters):
        return self.run(("it", kind, settings), ("out", "external_output", {}, "it"), **parameters)

    def open(self, *steps):
        self.page.evaluate("flow => lite.loadFlow(flow)", flow(*steps))
        self.designer.node(steps[-1][0]).click()
        return self.designer

    def js(self, source, argument=None):
        return self.page.evaluate(source, argument)

    def asked(self, action):
        """The requests of that kind since the test began."""
        return self.js("action => requests.filter((each) => each.action === action)", action)


@pytest.fixture(scope="session")
def api_server():
    with web_api() as server:
        yield server


@pytest.fixture(scope="session")
def _granted(browser, site, api_server):
    with browser.new_context(viewport={"width": 1440, "height": 900}, service_workers="block") as context:
        with web_api() as closed:
            pass
        api_server.closed_origin = closed.origin
        config = {"network": [f"{api_server.origin}/", closed.origin, "not an origin; script-src *"]}
        context.route("**/config.json", lambda route: route.fulfill(json=config))
        page = open_host(context, site)
        page.add_script_tag(path=Path(__file__).with_name("backends.js"))
        page.evaluate(_OPEN)
        context.unroute_all()  # while any is in force, Playwright answers CORS preflights itself
        yield Site(page)


@pytest.fixture
def granted(_granted):
    _granted.js("reset()")
    return _granted
