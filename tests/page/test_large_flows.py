"""Reading and editing a flow of 40 steps, with the mouse and by touch."""

import json

from playwright.sync_api import expect

from tests.support.designer import Designer
from tests.support.large_flow import large_flow
from tests.support.oracles import flow

# Whether each of these cards is wholly on the canvas, with a name of at least this many pixels on screen.
READABLE = """([selector, pixels]) => {
  const canvas = document.querySelector(".canvas").getBoundingClientRect();
  const cards = [...document.querySelectorAll(selector)];
  return cards.length > 0 && cards.every((card) => {
    const [box, name] = [card.getBoundingClientRect(), card.querySelector("strong")];
    const size = (parseFloat(getComputedStyle(name).fontSize) * box.width) / card.offsetWidth;
    const isWithin = box.left >= canvas.left && box.right <= canvas.right && box.top >= canvas.top && box.bottom <= canvas.bottom;
    return isWithin && name.checkVisibility() && size >= pixels;
  });
}"""
WIRES_BEHIND_CARDS = """() => [...document.querySelectorAll(".react-flow__edge-path")].filter((path) => {
  const cards = [...document.querySelectorAll(".card")].map((card) => card.getBoundingClientRect());
  for (let at = 0; at < path.getTotalLength(); at += 10) {
    const { x, y } = path.getPointAtLength(at).matrixTransform(path.getScreenCTM());
    if (cards.some((box) => x > box.left + 1 && x < box.right - 1 && y > box.top && y < box.bottom)) return true;
  }
}).map((path) => path.closest("[data-id]").dataset.id)"""
WIRE_MIDDLE = """() => {
  const path = document.querySelector(".react-flow__edge-path");
  const { x, y } = path.getPointAtLength(path.getTotalLength() / 2).matrixTransform(path.getScreenCTM());
  return [x, y];
}"""


def shows_selected(app, id):
    app.page.wait_for_function(READABLE, arg=[f'.selected[data-id="{id}"]', 11])


def find(app, text):
    app.click("Find a step or a column")
    app.page.keyboard.type(text)


def groups_in(document):
    return [
        (group["name"], sum(node.get("group") == group["id"] for node in document["nodes"]))
        for group in document["groups"]
    ]


def test_forty_steps_are_read_named_grouped_and_searched(designer):
    page, keys = designer.page, designer.page.keyboard
    designer.load(large_flow())
    page.wait_for_function(READABLE, arg=[".react-flow__node-card", 10])
    assert page.evaluate(WIRES_BEHIND_CARDS) == []

    designer.node("sales1").click()
    shows_selected(designer, "sales1")
    expect(designer.field("left input").locator("option", has_text="trim")).to_have_text(
        ["Clean: trim", "Clean 2: trim", "Clean 3: trim"]
    )
    keys.press("F2")
    keys.type("With <b>regions</b>\n")
    expect(designer.node("sales1").locator("strong")).to_have_text("With <b>regions</b>")
    expect(designer.node("priced1").locator("strong")).to_have_text("Join")

    keys.press("Escape")
    designer.click("Show all")
    designer.click("Select several, to group or delete them")
    for at in range(2, 7):
        designer.node(f"customers{at}").click()
    designer.click("Group")
    keys.type("Customers\n")
    designer.click("Fold Customers")
    expect(designer.nodes).to_have_count(35)
    folded = page.locator(".react-flow__node-folded")
    expect(folded).to_contain_text("Customers5 steps")
    expect(page.get_by_label("Wire from group Customers to With <b>regions</b>")).to_be_attached()
    assert designer.barriers() == []

    folded.click()
    keys.press("Control+d")
    expect(folded).to_have_count(2)
    assert groups_in(designer.flow_file()) == [("Customers", 5), ("Customers", 5)]
    designer.click("Undo")
    designer.saved()
    page.reload()
    expect(folded).to_have_count(1)

    # A column is found in a folded group, which opens.
    find(designer, "AREA")
    expect(designer.dialog.get_by_role("region", name="Columns")).to_contain_text("areaFrom Formula 2")
    assert designer.barriers() == []
    keys.press("Enter")
    shows_selected(designer, "customers5")
    expect(page.get_by_role("region", name="Steps that made the column")).to_contain_text("“area” was made byFormula 2")
    designer.add("Sample")
    shows_selected(designer, "1")
    assert groups_in(designer.flow_file()) == [("Customers", 6)]

    find(designer, "totals.csv\n")
    shows_selected(designer, "totals4")
    designer.shows_rows([["NORTH", "17", "34"], ["SOUTH", "21", "42"]])


def test_a_flow_is_named_after_its_first_file_and_can_read_it_twice(designer, file):
    name = designer.page.get_by_label("Flow name")
    designer.drop(file("n\n1\n", "Sales 2026.01.csv"))
    expect(name).to_have_value("Sales 2026.01")
    designer.drop(file("m\n2\n", "later.csv"))
    designer.shows_rows([["2"]])
    expect(name).to_have_value("Sales 2026.01")

    listed = designer.page.get_by_role("region", name="Files").get_by_title("Sales 2026.01.csv", exact=True)
    for item, count, title in [("Go to “Read data”", 2, "Read data"), ("Read it again", 3, "Read data 3")]:
        listed.click()
        designer.page.get_by_role("menuitem", name=item).click()
        expect(designer.drawer.get_by_role("heading", level=2)).to_have_text(title)
        expect(designer.nodes).to_have_count(count)


def test_steps_are_wired_moved_and_deleted_by_touch_on_a_phone(browser, site):
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone, service_workers="block") as context:
        app = Designer(context.new_page(), site)
        page, screen = app.page, context.new_cdp_session(app.page)

        def middle(locator):
            locator.tap(trial=True)  # waits until the view has come to rest
            box = locator.bounding_box()
            return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

        def swipe(start, end):
            for kind, share in [("touchStart", 0), ("touchMove", 0.3), ("touchMove", 0.6), ("touchMove", 1)]:
                point = {axis: a + (b - a) * share for axis, a, b in zip("xy", start, end, strict=True)}
                screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
            screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

        def tap(name):
            page.get_by_role("button", name=name, exact=True).tap()

        steps = flow(
            ("n", "manual_input", {"columns": [{"name": "n"}], "rows": [["a"]]}), ("count", "record_count", {})
        )
        steps["nodes"][0]["position"], steps["nodes"][1]["position"] = {"x": 0, "y": 0}, {"x": 330, "y": 0}
        app.pick_flow({"name": "flow.json", "mimeType": "application/json", "buffer": json.dumps(steps).encode()})
        tap("Diagram")
        wires = page.locator(".react-flow__edge")
        swipe(middle(app.node("n").locator(".source").first), middle(app.node("count")))
        expect(wires).to_have_count(1)

        # A swipe moves the view, unless it starts on what is selected.
        for is_selected in (False, True):
            if is_selected:
                app.node("n").tap()
            x, y = middle(app.node("n"))
            swipe((x, y), (x, y + 40))
            assert (app.flow_file()["nodes"][0]["position"]["y"] > 0) == is_selected

        page.touchscreen.tap(*page.evaluate(WIRE_MIDDLE))
        tap("Disconnect")
        expect(wires).to_have_count(0)
        tap("Select several, to group or delete them")
        for id in ("n", "count"):
            app.node(id).tap()
        assert app.barriers() == []
        tap("Delete")
        expect(app.nodes).to_have_count(0)
        tap("Undo")
        app.node("n").tap()
        app.node("n").get_by_role("button", name="Add the next step").tap()
        expect(app.dialog).to_contain_text("Add a step")
        assert app.complaints == []
