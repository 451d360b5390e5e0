"""A credential that is typed into a step, or that a format 1 flow holds, works, and is in nothing that is saved."""

import base64
import json
import zlib

import pytest
from playwright.sync_api import expect

from tests.support.designer import Designer
from tests.support.oracles import flow
from tests.support.stored import fill_storage, stored, unzipped, wait_until_upgraded

TOKEN, KEY = "t0k3n-0123456789", "k3y-9876543210"


@pytest.fixture
def page(context, api_server):
    def respond(request):
        is_known = (request.headers["x-auth-token"], request.query.get("access_token")) == (TOKEN, KEY)
        return [{"n": 7}] if is_known else (401, "", {})

    api_server.answers(respond)
    context.route("**/config.json", lambda route: route.fulfill(json={"network": [api_server.origin]}))
    return context.new_page()


def leaks(text):
    return [each for each in (TOKEN[:5], KEY[:5]) if each in text]


def backup_of(designer):
    designer.click("Files")
    entries = unzipped(designer.download("Back up")[1])
    designer.click("Done")
    designer.click("Flow")
    return b"".join(entries.values()).decode()


def test_a_typed_credential_is_sent_and_never_saved(page, site, api_server):
    designer, url = Designer(page, site), f"{api_server.origin}/a?access_token={KEY}&x=1"
    designer.add("REST API")
    designer.field("URL").press_sequentially(url)
    designer.click("Add header")
    designer.drawer.get_by_label("Name", exact=True).fill("X-Auth-Token")
    designer.drawer.get_by_label("Value", exact=True).press_sequentially(TOKEN)
    expect(designer.field("URL")).to_have_value(url)
    expect(designer.drawer).to_contain_text("Its credential is kept as a secret")
    designer.drawer.get_by_label("Name", exact=True).fill("X-Auth-To")
    designer.saved()
    assert leaks(json.dumps(stored(page))) == []
    page.keyboard.press("ControlOrMeta+z")
    designer.run()
    assert designer.shows(1) == [["7"]]

    designer.choose("Flow menu", "Share by link…")
    packed = designer.dialog.get_by_role("textbox").input_value().partition("#flow=")[2]
    link = zlib.decompress(base64.urlsafe_b64decode(packed + "=="), -15).decode()
    designer.click("Close", designer.dialog)
    designer.choose("Flow menu", "Export as Python…")
    script = designer.dialog.get_by_role("textbox").input_value()
    designer.click("Close", designer.dialog)
    for text in (link, script, json.dumps(designer.flow_file()), backup_of(designer), json.dumps(stored(page))):
        assert ("${secret:X-Auth-Token-" in text, leaks(text)) == (True, [])

    page.reload()
    designer.node("1").click()
    designer.click("Fetch sample")
    designer.click("Enter the secret", designer.drawer)
    designer.dialog.get_by_label("Value").fill(TOKEN)
    designer.click("Add secret")
    designer.click("Close", designer.dialog)
    designer.field("URL").fill(url)
    designer.run()
    assert designer.shows(1) == [["7"]]


def test_a_format_1_flow_keeps_its_credential_until_it_is_opened(page, site, api_server):
    settings = {
        "url": f"{api_server.origin}/a?access_token={KEY}",
        "headers": [{"name": "X-Auth-Token", "value": TOKEN}],
    }
    old = flow(("it", "rest_api_reader", settings)) | {"version": 1}
    virtual = {"flow": old, "node": "it", "output": "main", "parameters": {}, "files": "/"}
    table = {"catalog": "General", "schema": "default", "name": "live", "virtual": virtual}
    index = {"format": "lite-catalog", "version": 1, "tables": [table]}
    stores = {
        "flows": {"a": old | {"name": "Open"}, "b": old | {"name": "Other"}},
        "files": {},
        "catalog": {"catalog.json": {"id": "c", "blob": {"text": json.dumps(index)}}},
        "meta": {"open": "a"},
    }
    fill_storage(page, site, {"version": 1, "stores": stores})
    designer = Designer(page, site)
    expect(page.get_by_text("This flow contained a credential")).to_be_visible()
    wait_until_upgraded(page)
    designer.node("it").click()
    expect(designer.field("URL")).to_have_value(settings["url"])
    designer.run()
    assert designer.shows(1) == [["7"]]
    designer.saved()
    flows = stored(page)["flows"]
    assert (leaks(json.dumps(flows["a"])), flows["b"]["nodes"][0]["settings"]) == ([], settings)
    assert leaks(backup_of(designer)) == []
