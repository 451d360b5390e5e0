"""The page names the features that a browser is missing. None of these tests starts an engine."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from lite.hosting.server import serving
from tests.support.embedded import open_host
from tools.setup import DIST


@pytest.mark.parametrize(
    ("removal", "named"),
    [
        ("delete window.WebAssembly", "WebAssembly, WebAssembly exceptions"),
        ("WebAssembly.validate = () => false", "WebAssembly exceptions"),
        ("delete window.Worker; delete window.HTMLDialogElement", "Web Workers, the <dialog> element"),
        ("delete Map.groupBy; delete Array.prototype.toSorted", "Map.groupBy, Array.toSorted"),
    ],
)
def test_the_page_names_missing_browser_features(context, site, removal, named):
    context.add_init_script(removal)
    page = context.new_page()
    page.goto(site)
    expect(page.get_by_role("alert")).to_contain_text(f"which lacks {named}. Update")
    assert (page.workers, page.locator("#root").inner_text()) == ([], "")


def test_the_single_file_names_missing_browser_features(context):
    context.add_init_script("delete window.DecompressionStream")
    page = context.new_page()
    page.goto((DIST / "lite-offline.html").as_uri())
    expect(page.get_by_role("alert")).to_contain_text("which lacks DecompressionStream.")


def test_a_script_that_cannot_be_parsed_is_reported(context, site):
    context.route("**/assets/*.js", lambda route: route.fulfill(body="new |> syntax", content_type="text/javascript"))
    page = context.new_page()
    page.goto(site)
    expect(page.get_by_role("alert")).to_contain_text("which lacks the JavaScript syntax of 2023")


def test_a_host_gets_the_message_as_an_error(context, host):
    context.add_init_script("delete Map.groupBy")
    code, message = host.evaluate("embed(place).catch(({ code, message }) => [code, message])")
    assert code == "browser" and "which lacks Map.groupBy." in message


@pytest.mark.parametrize(
    ("scripts", "code", "named"),
    [("'self'", "browser", "'wasm-unsafe-eval'"), ("'self' 'wasm-unsafe-eval'", "engine", "blob:")],
)
def test_a_host_is_told_what_its_policy_must_allow(context, scripts, code, named):
    folders = {"/apps/lite/": DIST, "/host/": Path(__file__).with_name("host")}
    with serving(folders, headers={"Content-Security-Policy": f"script-src {scripts}"}) as origin:
        host = open_host(context, f"{origin}/apps/lite/")
        found, message = host.evaluate("embed(place).catch(({ code, message }) => [code, message])")
    assert found == code and named in message
