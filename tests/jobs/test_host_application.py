"""The manual's whole host, as pasted and under the manual's policies, for two tenants of one origin."""

import json
import re

import pytest
from playwright.sync_api import expect

from lite.hosting.server import serving
from tests.support.embedded import Framed, snippet
from tests.support.oracles import flow
from tools.docs.generate import GUIDE
from tools.example_hosts import HOSTS
from tools.setup import DIST

PAGE, SCRIPT = (snippet(language, "A whole host") for language in ("html", "js"))
HOST_POLICY, FRAME_POLICY = re.findall("```csp\n(.*)\n", (GUIDE / "embedding.md").read_text("utf-8"))
MISTYPED = '"Rows below the table" must be a whole number'
ADA = {"order": 1, "customer": "C007", "day": "2026-04-03", "quantity": 2, "total": 1250.75, "name": "Ada"}
BRAM = {"order": 2, "customer": "C008", "day": "2026-04-04", "quantity": 1, "total": 19.99, "name": "Bram"}
NOBODY = {"order": 3, "customer": "C999", "day": "2026-04-05", "quantity": 4, "total": 5}


@pytest.fixture
def origin(context, tmp_path):
    """Nothing may cause an error, which a breach of a policy is too, or ask another origin for anything."""
    (tmp_path / "index.html").write_text(PAGE)
    (tmp_path / "main.js").write_text(SCRIPT)
    requests, complaints = [], []
    context.on("request", lambda request: requests.append(request.url.removeprefix("blob:")))
    context.on("weberror", lambda failure: complaints.append(failure.error))
    context.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    strict = {"Content-Type": "text/html", "Content-Security-Policy": HOST_POLICY}
    context.route("**/?tenant=*", lambda route: route.fulfill(response=route.fetch(), headers=strict))
    with serving({"/": tmp_path, "/lite/": DIST}, headers={"Content-Security-Policy": FRAME_POLICY}) as served:
        yield served
    assert any(url.endswith(".wasm") for url in requests)  # so the worker's requests were recorded too
    assert ([url for url in requests if not url.startswith(f"{served}/")], complaints) == ([], [])


def opened(context, origin, tenant):
    page = context.new_page()
    page.goto(f"{origin}/?tenant={tenant}")
    assert not page.evaluate("crossOriginIsolated")
    return Framed(page)


def select(frame, id):
    """The drawer narrows the canvas, so a step may be out of view."""
    frame.click("Show all")
    frame.node(id).click()


def received(frame):
    frame.run()
    result = frame.host.locator("#result")
    expect(result).not_to_be_empty()
    return json.loads(result.inner_text())


def test_each_tenant_cleans_its_own_import(context, origin):
    acme = opened(context, origin, "acme")
    expect(acme.page.locator(".palette .side-item")).to_have_count(6)
    select(acme, "orders")
    acme.drawer.get_by_role("button", name="Day first").click()
    select(acme, "clean")
    acme.field("Letter case").select_option("upper")
    select(acme, "accepted")
    acme.add("Write to Catalog")
    acme.field("Table").fill("imported")
    result = received(acme)
    (unreadable,) = result.pop("unreadable")
    assert result == {"accepted": [ADA, BRAM], "unknown": [NOBODY]}
    assert (unreadable["line"], unreadable["raw"]) == (5, "4;C007;06/04/2026;two;8,40")
    expect(acme.catalog).to_contain_text("imported2 rows, version 0")

    other = opened(context, origin, "birch")
    assert [(row["name"], row["day"]) for row in received(other)["accepted"]] == [("Ada", "03/04/2026")]
    expect(other.catalog).to_contain_text("Tables that you write stay here.")

    # The host saves every edit, so even a flow that is left half done must open again.
    select(acme, "orders")
    acme.drawer.get_by_text("More settings").click()
    acme.field("Rows below the table").fill("one")
    expect(acme.drawer).to_contain_text(MISTYPED)
    acme.host.reload()
    select(acme, "orders")
    expect(acme.drawer).to_contain_text(MISTYPED)
    acme.drawer.get_by_text("More settings").click()
    acme.field("Rows below the table").clear()
    assert received(acme)["accepted"] == [ADA, BRAM]
    expect(acme.catalog).to_contain_text("imported2 rows, version 1")
    assert acme.stored()["flows"] == []


def test_the_hosts_flow_stays_whole(context, origin):
    user = opened(context, origin, "cedar")
    keys = user.host.keyboard
    expect(user.page.get_by_role("img", name="Locked")).to_have_count(5)

    # With nothing selected, a step goes into the flow before the output.
    user.add("Filter")
    user.field("Column").select_option("name")
    user.field("Value").fill("Nobody")
    assert received(user)["accepted"] == []
    kept = user.host.evaluate("localStorage['flow of cedar']")

    select(user, "accepted")
    expect(user.drawer.locator(":is(input, select):enabled")).to_have_count(0)
    expect(user.drawer.get_by_role("button", name="Delete step")).to_be_disabled()
    for key in ["Delete", "Control+x"]:
        user.node("accepted").focus()
        keys.press(key)
        user.says("is locked, so it cannot be removed.")
    select(user, "orders")
    user.click("Delete step")
    user.says("“join” is locked, so its rows must come from where they do now.")
    select(user, 1)
    user.drawer.get_by_text("More settings").click()
    user.drawer.get_by_label("input", exact=True).select_option("Not connected")
    user.says("its rows must come from where they do now.")
    user.drop_text("flow.json", json.dumps(flow(("only", "filter", {}))))
    user.says("is locked, so it cannot be removed.")
    assert user.host.evaluate("localStorage['flow of cedar']") == kept

    # A rename does not reach into the locked Join.
    select(user, "clean")
    user.add("Select")
    user.field("New name", "customer").fill("client")
    expect(user.page.get_by_role("region", name="Renamed columns")).to_contain_text("still uses the old name")
    expect(user.node("join").get_by_role("img", name="Error")).to_be_visible()

    # Reset goes back to the host's first flow, and not to the one that was saved.
    user.host.reload()
    expect(user.nodes).to_have_count(9)
    user.click("Reset the flow")
    assert user.barriers() == []
    user.click("Reset", user.dialog)
    expect(user.nodes).to_have_count(7)
    assert [row["name"] for row in received(user)["accepted"]] == ["Ada"]
    assert len(json.loads(user.host.evaluate("localStorage['flow of cedar']"))["nodes"]) == 7
    user.click("Undo")
    expect(user.nodes).to_have_count(9)


def test_the_plain_example_has_the_same_code_as_the_tested_host():
    assert (HOSTS / "plain/main.js").read_text("utf-8") == SCRIPT
    assert all(line in (HOSTS / "plain/index.html").read_text("utf-8") for line in PAGE.splitlines())
