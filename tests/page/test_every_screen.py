"""Every screen and dialog fits a phone, a tablet and a desktop, with long names and large text, and passes axe."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

from lite.nodes import NODES
from tests.formats.test_sheets import workbook
from tests.page.test_linked_folders import BROWSER_PROMPTS
from tests.support.designer import Designer
from tests.support.embedded import Framed
from tests.support.large_flow import large_flow
from tests.support.oracles import flow
from tests.support.review import USUAL_TEXT, Review
from tools.setup import ROOT, WEB

FLOW = "Quarterly reconciliation of the northern distribution centres, final version 2"
FILE = "orders_exported_from_the_warehouse_management_system_2026-03-31.csv"
TABLE = "orders_of_the_northern_distribution_centres_by_quarter"
COLUMN = "name_of_the_distribution_centre_as_it_was_registered"
CENTRES = ["Newcastle upon Tyne, Team Valley Trading Estate", "Leeds", "Leeds", "leeds ", "Carlisle", "Carlilse"]
ORDERS = f"id,{COLUMN},day,amount\n" + "".join(
    f'{n},"{CENTRES[n % 6]}",0{n % 9 + 1}/04/2026,{n * 37.5}\n' for n in range(60)
)
CHARTS = [
    {"kind": "figure", "title": FLOW},
    {"x": COLUMN, "title": f"Orders by {COLUMN}"},
    {"kind": "box", "x": COLUMN, "y": "amount"},
    {"kind": "table"},
]
STEPS = flow(
    ("read", "read", {"path": FILE}),
    ("sum", "group_by", {"keys": [COLUMN], "aggregations": [{"column": "amount", "function": "sum"}]}, "read"),
    ("file", "write", {"path": f"totals_of_{FILE}"}, "sum"),
    ("table", "write_catalog", {"table": TABLE, "write_mode": "append"}, "read"),
    ("chart", "explore", {"charts": [chart | {"pinned": True} for chart in CHARTS]}, "read"),
    name=FLOW,
    parameters=[
        {"name": "the_earliest_day_that_is_counted", "type": "enum", "choices": CENTRES[:2], "default": CENTRES[0]},
        {"name": "least", "type": "integer", "default": 3, "description": FLOW},
    ],
)


@pytest.fixture
def review(context, site):
    context.add_init_script(BROWSER_PROMPTS)
    started = Review(Designer(context.new_page(), site))
    yield started
    assert not started.faults, started.report()
    assert started.app.complaints == []


def as_file(document):
    return {"name": "flow.json", "mimeType": "application/json", "buffer": json.dumps(document).encode()}


def pick(app, button, files, within=None):
    with app.page.expect_file_chooser() as chooser:
        app.click(button, within)
    chooser.value.set_files(files)


def choose_step(app, id):
    """After all the resizing, its card may be out of view."""
    app.node(id).press("Enter")


def open_orders(app, file):
    app.drop(file(ORDERS, FILE))
    app.shows(60)
    app.pick_flow(as_file(STEPS))
    app.node("chart").wait_for(state="attached")
    choose_step(app, "read")
    app.shows(60)


def go_to(app, screen):
    app.click(screen, app.page.get_by_role("navigation", name="Screens"))


def test_the_flow_and_its_table(review, file):
    app, page = review.app, review.app.page
    review.screen("welcome")
    open_orders(app, file)
    app.run()
    review.screen("flow")
    for tab in ("Diagram", "Settings", "Table", "Steps"):
        review.resize(375)
        app.click(tab, page.get_by_role("group", name="Part of the flow"))
        review.settle()
        review.look(f"tab {tab}", 375, USUAL_TEXT, "dark" if tab in ("Diagram", "Table") else None)
    review.resize(1440)
    app.click("Dismiss", app.report)
    app.click("Fill the window with the table")
    review.screen("full table", widths=[768, 1440])
    app.click("Show the diagram")

    for width in (375, 768, 1440):
        review.resize(width)
        app.click(f"Steps for {COLUMN}")
        review.look("column menu", width, USUAL_TEXT, "dark", ".menu")
        page.get_by_role("menuitem", name="Clean", exact=True).click()
        review.look("submenu", width, USUAL_TEXT, "light", ".menu")
        page.keyboard.press("Escape")
    app.choose(f"Steps for {COLUMN}", "Sort ascending")
    review.screen("action bar", ".preview")
    app.click("Cancel")
    app.choose(f"Steps for {COLUMN}", "Filter…")
    review.screen("action panel", ".preview")
    app.click("Cancel")
    app.choose(f"Steps for {COLUMN}", "Column from examples…")
    page.get_by_label("Result for row 1", exact=True).fill("NEWCASTLE UPON TYNE")
    expect(page.locator(".action").get_by_label("Formula")).to_contain_text(COLUMN)
    review.screen("column from examples", ".preview")
    app.click("Cancel")
    app.choose(f"Steps for {COLUMN}", "Values…")
    review.screen("values", ".preview")
    app.click("Group similar…")
    review.dialog("Similar values of ", "Carlilse")
    app.click("Replace", page.get_by_role("form", name="Values"))
    review.screen("values to replace", ".preview")
    page.keyboard.press("Escape")
    app.choose("Steps for amount", "Display format", "Other…")
    review.dialog("Display format")
    app.click("Profile")
    review.screen("profiles", ".preview")
    choose_step(app, "chart")
    expect(page.get_by_role("figure").nth(1).get_by_role("img").first).to_be_visible()
    review.screen("charts", ".preview")
    go_to(app, "Dashboard")
    review.screen("dashboard")
    app.click("Show the numbers", page.get_by_role("figure").nth(1))
    review.dialog("Orders by")


def test_the_dialogs_of_a_flow(review, file):
    app, page = review.app, review.app.page
    open_orders(app, file)
    app.click("Mark the table in the file…")
    review.dialog("Mark the table in the file", "60 rows")
    app.click("Add a step")
    review.dialog("Add a step")
    app.click("Parameters")
    review.dialog("Parameters")
    app.choose("Flow menu", "Open…")
    review.dialog("Your flows")
    app.choose("Flow menu", "Rename…")
    review.dialog("Rename the flow")
    app.choose("Flow menu", "Run automatically…")
    review.dialog("Run automatically")
    app.choose("Flow menu", "Share by link…")
    review.dialog("Link")
    app.choose("Flow menu", "Export as Python…")
    review.dialog("Python script")
    app.choose("Flow menu", "Save as offline demo…")
    review.dialog("Save as offline demo", FILE)
    app.choose("Flow menu", "Keyboard shortcuts")
    review.dialog("Keyboard shortcuts")
    app.click("Find a step or a column")
    app.dialog.get_by_label("Find", exact=True).fill("name")
    review.dialog("Find a step or a column", COLUMN)
    choose_step(app, "sum")
    app.click("Show as code")
    review.dialog("Group by as code", "group_by")
    app.click("Tick columns…")
    review.dialog("Calculate")
    app.add("Manual input")
    app.click("Paste CSV/TSV")
    review.dialog("Paste CSV/TSV")

    app.load(flow(("web", "rest_api_reader", {"auth": "bearer"})))
    choose_step(app, "web")
    app.click("Secrets…")
    review.dialog("Secrets")
    foreign = {"flowfile_version": "0.6.3", "nodes": [{"id": 1, "type": "graph_solver"}]}
    app.pick_flow(as_file(foreign))
    review.dialog("What did not carry over")
    app.drop(file(workbook({FLOW[:31]: [[FLOW], [], [COLUMN, "n"], ["a", 1]], "Notes": [["n"], [1]]}), "book.xlsx"))
    app.click("Mark the table in the file…", app.drawer)
    expect(page.get_by_role("grid")).to_be_visible()
    review.screen("workbook as it lies", "dialog")


def test_lessons_and_a_large_flow(review):
    app, page = review.app, review.app.page
    app.click("Help")
    app.dialog.get_by_role("region", name="Lessons").wait_for()
    review.screen("contents of the guide", "dialog")
    page.evaluate("location.hash = '#help=window'")
    review.dialog("Help", "On a desktop", closes=False)
    app.click("Contents", app.dialog)
    app.dialog.get_by_role("region", name="Lessons").get_by_role("button").first.click()
    app.click("Hint")
    review.screen("lesson")
    app.pick_flow(as_file(large_flow()))
    expect(page.get_by_role("region", name="Lesson", exact=True)).to_have_count(0)
    review.screen("large flow")


def test_the_catalog_and_the_runs(review, file):
    app, page = review.app, review.app.page
    go_to(app, "Catalog")
    expect(page.get_by_role("main")).to_contain_text("The catalog is empty")
    review.screen("empty catalog")
    go_to(app, "Flow")
    open_orders(app, file)
    app.run("version 0")
    app.run("version 1")
    go_to(app, "Runs")
    review.screen("runs")
    go_to(app, "Catalog")
    page.get_by_role("textbox", name="Query").fill(f"select * from {TABLE}")
    app.click("Run query")
    app.shows(120)
    review.screen("SQL editor")
    app.click("Save as a virtual table")
    app.dialog.get_by_role("textbox").fill(f"all_{TABLE}")
    app.click("Save", app.dialog)
    app.click("Definition")
    review.screen("catalog Definition")
    page.get_by_role("button", name=re.compile(f"^{TABLE}")).click()
    for part in ("Rows", "Columns", "Maintenance", "History"):
        app.click(part)
        review.screen(f"catalog {part}")
    app.click("Compare")
    review.screen("catalog Compare")
    app.choose("Table menu", "Delete table…")
    review.dialog("Delete orders")


def test_files_folders_and_backups(review, file, tmp_path):
    app, page = review.app, review.app.page
    open_orders(app, file)
    go_to(app, "Files")
    backup = file(app.download("Back up")[1], "backup.zip")
    review.dialog("Back up", "2 flows")
    pick(app, "Add file", file(ORDERS + "60,Leeds,01/04/2026,1\n", f"newer/{FILE}"))
    review.dialog("Replace orders", closes=False)
    app.click("Replace", app.dialog)
    expect(page.get_by_role("alert")).to_contain_text("Replaced")
    review.screen("toast", ".toasts")
    app.click("Dismiss")
    pick(app, "Restore a backup", backup)
    review.dialog("Restore backup.zip", "Differs")
    app.click(f"Remove {FILE}")
    review.dialog("Remove orders", "used by")

    first, second = file("n\n1\n", "sales/jan.csv"), file("n\n2\n", f"sales/{FILE}")
    pick(app, "Add folder", first.parent)
    expect(page.get_by_role("main")).to_contain_text("sales/jan.csv")
    second.unlink()
    pick(app, "Add folder", first.parent)
    review.dialog("Remove 1 stored file?")
    page.evaluate("put('jan.csv', 'n\\n1\\n')")
    app.click("Link a folder")
    review.dialog("Use the linked folder for sales?", closes=False)
    app.click("Use it for sales")
    expect(page.get_by_role("button", name="Unlink sales")).to_be_visible()
    review.screen("files")
    go_to(app, "Flow")
    choose_step(app, "file")
    app.field("Save in").select_option("sales")
    app.click("Run")
    review.dialog("Save in sales?")
    page.evaluate("delete window.showDirectoryPicker")
    app.click("Link a folder")
    review.dialog("Link a folder")


def flow_of_every_step():
    """Each kind of step with its tested example's settings and inputs. The kinds that have no example stay empty."""
    nodes = []
    for kind in NODES:
        path = ROOT / "tests" / "nodes" / "examples" / f"{kind}.json"
        example = json.loads(path.read_text("utf-8")) if path.exists() else {"settings": {}, "inputs": []}
        inputs = {f"{kind} {at}": table for at, table in enumerate(example["inputs"]) if isinstance(table, dict)}
        nodes += [(id, "manual_input", table) for id, table in inputs.items()]
        nodes.append((kind, kind, example["settings"], *inputs))
    described = flow(*nodes)
    for node in described["nodes"]:
        node["name"] = f"{node['id']} of the northern centres"
    return described


def test_the_settings_of_every_step(review):
    app, page = review.app, review.app.page
    app.click("Type a table")
    app.click("Fill the window with the table")
    app.click("Hide the steps")
    app.pick_flow(as_file(flow_of_every_step()))
    steps = page.get_by_role("combobox", name="Step", exact=True)
    # The pane is at its narrowest here: 300 pixels, where a phone gives 360.
    review.resize(768)
    for at, kind in enumerate(NODES):
        steps.select_option(kind)
        for summary in app.drawer.get_by_text("More settings").all():
            summary.click()
        review.settle()
        review.look(f"step {kind}", 768, USUAL_TEXT, ("light", "dark")[at % 2], ".drawer")


def test_embeds(host):
    host.evaluate(
        """async ([flow, name, text]) => {
          document.body.style.margin = 0;
          document.body.replaceChildren(place);
          place.style.height = "100vh";
          window.lite = await embed(place, { flow, palette: ["filter", "sort"], accent: "#0a7d55" });
          await lite.addFile(name, text);
        }""",
        [STEPS, FILE, ORDERS],
    )
    review = Review(frame := Framed(host))
    choose_step(frame, "read")
    frame.shows(60)
    review.screen("embed")
    host.evaluate("lite.configure({ readonly: true })")
    expect(frame.page.get_by_text("Read-only")).to_be_visible()
    review.screen("read-only embed")
    host.evaluate("flow => lite.loadFlow({ ...flow, opens_on: 'dashboard' })", STEPS)
    expect(frame.page.get_by_role("figure")).to_have_count(len(CHARTS))
    review.screen("dashboard as an app")
    assert not review.faults, review.report()


# The dialogs whose title is not written where they are opened, each with a title that it has above.
TITLED_ELSEWHERE = {
    "app/AutomaticRuns.tsx": "Run automatically",
    "charts/Numbers.tsx": "Orders by",
    "drawers/ColumnLists.tsx": "Calculate",
    "drawers/DisplayFormat.tsx": "Display format",
    "drawers/SheetPanels.tsx": "Paste CSV/TSV",
    "flow/folderOutputs.tsx": "Save in",
    "help/entries.tsx": "Group by as code",
    "ui/Dialog.tsx": "Rename the flow",
    "ui/TextPanel.tsx": "Python script",
}


def test_the_walks_above_leave_out_no_dialog_and_no_screen():
    """Questions made by `ask` share one form, as do texts to copy, so each of those counts as one dialog."""
    walks, source = Path(__file__).read_text("utf-8"), WEB / "src"
    reviewed = set(re.findall(r'review\.dialog\("([^"]+)"', walks))
    opened = Counter(
        title or TITLED_ELSEWHERE.get(path.relative_to(source).as_posix(), f"a dialog of {path.name}")
        for path in source.rglob("*.ts*")
        for title in re.findall(r'showDialog\((?:\{\s*title: ["`]([^"`$]+))?', path.read_text("utf-8"))
    )
    assert len(opened) > 20
    missed = [start for start, count in opened.items() if sum(each.startswith(start) for each in reviewed) < count]
    assert not missed, missed
    screens = json.loads(re.search(r"SCREENS = (\[.*?\])", (source / "flow" / "screen.ts").read_text("utf-8"))[1])
    assert set(screens) == set(re.findall(r'go_to\(app, "(\w+)"\)', walks))
