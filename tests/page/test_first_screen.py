"""The first screen, and the named flows that it leads to."""

import gzip
import re

from playwright.sync_api import expect

from tests.support.designer import Designer
from tests.support.oracles import flow
from tools.setup import DIST, ROOT

NUMBERS = ("n", "manual_input", {"columns": [{"name": "n", "type": "Int64"}], "rows": [["1"], ["2"]]})


def test_the_page_is_small_and_usable_while_the_engine_loads(context, site):
    paused, scripts = [], []
    context.route("**/duckdb-*.wasm", lambda route: paused.append(route))
    page = context.new_page()
    page.on("request", lambda request: request.url.endswith(".js") and scripts.append(request.url))
    app = Designer(page, site)
    expect(page.locator(".activity")).to_contain_text(re.compile(r"Loading the engine, [1-9]\d* of \d+ MB"))
    assert 0 < float(page.get_by_role("progressbar").get_attribute("value")) < 1
    first = [DIST / url.removeprefix(site) for url in set(scripts) if "/assets/" in url]
    assert 100_000 < sum(len(gzip.compress(path.read_bytes())) for path in first if "main-" not in path.name) < 350_000
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        assert app.barriers() == []

    app.click("Type a table")
    app.field("Row 1, column 1").fill("typed early")
    paused[0].continue_()
    assert app.shows(1)[0][0] == "typed early"
    assert app.complaints == []


def test_each_example_opens_with_one_click_runs_and_is_then_recent(designer):
    examples = designer.page.get_by_role("region", name="Examples").get_by_role("button")
    expect(examples).to_have_count(len(list((ROOT / "examples").glob("*.lite.json"))))
    assert examples.count() == 5
    for number in range(5):
        name = examples.nth(number).locator("strong").inner_text()
        examples.nth(number).click()
        expect(designer.page.get_by_label("Flow name")).to_have_value(name)
        expect(designer.preview.locator("header output")).to_have_text(re.compile(r"^[1-9][\d,]* rows"))
        designer.run()
        expect(designer.page.locator('.card:not([data-status="ok"])')).to_have_count(0)
        designer.page.emulate_media(color_scheme=("light", "dark")[number % 2])
        assert designer.barriers() == []
        designer.choose("Flow menu", "New flow")
    designer.page.get_by_role("region", name="Recent flows").get_by_role("button").first.click()
    expect(designer.page.get_by_label("Flow name")).to_have_value(name)


def test_flows_are_named_duplicated_opened_and_deleted(designer):
    title = designer.page.get_by_label("Flow name")
    designer.load(flow(NUMBERS))
    designer.choose("Flow menu", "Rename…")
    designer.dialog.get_by_label("Name").fill("<b>Costs</b>")
    designer.page.keyboard.press("Enter")
    designer.choose("Flow menu", "Duplicate")
    expect(title).to_have_value("<b>Costs</b> copy")
    designer.add("Sort")
    designer.saved()
    designer.page.reload()
    expect(designer.nodes).to_have_count(2)

    designer.choose("Flow menu", "Open…")
    assert designer.barriers() == []
    designer.dialog.get_by_role("button", name="<b>Costs</b> 1 step").click()
    expect(designer.nodes).to_have_count(1)
    exported = designer.flow_file()
    assert (exported["name"], exported["nodes"][0]["settings"]) == ("<b>Costs</b>", NUMBERS[2])
    designer.choose("Flow menu", "Delete…")
    expect(designer.dialog).to_contain_text("1 step will be permanently lost")
    designer.click("Delete flow")
    designer.choose("Flow menu", "Open…")
    expect(designer.dialog.locator(".side-item")).to_have_text([re.compile("^<b>Costs</b> copy")])


def test_a_link_carries_the_flow_and_no_file(designer, browser, site, file):
    designer.load(flow(NUMBERS, ("read", "read", {"path": "data.csv"})))
    designer.drop(file("secret\n1\n"))
    designer.shows(1)
    designer.choose("Flow menu", "Share by link…")
    designer.click("Copy")
    expect(designer.dialog).to_contain_text("Copied")
    link = designer.clipboard
    assert link.startswith(f"{site}#")
    with browser.new_context(service_workers="block") as elsewhere:
        other = Designer(elsewhere.new_page(), link)
        expect(other.node("read")).to_contain_text("data.csv")
        expect(other.node("read").get_by_role("img", name="Error")).to_be_visible()
        other.node("n").click()
        assert other.shows(2) == [["1"], ["2"]]
        assert other.page.url == site
        other.page.goto(link[:-20])
        expect(other.page.get_by_text("This link is damaged")).to_be_visible()
        expect(other.nodes).to_have_count(2)
