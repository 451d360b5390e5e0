"""Drawing a flow with the mouse, and with the keyboard alone."""

import itertools

from playwright.sync_api import expect

from tests.support.oracles import flow
from tests.support.screens import tab_to

NUMBERS = ("n", "manual_input", {"columns": [{"name": "n", "type": "Int64"}], "rows": [["1"], ["3"], ["2"]]})
LARGE = ("large", "filter", {"conditions": [{"column": "n", "operator": "greater_than", "value": "1"}]}, "n")


def wiring(app):
    return {node["id"]: (node["type"], node.get("inputs", [])) for node in app.flow_file()["nodes"]}


def test_steps_are_found_added_after_an_output_and_dropped_on_a_wire(designer):
    designer.load(flow(NUMBERS, LARGE))
    expect(designer.node("large")).to_contain_text("2 rows · ")
    palette = designer.page.get_by_role("navigation", name="Palette")
    palette.get_by_label("Search steps").fill("vlookup")
    expect(palette.get_by_role("button")).to_contain_text(["Join"])

    designer.node("large").hover()
    expect(designer.node("large").get_by_text("others")).to_be_visible()
    designer.click("Add a step after others")
    assert designer.barriers() == []
    designer.dialog.get_by_label("Search steps").fill("record count")
    designer.page.keyboard.press("Enter")
    assert designer.shows(1) == [["1"]]

    palette.get_by_label("Search steps").fill("duplicates")
    designer.click("Show all")
    wire = designer.page.locator('.react-flow__edge[data-id="0 large"]')
    expect(wire).to_be_attached()
    designer.page.wait_for_timeout(400)  # the canvas is still gliding
    palette.get_by_role("button", name="Unique").first.drag_to(wire, force=True)
    assert wiring(designer) == {
        "n": ("manual_input", []),
        "large": ("filter", ["2"]),
        "1": ("record_count", [{"node": "large", "output": "others"}]),
        "2": ("unique", ["n"]),
    }
    designer.click("Undo")
    assert wiring(designer)["large"] == ("filter", ["n"])
    designer.click("Redo")
    assert wiring(designer)["large"] == ("filter", ["2"])


def test_several_steps_are_copied_tidied_noted_and_saved(designer):
    designer.load(flow(NUMBERS, LARGE))
    keys = designer.page.keyboard
    designer.node("n").click()
    designer.node("large").click(modifiers=["Shift"])
    keys.press("Control+c")
    keys.press("Control+v")
    expect(designer.nodes).to_have_count(4)
    keys.press("Control+d")
    expect(designer.nodes).to_have_count(6)
    assert [wiring(designer)[id] for id in "24"] == [("filter", ["1"]), ("filter", ["3"])]

    designer.click("Add a note")
    keys.type("<i>Ask</i> about 3")
    before = designer.flow_file()
    designer.click("Tidy the layout")
    designer.node(4).click()
    assert designer.shows(2) == [["3"], ["2"]]
    after = designer.flow_file()
    places = {node["id"]: node["position"] for node in after["nodes"]}
    assert after != before
    assert places["3"]["x"] < places["4"]["x"]
    assert all(
        abs(a["x"] - b["x"]) > 200 or abs(a["y"] - b["y"]) > 70 for a, b in itertools.combinations(places.values(), 2)
    )

    designer.saved()
    designer.page.reload()
    expect(designer.page.get_by_role("textbox", name="Note")).to_have_value("<i>Ask</i> about 3")
    designer.node("n").click()
    keys.press("Control+a")
    keys.press("Delete")
    expect(designer.nodes).to_have_count(0)
    keys.press("Control+z")
    assert designer.flow_file() == after


def test_a_flow_is_built_and_run_without_the_mouse(designer):
    keys = designer.page.keyboard

    def add(words):
        keys.press("Control+k")
        keys.type(words)
        keys.press("Enter")

    expect(designer.page.get_by_text("Drop a file or folder")).to_be_visible()
    add("manual")
    tab_to(designer.field("Row 1, column 1"))
    keys.type("b\na")
    add("sort")
    expect(designer.page.get_by_role("region", name="Input")).to_contain_text("2 rows")
    tab_to(designer.field("Column"))
    keys.press("ArrowDown")
    designer.shows_rows([["a", "null"], ["b", "null"]])
    keys.press("Escape")
    expect(designer.drawer).to_be_hidden()
    tab_to(designer.node(2))
    keys.press("Enter")
    add("write data")
    tab_to(designer.field("File name"))
    keys.press("Control+a")
    keys.type("sorted.csv")
    with designer.page.expect_download() as download:
        keys.press("Control+Enter")
    assert download.value.path().read_text().splitlines()[1:] == ["a,", "b,"]
    keys.press("Tab")
    tab_to(designer.page.get_by_role("button", name="Flow menu"))
    keys.press("Control+/")
    expect(designer.dialog).to_contain_text("Tidy the layout")


def test_parameters_and_cached_results_are_set_in_the_page(designer):
    noise = ("noise", "sql", {"query": "select n, uuid()::varchar as noise from input_1"}, "n")
    designer.load(flow(NUMBERS, noise, (*LARGE[:3], "noise")))
    designer.click("Parameters")
    designer.click("Add parameter")
    designer.dialog.get_by_label("Name").fill("least")
    designer.dialog.get_by_label("Type").select_option("integer")
    designer.dialog.get_by_label("Value").fill("2")
    assert designer.barriers() == []
    designer.page.keyboard.press("Escape")

    designer.node("noise").click()
    designer.drawer.get_by_text("More settings").click()
    designer.field("Cache results").check()
    expect(designer.node("noise").get_by_label("Cached")).to_be_visible()
    cached = designer.shows(3)
    designer.node("large").click()
    designer.field("Value").fill("${least}")
    assert designer.shows(1) == [cached[1]]
    designer.click("Parameters")
    designer.dialog.get_by_label("Value").fill("0")
    assert designer.shows(3) == cached


def test_an_error_names_its_step_and_says_what_to_do(designer):
    broken = ("large", "filter", {"conditions": [{"column": "N ", "value": "1"}]}, "n")
    designer.load(flow(NUMBERS, broken, ("out", "write", {"path": "out.csv"}, "large")))
    designer.node("out").click()
    expect(designer.preview.get_by_role("alert")).to_contain_text('Did you mean "n"?')
    designer.run("Failed. Nothing was written.")
    assert designer.barriers() == []
    designer.click("Go to Filter", designer.preview)
    expect(designer.drawer.get_by_role("alert")).to_contain_text('"N "')
    expect(designer.node("large").get_by_role("img", name="Error")).to_be_visible()
    expect(designer.page.locator("body")).not_to_contain_text("Traceback")


def test_a_chain_of_200_nodes_runs(designer):
    steps = [("0", *NUMBERS[1:])]
    for at in range(1, 200):
        settings = {"formulas": [{"name": "n", "formula": "[n] + 1"}]} if at % 2 else {"by": [{"column": "n"}]}
        steps.append((str(at), "formula" if at % 2 else "sort", settings, str(at - 1)))
    designer.load(flow(*steps, ("out", "write", {"path": "out.csv"}, "199")))
    assert designer.download("Run")[1] == b"n\n101\n102\n103\n"


def test_an_error_stays_marked_and_deleting_its_step_reconnects_the_chain(designer):
    check = ("check", "check", {"rules": [{"kind": "range", "column": "n", "most": "2"}]}, "n")
    designer.load(flow(NUMBERS, check, (*LARGE[:3], "check")))
    designer.node("check").click()
    failed = designer.node("check").get_by_role("img", name="Error")
    expect(failed).to_be_visible()
    designer.node("n").click()
    designer.add("Record count")
    designer.click("Make it a branch")
    designer.shows_rows([["3"]])
    expect(failed).to_be_visible()
    designer.node("check").click()
    designer.page.keyboard.press("Delete")
    designer.node("large").click()
    assert designer.shows(2) == [["3"], ["2"]]
