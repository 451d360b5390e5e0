"""The small spreadsheet."""

from playwright.sync_api import expect

# A type, what is typed, and what the table then shows.
TYPED = [
    ("String", "007", "007"),
    ("Int64", "9007199254740993", "9007199254740993"),
    ("Int32", "-7", "-7"),
    ("Int16", "300", "300"),
    ("Float64", "1.5", "1.5"),
    ("Float32", "0.25", "0.25"),
    ("Boolean", "TRUE", "true"),
    ("Date", "2026-03-01", "2026-03-01"),
    ("Datetime", "2026-03-01 08:15:00", "2026-03-01 08:15:00"),
    ("Time", "08:15", "08:15:00"),
]


def test_cells_are_typed_in_each_type_and_a_bad_one_is_marked(designer):
    designer.add("Manual input")
    keys = designer.page.keyboard
    designer.click("Remove column 2")
    for kind, typed, shown in TYPED:
        designer.field("Type of column 1").select_option(kind)
        designer.field("Row 1, column 1").fill(typed)
        expect(designer.preview.get_by_role("columnheader").get_by_title(kind)).to_be_visible()
        designer.shows_rows([[shown]])

    designer.click("Add column")
    designer.field("Type of column 2").select_option("Int64")
    designer.field("Row 1, column 1").click()
    for key in ("End", "ArrowRight", "1", "Enter", "x", "Enter", "3", "ArrowUp"):
        keys.press(key)
    bad = designer.field("Row 2, column 2")
    expect(bad).to_be_focused()
    expect(bad).to_have_attribute("aria-invalid", "true")
    expect(designer.preview.get_by_role("alert")).to_contain_text('"x"')
    assert designer.barriers() == []
    keys.press("2")
    expect(bad).to_have_attribute("aria-invalid", "false")
    designer.click("Remove row 1")
    designer.shows_rows([["null", "2"], ["null", "3"]])


def test_cells_come_from_excel_from_csv_and_from_json(designer):
    designer.add("Manual input")
    designer.clipboard = 'a\t1\tx\r\n"b ""2"""\t2\ty\r\n'
    designer.field("Row 1, column 1").press("Control+v")
    assert designer.shows(2) == [["a", "1", "x"], ['b "2"', "2", "y"]]

    designer.click("Paste CSV/TSV")
    designer.dialog.get_by_label("Text").fill("zip;id\n00420;9007199254740993\n01234;2\n99999;3\n")
    assert designer.barriers() == []
    designer.click("Replace the table")
    assert designer.shows(3) == [["00420", "9007199254740993"], ["01234", "2"], ["99999", "3"]]

    designer.click("Edit JSON")
    text = designer.dialog.get_by_label("Text")
    written = text.input_value()
    text.fill(written[:-1])
    designer.click("Replace the table")
    expect(designer.dialog.get_by_role("alert")).to_contain_text("JSON")
    text.fill(written.replace('"id": 2', '"id": null'))
    designer.click("Replace the table")
    designer.shows_rows([["00420", "9007199254740993"], ["01234", "null"], ["99999", "3"]])
