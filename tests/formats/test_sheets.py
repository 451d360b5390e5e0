"""Stacks of sheets, and what a sheet hides or has not calculated."""

import io
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings, strategies as st

import lite
from lite import errors
from lite.formats.codecs.excel import calamine
from tests.support.awkward import answered, offered, with_answer
from tests.support.oracles import columns, flow, notices


def workbook(sheets, change=lambda book: None):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name.removeprefix("hidden "))
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
            if name.startswith("hidden "):
                sheet.hide()
        change(book)
    return content.getvalue()


def month(*numbers, header=("item", "units")):
    return [header, *(("bolt", n) for n in numbers)]


def answer(path, label, **given):
    """The settings after a click on the choice whose label starts so."""
    (choice,) = [each for each in offered(path, **given) if each.label.startswith(label)]
    return with_answer(given, choice)


YEAR = {"Jan 26": month(1, 2), "Feb 26": month(3), "Empty": [], "Dec 25": month(4.5), "hidden Old": month(9)}


def test_a_pattern_or_a_list_stacks_sheets(api, file):
    path = file(workbook(YEAR), "year.xlsx")
    every = api.read(path, sheet="*")
    assert columns(every) == {"item": ["bolt"] * 4, "units": [1, 2, 3, 4.5], "Sheet": ["Jan 26", "Jan 26", "Feb 26", "Dec 25"]}  # fmt: skip
    assert all(
        text in notices(every) for text in ("Stacked 3 sheets", 'no records in "Empty"', '1 hidden sheet: "Old"')
    )
    assert columns(api.read(path, sheet="* 26", sheet_column="Month"))["Month"] == ["Jan 26", "Jan 26", "Feb 26"]
    assert columns(api.read(path, sheet=["old", "Feb 26"]))["Sheet"] == ["Old", "Feb 26"]
    assert columns(api.read(path, sheet="*", hidden_sheets=True, skip_sheets=["* 26"]))["units"] == [4.5, 9]
    assert api.read(path, sheet="Feb 26").columns == ["item", "units"]
    with pytest.raises(errors.SettingsError, match='no sheet that matches "\\* 27"'):
        api.read(path, sheet="* 27")
    with pytest.raises(errors.FileError, match="are empty"):
        api.read(path, sheet=["Empty"])
    with pytest.raises(errors.DataError, match="year.xlsx › Dec 25"):
        api.read(path, sheet="*", columns={"units": {"type": "Int64"}}).collect()


def test_the_sheets_of_a_folder_stack_and_each_workbook_is_opened_once(file, tmp_path, monkeypatch):
    opened, real = [], calamine._calamine
    monkeypatch.setattr(calamine, "_calamine", lambda content: opened.append(1) or real(content))
    for name, start in (("a", 0), ("b", 10)):
        file(workbook({f"S{n}": month(start + n, header=("Sheet", "units")) for n in range(4)}), f"{name}.xlsx")
    file("Sheet,units\nnut,99\n", "c.csv")
    frame = lite.read(tmp_path, sheet="*", source_columns=["_source_name"])
    found = columns(frame)
    assert (found["units"], found["Sheet_2"]) == (
        [0, 1, 2, 3, 10, 11, 12, 13, 99],
        ["S0", "S1", "S2", "S3"] * 2 + [None],
    )
    assert (len(opened), "repeat another" in notices(frame)) == (2, False)


def test_like_sheets_are_offered_and_their_differences_answered(file):
    old, new = ("Agent", "Calls Answered", "Calls Not Answered", "Team"), ("Agent", "Not Answered", "Answered", "Team")
    sheets = {"Jan": [old, ("a", 1, 2, "x")], "Feb": [new, ("b", 4, 3, "x")], "Mar": [new, ("c", 6, 5, "x")]}
    path = file(workbook(sheets), "calls.xlsx")
    chosen = answer(path, "Stack all 3 sheets")
    chosen = answer(path, 'Match them as "Calls', **chosen)
    assert columns(lite.read(path, **chosen))["Calls Answered"] == [1, 3, 5]

    path = file(workbook({"Rates": [("code", "rate"), ("x", 1)], **sheets}), "more.xlsx")
    assert answer(path, "Stack the 3") == {"sheet": ["Jan", "Feb", "Mar"]}
    chosen = answer(path, 'Leave out "Rates"', **chosen)
    assert sorted(lite.read(path, **chosen).columns) == sorted([*old, "Sheet"])
    unlike = file(workbook({"Rates": [("code", "rate"), ("x", 1)], "Jan": sheets["Jan"]}), "unlike.xlsx")
    assert [choice.label for choice in offered(unlike)] == ["Jan"]


@settings(max_examples=10)
@given(st.dictionaries(st.text("aB (1$.", min_size=1, max_size=4), st.lists(st.integers(0, 99), min_size=1, max_size=3), min_size=1, max_size=4))  # fmt: skip
def test_a_stack_has_each_sheets_rows_once(file, numbers):
    path = file(workbook({name: month(*each) for name, each in numbers.items()}), "any.xlsx")
    for sheet in ("*", list(numbers)):
        expected = [("bolt", n, name) for name, each in numbers.items() for n in each]
        assert lite.read(path, sheet=sheet).collect().rows() == expected


def test_a_cursor_loads_each_row_of_each_sheet_once(file, tmp_path):
    def load(**sheets):
        file(workbook(sheets), "in/year.xlsx")
        read = "read", "read", {"path": "in", "sheet": "*", "cursor": "inbox"}
        write = "write", "write_catalog", {"table": "units", "write_mode": "append"}, "read"
        lite.open_flow(flow(read, write), files=tmp_path).run()
        return sorted(columns(lite.read_catalog_table("units"))["units"])

    assert load(Jan=month(1), Feb=month(2)) == load(Jan=month(1), Feb=month(2)) == [1, 2]
    assert load(Jan=month(1), Feb=month(2, 3), Mar=month(4)) == [1, 2, 3, 4]
    with pytest.raises(errors.FileError, match="year.xlsx › March was loaded before"):
        load(Jan=month(1), Feb=month(2, 3), March=month(4))


@pytest.mark.parametrize(
    ("task", "name", "given", "width"),
    [
        ("2021-03", "PD 2021 Wk 3 Input.xlsx", {}, 10),
        ("2022-07", "MetricData2021.xlsx", {"renamed": {n: f"Calls {n}" for n in ("Offered", "Answered", "Not Answered")}}, 8),
    ],
)  # fmt: skip
def test_public_workbooks_load_in_one_step(shared, task, name, given, width):
    path = shared / "prep" / task / "inputs" / name
    frame = lite.read(path, **answer(path, "Stack all"), **given)
    height = sum(sheet.height for sheet in pl.read_excel(path, sheet_id=0, engine="openpyxl").values())
    assert (frame.height, len(frame.columns)) == (height, width)


def test_the_upper_table_of_each_public_sheet_is_stacked(shared):
    path = shared / "prep" / "2022-21" / "inputs" / "2022W21 Input.xlsx"
    frame = lite.read(path, **answer(path, "Stack all", **answer(path, 'Read "Key Metrics"')))
    assert (frame.height, frame.columns[:3], frame.columns[-1]) == (
        12 * 11,
        ["Department", "Target", "Breakdown"],
        "Sheet",
    )


def test_hidden_rows_and_columns_are_told_and_can_be_left_out(api, file):
    def hide(book):
        book.worksheets()[0].set_row(2, options={"hidden": True})
        book.worksheets()[0].set_column("B:B", options={"hidden": True})

    rows = [("state", "cost", "n"), ("open", 7, 1), ("void", 8, 200), ("open", 9, 3)]
    path = file(workbook({"S": rows}, hide), "hidden.xlsx")
    every = api.read(path)
    assert columns(every)["n"] == [1, 200, 3]
    assert all(text in notices(every) for text in ("1 hidden row", "row 3", '1 hidden column: "cost"'))
    shown = api.read(path, hidden_rows="skip", hidden_columns="skip")
    assert columns(shown) == {"state": ["open", "open"], "n": [1, 3]}
    assert "hidden" not in notices(api.read(path, hidden_rows="keep", hidden_columns="keep"))


@pytest.mark.parametrize("extension", ["xls", "xlsb", "ods"])
def test_other_workbooks_tell_their_codes_and_what_they_hide(api, file, extension):
    """xlwt, SheetJS and odfpy wrote these. The formats are 00000 and 000-00, and Feb hides row 3 and column C."""
    name = f"displayed.{extension}"
    path = file((Path(__file__).parent / "workbooks" / name).read_bytes(), name)
    codes = {"zip": ["00420", "12345", "00007"], "account": ["123-45", "000-07", "999-99"]}
    assert columns(api.read(path)) == {**codes, "cost": [7, 8, 9], "n": [1, 200, 3]}
    shown = api.read(path, **answer(path, "Stack all 2 sheets"), hidden_rows="skip", hidden_columns="skip")
    assert (columns(shown)["n"], columns(shown)["cost"]) == ([1, 200, 3, 1, 3], [7, 8, 9, None, None])


def test_placeholder_results_are_told(api, file):
    def formulas(book):
        for row in (1, 2):
            book.worksheets()[0].write_formula(row, 1, f"=A{row + 1}*2")
            book.worksheets()[0].write_formula(row, 2, f"=A{row + 1}-2", value=row - 1)

    path = file(workbook({"S": [("n", "twice", "less"), (2,), (3,)]}, formulas), "formulas.xlsx")
    assert "2 formulas saved as 0, first in B2" in notices(api.read(path))
    assert columns(api.read(path, placeholders="empty")) == {"n": [2, 3], "twice": [None, None], "less": [0, 1]}


def test_a_cover_sheet_that_lacks_the_saved_header_is_left_out_in_one_click(file):
    table = [["Homes"], ["area", "n"], ["a", 1]]
    path = file(workbook({"Contents": [["sheet", "about"], ["T1", "Homes"]], "T1": table, "T2": table}), "a.xlsx")
    frame = answered(lite, path, 'Leave out "Contents"', sheet="*", layout={"header": ["area", "n"]})
    assert frame.rows() == [("a", 1, "T1"), ("a", 1, "T2")]
