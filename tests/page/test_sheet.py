"""The sheet of Manual input keeps what is typed and pasted, and its keys work as in a spreadsheet."""

import pytest
from playwright.sync_api import expect

from tests.support.stored import without_engine


@pytest.fixture
def sheet(context, site):
    app = without_engine(context.new_page(), site)
    app.add("Manual input")
    yield app
    assert app.complaints == []


def cells(app):
    return app.drawer.locator("tbody tr:has(input)").evaluate_all(
        "rows => rows.map((row) => [...row.querySelectorAll('input')].map((cell) => cell.value))"
    )


def paste(app, label, text):
    app.clipboard = text
    app.field(label).press("Control+v")


def test_tab_moves_through_the_cells_and_never_onto_a_button(sheet):
    keys = sheet.page.keyboard
    sheet.field("Row 1, column 1").click()
    for key in ("a", "Tab", "b", "Tab", "Space", "c", "Tab", "d", "Enter", "e", "Shift+Tab", "f"):
        keys.press(key)
    assert cells(sheet) == [["a", "b"], [" c", "f"], ["e", ""]]
    for key in ("Control+Alt+-", "Tab", "Tab", "Tab"):
        keys.press(key)
    assert cells(sheet) == [["a", "b"], ["e", ""], ["", ""]]
    expect(sheet.drawer.get_by_role("button", name="Add row")).to_be_focused()


def test_undo_reverts_the_last_edit_whatever_made_it(sheet):
    keys = sheet.page.keyboard
    sheet.field("Row 1, column 1").click()
    keys.type("one")
    sheet.field("Row 1, column 2").click()
    keys.type("two")
    paste(sheet, "Row 1, column 2", "x\ny\n")
    sheet.click("Remove row 1")
    sheet.field("Row 1, column 1").click()
    keys.type("z")
    keys.press("Backspace")
    for before in ([["one", "x"], ["", "y"]], [["one", "two"]], [["one", ""]], [["", ""]]):
        keys.press("Control+z")
        assert cells(sheet) == before
    keys.press("Control+Shift+z")
    assert cells(sheet) == [["one", ""]]


def test_a_pasted_block_keeps_its_quotes_and_line_breaks(sheet):
    paste(sheet, "Row 1, column 1", '"Big" box\t5" nail\r\n"two\nlines"\t"say ""hi"""\r\n"Quoted"\t"open\r\n')
    assert cells(sheet) == [['"Big" box', '5" nail'], ["two↵lines", 'say "hi"'], ['"Quoted"', '"open']]
    for key in ("End", "!"):
        sheet.field("Row 2, column 1").press(key)
    assert sheet.flow_file()["nodes"][0]["settings"]["rows"][1][0] == "two\nlines!"


def test_a_pasted_header_row_is_offered_as_the_names(sheet):
    paste(sheet, "Row 1, column 1", "city\tpeople\tarea\nOslo\t7\t4\n")
    sheet.click("Use it as the names")
    assert cells(sheet) == [["Oslo", "7", "4"]]
    expect(sheet.field("Name of column 3")).to_have_value("area")
    expect(sheet.drawer.get_by_role("button", name="Use it as the names")).to_have_count(0)
    paste(sheet, "Name of column 2", "a\tb\n1\t2\n")
    assert cells(sheet) == [["Oslo", "1", "2"]]
    expect(sheet.field("Name of column 3")).to_have_value("b")


def test_cells_keep_their_text_through_a_paste_and_through_json(designer):
    designer.add("Manual input")
    designer.field("Row 1, column 1").fill("2.50")
    designer.click("Add row")
    paste(designer, "Row 2, column 1", "3\t1.10\n4\t1.1\n")
    designer.shows_rows([["2.50", "null"], ["3", "1.10"], ["4", "1.1"]])

    designer.click("Paste CSV/TSV")
    designer.dialog.get_by_label("Text").fill('price\tday\tname\n1.50\t31/01/2026\t"Big" box\n2\t01/02/2026\t x \n')
    designer.click("Replace the table")
    designer.shows_rows([["1.5", "2026-01-31", '"Big" box'], ["2.0", "2026-02-01", "x"]])
    typed = [["1.50", "31/01/2026", '"Big" box'], ["2", "01/02/2026", " x "]]
    assert cells(designer) == typed

    before, text = designer.flow_file(), designer.dialog.get_by_label("Text")
    designer.click("Edit JSON")
    designer.click("Replace the table")
    assert designer.flow_file() == before
    designer.click("Edit JSON")
    text.fill(text.input_value().replace('"price": 2', '"price": 2.00'))
    designer.click("Replace the table")
    expect(designer.field("Row 2, column 1")).to_have_value("2.00")
    assert cells(designer) == [typed[0], ["2.00", *typed[1][1:]]]


def test_a_choice_gives_the_column_a_format_that_can_be_removed(designer):
    designer.add("Manual input")
    paste(designer, "Row 1, column 1", "15%\t03/04/2026\n20%\t05/06/2026\n")
    designer.click("Read as numbers, without %")
    designer.click("Day first")
    designer.shows_rows([["15", "2026-04-03"], ["20", "2026-06-05"]])
    expect(designer.drawer.locator('[aria-invalid="true"]')).to_have_count(0)
    assert designer.barriers(within=".drawer") == []
    designer.field("Unit of column 1").fill("")
    designer.shows_rows([["15%", "2026-04-03"], ["20%", "2026-06-05"]])
