"""Working on a phone, arranging a desktop's panes, and the run's report."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.support.designer import Designer
from tests.support.oracles import flow

VISITS = "town,visits,day\nOslo,3,01/02/2026\nRome,12,03/04/2026\nLima,7,05/06/2026\n"


def tap(within, name):
    within.get_by_role("button", name=name, exact=True).tap()


def tap_items(page, *names):
    for name in names:
        page.get_by_role("menuitem", name=name, exact=True).tap()


def test_a_flow_is_made_read_changed_and_run_by_touch_alone(browser, site, file):
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone, service_workers="block") as context:
        app = Designer(page := context.new_page(), site)
        tabs = page.get_by_role("group", name="Part of the flow")
        steps = page.get_by_role("navigation", name="Steps of the flow")
        with page.expect_file_chooser() as chooser:
            tap(page, "Choose a file")
        chooser.value.set_files(file(VISITS, "visits.csv"))
        app.shows(3)
        tap(app.drawer, "Close")
        expect(steps.get_by_role("listitem")).to_have_text([re.compile("Read data.*visits.csv")])
        expect(app.preview.get_by_role("cell", name="Oslo")).to_be_in_viewport(ratio=1)

        # A right-click on cells, and Shift to select more of them.
        tap(tabs, "Table")
        app.preview.get_by_role("cell", name="Rome").tap()
        tap(page, "Select more")
        app.preview.get_by_role("cell", name="Lima").tap()
        expect(app.preview.locator("[data-marked]")).to_have_text(["Rome", "Lima"])
        tap(page, "Actions")
        tap_items(page, "Keep only these values")
        tap(page, "Apply")
        assert [row[0] for row in app.shows(2)] == ["Rome", "Lima"]

        # Ctrl to select a second column, and a submenu.
        page.locator(".column-name", has_text="visits").tap()
        tap(page, "Select more")
        page.locator(".column-name", has_text="town").tap()
        expect(page.locator(".column-name[aria-pressed=true]")).to_have_count(2)
        tap(page, "Actions")
        tap_items(page, "Remove rows", "Back from Remove rows", "Remove rows", "Duplicates in these columns")
        tap(page, "Apply")
        expect(page.get_by_role("combobox", name="Step").locator("option:checked")).to_have_text("Unique")

        tap(tabs, "Steps")
        tap(steps, "Add a step")
        app.dialog.get_by_role("button", name=re.compile("^Write data")).tap()
        app.field("File name").fill("kept.csv")
        with page.expect_download() as download:
            tap(page, "Run")
        assert Path(download.value.path()).read_text().splitlines()[1:] == VISITS.splitlines()[2:]
        expect(app.report.get_by_role("button", name="Day first")).to_be_in_viewport(ratio=1)
        tap(tabs, "Diagram")
        expect(app.report).to_have_text(re.compile(r"^Finished.*1 warning$"))
        expect(app.nodes).to_have_count(4)
        expect(app.preview.get_by_role("cell", name="Rome")).to_be_in_viewport(ratio=1)

        # Holding a finger on something does what hovering does.
        box = page.get_by_role("button", name="Parameters").bounding_box()
        held = {"type": "touchStart", "touchPoints": [{"x": box["x"] + 9, "y": box["y"] + 9}]}
        context.new_cdp_session(page).send("Input.dispatchTouchEvent", held)
        expect(page.get_by_role("alert")).to_have_text("Parameters")
        assert app.complaints == []


def test_panes_are_resized_and_folded_and_stay_so(designer):
    page, keys = designer.page, designer.page.keyboard
    designer.load(
        flow(
            ("sort", "sort", {"by": [{"column": "n", "order": "desc"}]}, "rows"),
            ("rows", "sql", {"query": "select range as n from range(100)"}),
        )
    )
    designer.node("sort").click()
    designer.shows(100)
    splitter = page.get_by_role("separator", name="Width of the settings")
    splitter.hover(position={"x": 4, "y": 30})
    page.mouse.down()
    page.mouse.move(864, 300)
    page.mouse.up()
    expect(splitter).to_have_attribute("aria-valuenow", "40")
    splitter.press("ArrowLeft")
    expect(splitter).to_have_attribute("aria-valuenow", "43")
    page.get_by_role("separator", name="Height of the table").press("Home")
    designer.click("Hide the palette")
    expect(page.get_by_role("navigation", name="Palette")).to_have_count(0)
    designer.saved()

    page.reload()
    designer.node("sort").click()
    designer.shows(100)
    assert round(designer.drawer.bounding_box()["width"] / 1440, 2) == 0.43
    assert round(designer.preview.bounding_box()["height"] / 900, 2) == 0.12
    splitter.dblclick(position={"x": 4, "y": 30})
    expect(splitter).to_have_attribute("aria-valuenow", "26")
    designer.click("Show the palette")

    designer.click("Fill the window with the table")
    designer.click("Close", designer.drawer)
    expect(designer.drawer).to_have_count(0)
    expect(designer.preview.get_by_role("cell", name="76", exact=True)).to_be_in_viewport()
    steps = page.get_by_role("navigation", name="Steps of the flow").locator(".side-item")
    expect(steps).to_have_text([re.compile("^SQL"), re.compile("^Sort")])
    steps.last.focus()
    keys.press("ArrowUp")
    expect(designer.preview.locator("tbody td").first).to_have_text("0")
    page.get_by_role("button", name=re.compile("^Settings of SQL")).click()
    expect(designer.drawer).to_contain_text("range(100)")
    designer.click("Show the diagram")
    expect(designer.nodes).to_have_count(2)


def test_the_report_covers_nothing_and_drops_a_question_once_it_is_answered(designer, file):
    designer.drop(file("day;price\n01/02/2026;1,500\n"))
    designer.shows(1)
    designer.add("Write data")
    designer.run()
    canvas, report = (each.bounding_box() for each in (designer.page.locator(".canvas"), designer.report))
    assert canvas["y"] + canvas["height"] <= report["y"] + 1
    assert report["y"] + report["height"] <= designer.preview.bounding_box()["y"] + 1

    questions = designer.report.get_by_role("note").filter(has_text="ambiguous")
    expect(questions).to_have_text([re.compile('"day"'), re.compile('"price"')])
    designer.click("Day first", questions.first)
    expect(questions).to_have_text([re.compile('"price"')])
    designer.click("Keep as text", questions)
    expect(questions).to_have_count(0)
    expect(designer.report).to_contain_text("Out of date")
    designer.shows_rows([["2026-02-01", "1,500"]])
    designer.click("Undo")
    expect(questions).to_have_text([re.compile('"price"')])
