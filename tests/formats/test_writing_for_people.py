import datetime as dt
import zipfile
from decimal import Decimal
from xml.etree import ElementTree

import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings, strategies as st
from python_calamine import CalamineWorkbook

import lite
from lite import errors
from lite.formats.group_names import file_labels, file_pattern, sheet_labels
from tests.support.oracles import columns
from tests.support.steps import cells, with_step

DATA = {
    "name": ["A rather long name, with 1.5", "b"],
    "amount": [1234567.25, -0.5],
    "rate": [Decimal("0.125"), None],
    "id": [123456789012, 7],
    "day": [dt.date(2026, 1, 31), None],
    "at": [dt.datetime(2026, 1, 31, 8, 15), None],
}


def test_a_csv_file_with_a_decimal_comma_is_that_of_polars(api, tmp_path):
    given = {
        "separator": ";",
        "decimal_comma": True,
        "date_format": "%b %d, %Y",
        "datetime_format": "%d.%m.%Y %H:%M",
    }
    api.from_dict(DATA).write_csv(f"{tmp_path}/a.csv", **given)
    assert (tmp_path / "a.csv").read_text() == pl.DataFrame(DATA).write_csv(**given)


def test_a_decimal_comma_brings_a_semicolon(tmp_path):
    lite.from_dict({"a": [1.5], "b": [2]}).write(tmp_path / "a.csv", decimal_comma=True)
    assert (tmp_path / "a.csv").read_text() == "a;b\n1,5;2\n"


def test_formatted_values_are_quoted_where_they_hold_the_separator(tmp_path):
    frame = lite.from_dict({"a": [1.5], "b": DATA["day"][:1]})
    frame.write_csv(tmp_path / "a.csv", decimal_comma=True, date_format="%b %d, %Y")
    assert (tmp_path / "a.csv").read_text() == 'a,b\n"1,5","Jan 31, 2026"\n'


def test_added_sheets_have_filters_and_formats_too(tmp_path):
    openpyxl.Workbook().save(path := tmp_path / "a.xlsx")
    for name in ("One", "Bo's"):
        lite.from_dict(DATA).write(path, sheet=name, write_mode="update")
    assert [(sheet.auto_filter.ref, sheet["B2"].number_format) for sheet in openpyxl.load_workbook(path)] == [
        (None, "General"),
        *[("A1:F3", "#,##0.00")] * 2,
    ]
    names = ElementTree.fromstring(zipfile.ZipFile(path).read("xl/workbook.xml")).find("{*}definedNames")
    assert [(each.get("localSheetId"), each.text) for each in names] == [
        ("1", "'One'!$A$1:$F$3"),
        ("2", "'Bo''s'!$A$1:$F$3"),
    ]


def test_a_new_workbook_is_ready_to_read(api, tmp_path):
    path = tmp_path / "a.xlsx"
    api.from_dict(DATA).write(path, sheet="Bo's & co", date_format="%d/%m/%Y")
    sheet = openpyxl.load_workbook(path).active
    assert (sheet.freeze_panes, sheet.auto_filter.ref, sheet["A1"].font.b) == ("A2", "A1:F3", True)
    formats = ["General", "#,##0.00", "0.000", "0", r"dd\/mm\/yyyy", "yyyy-mm-dd hh:mm:ss"]
    assert [cell.number_format for cell in sheet[2]] == formats
    shown = [DATA["name"][0], "1,234,567.25", "0.125", "123456789012", "31/01/2026", "2026-01-31 08:15:00"]
    assert all(0 < sheet.column_dimensions[at].width - len(text) < 10 for at, text in zip("ABCDEF", shown, strict=True))
    assert CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()[1][1:5] == [
        1234567.25,
        0.125,
        123456789012,
        DATA["day"][0],
    ]
    assert columns(api.read(path)) == DATA | {"rate": [0.125, None]}


@pytest.mark.parametrize("where", [{}, {"write_mode": "update"}, {"cell": "A1"}])
def test_a_chosen_number_format_holds_in_any_workbook(where, tmp_path):
    path, code = tmp_path / "a.xlsx", '0.0 "kg"'
    lite.from_dict({"n": [1.5]}).write(path)
    lite.from_dict({"n": [1.25, 2]}).write(path, number_formats=[{"column": "n", "code": code}], **where)
    sheet = openpyxl.load_workbook(path).active
    assert (sheet["A2"].value, sheet["A2"].number_format) == (1.25, code)
    assert sheet.auto_filter.ref == ("A1:A2" if "cell" in where else "A1:A3")
    with pytest.raises(errors.SettingsError, match="not a number format"):
        lite.from_dict({"n": [1]}).write(path, number_formats=[{"column": "n", "code": "0 kg"}])


def test_a_file_for_each_group(api, tmp_path):
    table = cells(city=["oslo", "../x", None, "Oslo", "oslo"], n=[5, 4, 3, 2, 1])
    given = {"path": f"{tmp_path}/sales.csv", "group_by": ["city"], "include_groups": False}
    result = with_step(api, "write", given, table).run()
    assert {path.name: path.read_text() for path in tmp_path.glob("*.csv")} == {
        "sales__._x.csv": "n\n4\n",
        "sales_Oslo.csv": "n\n2\n",
        "sales_oslo (2).csv": "n\n5\n1\n",
        "sales_(null).csv": "n\n3\n",
    }
    assert result.summaries["it"].startswith("Wrote 5 rows to 4 files")
    assert any('"oslo" became' in notice.text for notice in result.notices)


@pytest.mark.parametrize("write_mode", ["overwrite", "update"])
def test_a_sheet_for_each_group(api, write_mode, tmp_path):
    path = tmp_path / "a.xlsx"
    lite.from_dict({"n": [0]}).write(path, sheet="Notes")
    frame = api.from_dict({"year": [2026, 2025, 2026], "n": [1, 2, 3]})
    frame.write(path, group_by=["year"], each_group="sheet", sheet="Year {}", write_mode=write_mode)
    sheets = {sheet.title: list(sheet.values)[1:] for sheet in openpyxl.load_workbook(path)}
    kept = {"Notes": [(0,)]} if write_mode == "update" else {}
    assert sheets == kept | {"Year 2025": [(2025, 2)], "Year 2026": [(2026, 1), (2026, 3)]}


def test_too_many_groups_are_refused_before_any_is_written(tmp_path):
    with pytest.raises(errors.LimitError, match="1,001 groups"):
        lite.from_dict({"n": range(1001)}).write(tmp_path / "a.csv", group_by=["n"])
    assert list(tmp_path.glob("*.csv")) == []
    assert file_pattern("v1.2/my.sales.csv.gz") == "v1.2/my.sales_{}.csv.gz"


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.text("aA./' [é", min_size=1, max_size=40), max_size=8))
def test_the_names_of_groups_are_valid_and_distinct(labels):
    files, sheets = file_labels(labels), sheet_labels(labels, "{}")
    assert len(set(map(str.lower, files))) == len(set(map(str.lower, sheets))) == len(labels)
    assert not any("/" in name or name != name.strip(". ") for name in files)
    assert not any(len(name) > 31 or {"/", "["} & set(name) or name != name.strip("'") for name in sheets)
