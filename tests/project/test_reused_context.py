"""The tests of the page share a browser context, and must not see each other."""

import pytest

from tests.support.reused_context import borrowed

_LEAVE_TRACES = """async () => {
  localStorage.trace = 1;
  await new Promise((resolve) => { indexedDB.open("trace").onsuccess = resolve; });
  if (location.protocol !== "file:") await (await navigator.storage.getDirectory()).getFileHandle("trace", { create: true });
}"""
_TRACES = """async () => [
  ...Object.keys(localStorage),
  ...(await indexedDB.databases()).map(({ name }) => name),
  ...(location.protocol === "file:" ? [] : await Array.fromAsync((await navigator.storage.getDirectory()).keys())),
  ...(window.isScripted ? ["script"] : []),
]"""


@pytest.mark.parametrize(("scheme", "count"), [("http", 4), ("file", 3)])
def test_nothing_reaches_the_next_test(reused_context, site, file, scheme, count):
    url = f"{site}LICENSE.txt" if scheme == "http" else file("<p>", "page.html").as_uri()
    with borrowed(reused_context) as context:
        context.add_init_script("window.isScripted = true")
        page = context.new_page()
        page.goto(url)
        page.evaluate(_LEAVE_TRACES)
        assert len(page.evaluate(_TRACES)) == count
        context.route("**", lambda route: route.abort())
        context.set_offline(True)
    with borrowed(reused_context) as context:
        page = context.new_page()
        page.goto(url)
        assert page.evaluate(_TRACES) == []
