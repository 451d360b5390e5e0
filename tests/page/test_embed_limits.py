"""What a host lets its user do, and which events the host receives."""

import json

from playwright.sync_api import expect

from tests.support.embedded import Framed
from tests.support.oracles import flow

READ_ONLY = "This page is read-only."
OPEN = """async (options) => {
  window.lite = await embed(place, options);
  window.changes = [];
  window.stopHearing = lite.on("change", (flow) => changes.push(flow));
}"""


def kinds(document):
    return [node["type"] for node in document["nodes"]]


def test_read_only_is_enforced(host):
    steps = flow(
        ("in", "external_data", {"name": "t"}),
        ("file", "read", {"path": "days.csv"}),
        ("sql", "sql", {"query": "select * from input_1"}, "in"),
        ("w", "write_catalog", {"table": "kept", "write_mode": "append"}, "sql"),
    )
    host.evaluate(OPEN, {"flow": steps})
    frame, keys = Framed(host), host.keyboard
    page = frame.page
    frame.node("in").click()
    expect(frame.drawer).to_contain_text('The dataset "t" has not been sent.')
    host.evaluate(
        """Promise.all([lite.setInput("t", [{ n: 1 }]), lite.addFile("days.csv", "day\\n03/04/2026"), lite.run()])"""
    )
    frame.shows_rows([["1"]])
    # There is something to undo and to redo, and a question is open, when the host locks the page.
    page.get_by_label("Flow name").fill("Mine")
    frame.click("Add a note")
    frame.click("Undo")
    frame.node("file").click()
    choice = frame.drawer.locator(".message .choices button").first
    expect(choice).to_be_visible()
    frame.click("Catalog")
    page.get_by_role("navigation", name="Tables").get_by_role("button", name="kept").click()
    frame.choose("Table menu", "Delete table…")
    before = host.evaluate("lite.configure({ readonly: true }).then(() => lite.getFlow())")
    heard = host.evaluate("changes.length")

    frame.click("Delete table", frame.dialog)
    expect(frame.dialog).to_contain_text(READ_ONLY)
    frame.click("Cancel")
    frame.click("Table menu")
    expect(page.get_by_role("menuitem")).to_have_text(["Export with its history (Delta zip)"])
    keys.press("Escape")
    frame.click("Maintenance")
    for name in ["Optimize", "Import a table", "Read in the flow", "Undo", "Redo", "Run"]:
        expect(page.get_by_role("button", name=name, exact=True)).to_be_disabled()
    expect(page.get_by_role("navigation", name="Screens").get_by_role("button", name="Files")).to_have_count(0)
    frame.click("Flow")
    frame.click("Flow menu")
    expect(page.get_by_role("menuitem")).to_have_text(
        ["Export the flow file", "Export as Polars…", "Export as Python…", "Keyboard shortcuts", "Licences"]
    )
    keys.press("Escape")
    frame.node("file").click()
    expect(frame.drawer.locator(".message").first).to_be_visible()
    expect(choice).to_have_count(0)

    frame.node("sql").click()
    expect(frame.drawer.locator(".cm-content")).to_have_attribute("contenteditable", "false")
    expect(frame.drawer.locator(":is(input, select):enabled")).to_have_count(0)
    expect(page.locator('.palette, .add-next, [aria-label="Steps for n"]')).to_have_count(0)
    for key in [
        "Delete",
        "Control+Z",
        "Control+Y",
        "Control+D",
        "Control+K",
        "Control+Shift+L",
        "Control+Enter",
        "Control+X",
    ]:
        frame.node("sql").click()
        keys.press(key)
        frame.says(READ_ONLY)
    frame.node("sql").drag_to(frame.node("file"))
    frame.paste(json.dumps(steps))
    frame.says(READ_ONLY)
    for name, text in [("more.csv", "a\n1"), ("flow.json", json.dumps(steps))]:
        frame.drop_text(name, text)
        frame.says(READ_ONLY)
    assert host.evaluate("lite.getFlow()") == before
    assert frame.stored() == {"flows": [], "files": []}

    # A group can be unfolded to look into it, which the host does not hear of.
    grouped = flow(("in", "external_data", {"name": "t"}), ("r", "read_catalog", {"table": "kept"}))
    grouped["groups"], grouped["nodes"][1]["group"] = [{"id": "g", "name": "Saved", "folded": True}], "g"
    host.evaluate("flow => lite.loadFlow(flow)", grouped)
    frame.click("Unfold Saved")
    frame.node("r").click()
    assert frame.shows(1) == [["1"]]
    frame.node("in").click()
    host.evaluate("""lite.setInput("t", "n\\n5\\n6")""")
    frame.shows_rows([["5"], ["6"]])
    assert host.evaluate("changes.length") == heard


def test_a_lock_holds_against_undo_the_grid_and_a_renamed_table(host):
    steps = flow(
        ("in", "manual_input", {"columns": [{"name": name} for name in "abc"], "rows": [["1", "2", "3"]]}),
        ("less", "select", {"columns": [{"name": "c", "keep": False}]}, "in"),
        ("w", "write_catalog", {"table": "kept"}, "less"),
    )
    host.evaluate(OPEN, {"flow": steps})
    frame = Framed(host)
    frame.node("less").click()
    frame.click("Name this step")
    frame.dialog.get_by_label("Name").fill("Fewer")
    frame.click("Save", frame.dialog)
    host.evaluate("lite.configure({ locked: ['less', 'w'] }).then(() => lite.run()).then(() => null)")
    expect(frame.page.get_by_role("button", name="Undo")).to_be_disabled()
    assert host.evaluate("failed(lite.configure({ original: { nodes: [] } }))") == "flow"

    # The Select would take on this work too, if it were not locked.
    frame.choose("Steps for b", "Remove column")
    expect(frame.preview).to_contain_text("Adds a step: Select.")
    frame.click("Apply")
    expect(frame.nodes).to_have_count(4)
    less = host.evaluate("lite.getFlow()")["nodes"][1]
    assert (less["name"], less["settings"]) == ("Fewer", steps["nodes"][1]["settings"])

    frame.click("Catalog")
    frame.page.get_by_role("navigation", name="Tables").get_by_role("button", name="kept").click()
    frame.choose("Table menu", "Rename…")
    frame.dialog.get_by_label("Name").fill("moved")
    frame.click("Rename", frame.dialog)
    expect(frame.dialog).to_contain_text("“Write to Catalog” is locked and uses this table")


def test_a_palette_and_a_flow_that_the_host_keeps(host):
    host.evaluate(OPEN, {"palette": ["filter", "manual_input"]})
    frame, keys = Framed(host), host.keyboard
    page = frame.page
    frame.add("Manual input")
    page.get_by_label("Flow name").fill("The user's own")
    frame.saved()
    stored = frame.stored()
    assert [each["name"] for each in stored["flows"]] == ["The user's own"]
    code = json.dumps(flow(("c", "code", {})))
    frame.drop_text("flow.json", code)
    frame.says("Polars code cannot be added here.")

    steps = flow(("in", "external_data", {"name": "t"}), ("out", "external_output", {}, "in"))
    host.evaluate(
        "flow => Promise.all([lite.loadFlow(flow), lite.setInput('t', [{ n: 1 }])]).then(() => changes.splice(0))",
        steps,
    )
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    expect(page.locator(".save-state")).to_have_count(0)
    expect(page.locator(".side .side-item")).to_have_text(["Manual input", "Filter"])
    frame.node("in").click()
    frame.click("Steps for n")
    expect(page.get_by_role("menuitem")).to_have_text(["Values…", "Filter…", "Remove rows", "Display format"])
    keys.press("Escape")
    frame.node("in").click()
    keys.press("Control+D")
    frame.says("External Data cannot be added here.")
    frame.paste(code)
    frame.says("Polars code cannot be added here.")
    frame.drop_text("flow.json", code)
    frame.says("Polars code cannot be added here.")
    frame.drop_text("more.csv", "a\n1")
    frame.says("Read data cannot be added here.")
    frame.drop_text("lite-backup-1.zip", "PK")
    frame.says("A backup cannot be restored here.")
    assert host.evaluate("changes") == []

    keys.press("Control+K")
    expect(frame.dialog.locator(".side-item .two-lines > span")).to_have_text(["Manual input", "Filter"])
    frame.dialog.get_by_role("button", name="Filter").click()
    frame.click("Undo")
    frame.drop_text("flow.json", json.dumps(flow(("m", "manual_input", {}))))
    expect(frame.node("m")).to_be_visible()
    frame.click("Undo")
    host.wait_for_function("changes.length === 4")
    given = kinds(steps)
    assert list(map(kinds, host.evaluate("changes"))) == [[*given, "filter"], given, ["manual_input"], given]
    host.evaluate("stopHearing()")
    frame.click("Redo")
    assert host.evaluate("lite.getFlow().then(() => changes.length)") == 4
    assert frame.stored() == stored
    for wrong in [
        {"palette": ["fliter"]},
        {"theme": "pink"},
        {"accent": "no colour"},
        {"readonly": "no"},
        {"locked": "out"},
    ]:
        assert host.evaluate("settings => failed(lite.configure(settings))", wrong) == "request"

    # Not for a moment does the stored flow show in a frame that is given one.
    host.evaluate("flow => { lite.destroy(); window.opening = embed(place, { flow }); }", steps)
    assert page.get_by_label("Flow name").input_value() == ""
    assert kinds(host.evaluate("opening.then((lite) => lite.getFlow())")) == given
    assert frame.stored() == stored
