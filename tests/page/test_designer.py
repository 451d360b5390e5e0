from playwright.sync_api import expect

from lite.nodes import NODES
from tests.support.designer import Designer


def test_every_node_has_a_drawer_and_can_be_undone(designer):
    titles = [
        node.declared.title for node in NODES.values() if node.declared.in_palette and not node.declared.capability
    ]
    for title in titles:
        designer.add(title)
        expect(designer.drawer.get_by_role("heading", level=2)).to_have_text(title)
        designer.drawer.get_by_text("More settings").click()
        assert designer.barriers(within=".drawer") == [], title
    designer.click("Delete step")
    expect(designer.page.locator(".react-flow__node")).to_have_count(len(titles) - 1)
    designer.page.keyboard.press("Control+z")
    expect(designer.page.locator(".react-flow__node")).to_have_count(len(titles))


def test_a_name_or_value_that_looks_like_a_parameter_stays_text(designer, file):
    designer.drop(file("${a},n\n${b},1\nplain,2\n"))
    designer.shows(2)
    designer.preview.get_by_text("${b}").click()
    designer.choose("Steps for ${a}", 'Keep only "${b}"')
    designer.click("Apply")
    designer.shows_rows([["${b}", "1"]])
    designer.add("Select")
    designer.field("Keep", "n").uncheck()
    designer.shows_rows([["${b}"]])


def test_an_ambiguity_is_resolved_with_one_click_and_select_reshapes(designer, file):
    designer.drop(file("day,n,<b>x</b>\n03/04/2026,1,<img src=x>\n05/06/2026,,\n"))
    assert designer.shows(2) == [["03/04/2026", "1", "<img src=x>"], ["05/06/2026", "null", "null"]]
    expect(designer.preview.get_by_role("columnheader").last).to_contain_text("<b>x</b>")
    designer.click("Day first")
    expect(designer.preview).to_contain_text("2026-06-05")

    designer.add("Select")
    designer.field("Keep", "<b>x</b>").uncheck()
    designer.field("New type", "n").select_option("Float64")
    designer.field("Move up", "n").click()
    assert designer.shows(2) == [["1.0", "2026-04-03"], ["null", "2026-06-05"]]


def test_the_worker_is_under_the_pages_policy(designer, site):
    expect(designer.page.locator("html")).to_have_attribute("data-engine", "ready")
    # The same test server under its other name is another origin.
    attempt = "url => fetch(url, { mode: 'no-cors' }).then(() => 'fetched', () => 'blocked')"
    worker = designer.page.workers[0]
    assert worker.evaluate(attempt, f"{site}../../host/") == "fetched"
    assert worker.evaluate(attempt, site.replace("127.0.0.1", "localhost")) == "blocked"
    designer.complaints.clear()  # the browser logs the refusal


def test_two_deployments_on_one_origin_have_separate_storage(designer, context, site):
    designer.add("Manual input")
    designer.saved()
    other = Designer(context.new_page(), site.replace("/apps/lite/", "/other/"))
    expect(other.page.get_by_text("Drop a file or folder anywhere")).to_be_visible()


def test_delete_acts_on_the_canvas_only_and_a_wire_lands_anywhere_on_a_node(designer):
    designer.add("Sort")
    designer.add("Manual input")
    designer.click("Add row")
    designer.page.keyboard.press("Backspace")
    designer.page.wait_for_timeout(400)
    designer.node(2).locator(".source").drag_to(designer.node(1))
    expect(designer.page.locator(".react-flow__edge")).to_have_count(1)
    designer.node(2).click()
    designer.page.keyboard.press("Delete")
    expect(designer.page.locator(".react-flow__node")).to_have_count(1)
