"""One browser context for test after test, so that Chromium compiles the engine's WebAssembly only once.

Chromium shares compiled code between the pages of one process, for as long as one of them holds the module. A page that
stays open does that. Each test still starts its own engines, on empty storage.
"""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch
from urllib.parse import urlsplit

from lite.hosting.server import serving
from tests.support.designer import VIEWPORT
from tools.setup import DIST

ONE_PROCESS = "--process-per-site"

_HOLD = """async (paths) => {
  window.modules = await Promise.all(paths.map((path) => WebAssembly.compileStreaming(fetch(path))));
}"""
# Their effect would reach the next test.
_NOT_UNDONE = [
    *("add_cookies", "clear_permissions", "close", "expose_binding", "expose_function", "grant_permissions", "once"),
    *("route_from_har", "route_web_socket", "set_default_navigation_timeout", "set_default_timeout"),
    *("set_extra_http_headers", "set_geolocation", "set_http_credentials", "set_storage_state"),
]


def _refuse(*_, **__):
    raise AssertionError("The `context` fixture cannot undo this call. Use `browser.new_context()`.")


@contextmanager
def holding_modules(browser):
    """A context without the service worker, which would copy the whole site for each test. Its first page is the holder."""
    permissions = ["clipboard-read", "clipboard-write"]
    with (
        serving({"/": DIST}) as origin,
        browser.new_context(viewport=VIEWPORT, permissions=permissions, service_workers="block") as context,
    ):
        holder = context.new_page()
        holder.goto(f"{origin}/LICENSE.txt")
        holder.evaluate(_HOLD, [path.relative_to(DIST).as_posix() for path in DIST.rglob("*.wasm")])
        yield context


@contextmanager
def borrowed(context):
    """Gives the context back as it was: no pages, storage, routes, scripts or listeners."""
    (holder,) = context.pages
    on, add_init_script = context.on, context.add_init_script
    origins = set()

    def visited(frame):
        address = urlsplit(frame.url)
        if address.scheme in ("http", "file"):
            origins.add(f"{address.scheme}://{address.netloc}")

    def listen(event, listener):
        on(event, listener)
        undo.callback(context.remove_listener, event, listener)

    with ExitStack() as undo:
        listen("page", lambda page: page.on("framenavigated", visited))
        replaced = {"on": listen, "add_init_script": lambda *a, **k: undo.enter_context(add_init_script(*a, **k))}
        undo.enter_context(patch.multiple(context, **replaced, **dict.fromkeys(_NOT_UNDONE, _refuse)))
        yield context
        context.unroute_all(behavior="ignoreErrors")
        for page in context.pages[1:]:
            page.close()
    context.set_offline(False)
    session = context.new_cdp_session(holder)
    for origin in origins:
        session.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
    session.send("Network.clearBrowserCache")
    session.detach()
