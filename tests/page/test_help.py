"""The guide, the lessons, and a step as code."""

from playwright.sync_api import expect

from tests.page.test_grid_actions import apply, heading, pick
from tests.support.embedded import Framed
from tests.support.oracles import flow

OWN = flow(("n", "manual_input", {"columns": [{"name": "n"}], "rows": [["1"], ["2"]]}), name="My own")


def test_the_guide_is_searched_and_opens_a_steps_example_on_a_phone(designer):
    page, dialog = designer.page, designer.dialog
    page.set_viewport_size({"width": 360, "height": 740})
    designer.click("Help")
    search = dialog.get_by_label("Search the guide")
    search.fill("vlookup")
    expect(dialog.get_by_role("link").first).to_contain_text("Join")
    search.fill("start_of_week")
    dialog.get_by_role("link", name="Functions Formulas").click()
    expect(dialog.locator("[data-found]")).to_contain_text("start_of_week")
    expect(dialog.locator("[data-found]")).to_be_in_viewport()
    designer.click("Back")
    expect(search).to_have_value("start_of_week")

    page.evaluate("location.hash = '#help=nodes#unique'")
    example = dialog.get_by_role("group", name="Example of Unique")
    expect(example).to_be_in_viewport()
    page.emulate_media(color_scheme="dark")
    assert designer.barriers('[data-topic="nodes#unique"]') == []
    assert dialog.get_by_role("article").evaluate("article => article.scrollWidth <= article.clientWidth")
    promised = example.get_by_role("table", name="After").get_by_role("cell").all_inner_texts()
    designer.click("Open as a flow", example)
    assert [cell for row in designer.shows(3) for cell in row] == promised


def test_a_lesson_is_checked_survives_a_reload_and_leaves_the_users_flow_alone(designer):
    page, lesson = designer.page, designer.page.get_by_role("region", name="Lesson", exact=True)
    designer.load(OWN)
    own = designer.flow_file()

    def check(says):
        designer.click("Check my result")
        expect(lesson).to_contain_text(says)

    designer.click("Help")
    assert designer.barriers("dialog") == []
    designer.dialog.get_by_role("button", name="Filter and sort").click()
    designer.shows(2000)
    check("It has 2,000 rows, and should have 680.")
    pick(designer, designer.preview.get_by_role("cell", name="North").first, 'Keep only "North"')
    apply(designer)
    expect(lesson).not_to_contain_text("2,000 rows")
    check("Task 2 of 3")

    designer.saved()
    page.reload()
    check("is not right yet")
    designer.click("Hint")
    assert designer.barriers(".lesson") == []
    designer.click("Show the solution")
    check("Task 3 of 3")

    designer.click("Example and help")
    expect(designer.dialog.get_by_role("heading", name="Filter", exact=True)).to_be_in_viewport()
    designer.click("Close", designer.dialog)
    designer.click("Show as code")
    code = designer.dialog.get_by_role("region", name="Code")
    expect(code).to_contain_text('df.filter(pl.col("quantity") >= 5)')
    designer.click("SQL", designer.dialog)
    expect(code).to_contain_text('FROM input WHERE "quantity" >= 5')
    assert designer.barriers("dialog") == []
    designer.click("Close", designer.dialog)

    pick(designer, heading(designer, "quantity"), "Sort descending")
    apply(designer)
    check("You have finished this lesson.")
    designer.click("Back to My own")
    expect(lesson).to_have_count(0)
    assert designer.flow_file() == own


def test_a_hosts_flow_cannot_be_replaced_by_a_lesson_or_an_example(host):
    host.evaluate("async (flow) => { await embed(place, { flow }); }", OWN)
    frame = Framed(host)
    frame.node("n").click()
    frame.click("Example and help")
    expect(frame.dialog.get_by_role("group", name="Example of Manual input")).to_be_in_viewport()
    expect(frame.dialog.get_by_role("button", name="Open as a flow")).to_have_count(0)
    frame.click("Contents")
    expect(frame.dialog.get_by_role("link", name="A tour")).to_be_visible()
    expect(frame.dialog.get_by_role("region", name="Lessons")).to_have_count(0)
