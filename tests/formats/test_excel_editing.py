"""Writing into a workbook that exists changes our cells, and nothing else."""

import datetime as dt
import io
import re
import zipfile
from xml.etree import ElementTree

import openpyxl
import pytest
import xlsxwriter

from lite import errors
from tests.support.oracles import columns, flow

DAY = dt.datetime(2026, 1, 31)
ROWS = {"region": ["North", "South"], "amount": [1.5, 2.5]}


@pytest.fixture
def book(tmp_path):
    def save(fill, **options):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx", options) as workbook:
            fill(workbook, workbook.add_worksheet("Data"))
        return tmp_path / "book.xlsx"

    return save


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for name in (name for name in parts if name.endswith((".xml", ".rels"))):
        ElementTree.fromstring(parts[name])
    return parts


def values(path, sheet="Data", **options):
    return list(openpyxl.load_workbook(path, **options)[sheet].values)


def update(api, path, data=ROWS, sheet="Data", **options):
    api.from_dict(data).write_excel(path, worksheet=sheet, write_mode="update", **options)


def decorate(workbook, sheet):
    sheet.add_sparkline("H1", {"range": f"{sheet.name}!A1:A3"})
    sheet.conditional_format("A1:A3", {"type": "data_bar", "bar_solid": True})
    sheet.data_validation("H2", {"validate": "list", "source": ["yes", "no"]})
    sheet.write_comment("H3", "A remark")
    sheet.insert_textbox("J20", "A drawing")
    chart = workbook.add_chart({"type": "line"})
    chart.add_series({"values": "=Data!$A$1:$A$3"})
    sheet.insert_chart("J1", chart)


def dashboard(workbook, data):
    other = workbook.add_worksheet("Dashboard")
    for sheet in (data, other):
        sheet.write_column("A1", [3, 1, 2])
        decorate(workbook, sheet)
    other.write_dynamic_array_formula("C1:C3", "=SORT(A1:A3)", None, 1)
    other.write_rich_string("E1", "plain ", workbook.add_format({"bold": True}), "bold")


@pytest.mark.parametrize("options", [{}, {"cell": "B2"}, {"sheet": "New"}], ids=["sheet", "cells", "new sheet"])
def test_all_that_we_did_not_write_stays_byte_for_byte(api, book, options):
    before = parts_of(path := book(dashboard))
    update(api, path, **options)
    after, ours = parts_of(path), "xl/worksheets/sheet1.xml"
    listings = {"[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels"}
    changed = {name for name in before if after[name] != before[name]}
    assert changed <= {"xl/styles.xml", *(listings if "sheet" in options else [ours])}
    assert after[ours].partition(b"</sheetData>")[2] == before[ours].partition(b"</sheetData>")[2]
    place = {"range": "B2:C4"} if "cell" in options else {}
    assert columns(api.read(path, sheet=options.get("sheet", "Data"), **place)) == ROWS
    assert openpyxl.load_workbook(path).sheetnames == ["Data", "Dashboard", *["New"] * ("sheet" in options)]


def test_results_that_depend_on_our_sheet_are_cleared_and_others_stay(api, book):
    formulas = {"Direct": "=Data!B2", "Q1 '26": "=SUM(Amounts)", "Second": "='Q1 ''26'!A1", "MyData": "=1+1"}
    formulas |= {"Old Data": "=MyData!A1", "Free": "='Old Data'!A1"}

    def fill(workbook, data):
        data.write("B2", 7)
        workbook.define_name("Amounts", "=Data!$B:$B")
        for name, formula in formulas.items():
            workbook.add_worksheet(name).write_formula("A1", formula, None, 7)
        workbook.add_worksheet("Array").write_dynamic_array_formula("A1:A2", "=Data!B2:B3", None, 7)

    update(api, path := book(fill))
    saved = {name: values(path, name, data_only=True)[0][0] for name in formulas}
    assert saved == {"Direct": None, "Q1 '26": None, "Second": None, "MyData": 7, "Old Data": 7, "Free": 7}
    assert {name: values(path, name)[0][0] for name in formulas} == formulas
    array = parts_of(path)["xl/worksheets/sheet8.xml"]
    assert b'cm="1"' in array and b'ref="A1:A2"' in array and b"<v>" not in array
    assert openpyxl.load_workbook(path).calculation.fullCalcOnLoad


def test_replaced_text_does_not_travel_on_in_the_file(api, book):
    def fill(workbook, data):
        data.write_row("A1", ["secret", "shared"])
        data.write_url("A2", "https://example.com/secret")
        data.merge_range("B2:B3", "merged secret")
        workbook.add_worksheet("Other").write("A1", "shared")

    update(api, path := book(fill))
    assert [name for name, content in parts_of(path).items() if b"secret" in content] == []
    assert (values(path), values(path, "Other")) == (
        [("region", "amount"), ("North", 1.5), ("South", 2.5)],
        [("shared",)],
    )


def test_cells_keep_their_look_and_updates_add_no_styles_twice(api, book):
    def fill(workbook, data):
        data.write_row("A1", ["left", 1, 2, 3, "right"], workbook.add_format({"italic": True}))
        data.write_blank("B2", None, workbook.add_format({"num_format": "dd.mm.yyyy"}))
        data.set_column("C:C", 20, workbook.add_format({"num_format": "0.0%"}))
        data.write("A5", "below")

    path, data = book(fill), {"day": [DAY, DAY], "share": [None, 0.5], "flag": [True, None]}
    update(api, path, data, cell="B1", include_header=False)
    sheet = openpyxl.load_workbook(path)["Data"]
    assert values(path)[:2] == [("left", DAY, None, True, "right"), (None, DAY, 0.5, None, None)]
    assert all(cell.font.italic for cell in sheet[1]) and sheet["A5"].value == "below"
    assert (sheet["B2"].number_format, sheet["C2"].number_format) == ("dd.mm.yyyy", "0.0%")
    update(api, path, data)
    styles = parts_of(path)["xl/styles.xml"]
    update(api, path, data)
    assert parts_of(path)["xl/styles.xml"] == styles
    assert openpyxl.load_workbook(path)["Data"]["A1"].font.bold


def test_dates_follow_a_workbook_that_counts_from_1904(api, book):
    update(api, path := book(lambda *_: None, date_1904=True), {"day": [DAY]})
    assert values(path)[1:] == [(DAY,)]


def with_table(workbook, data):
    data.add_table("A1:B9", {"name": "Sales", "columns": [{"header": name} for name in ROWS]})
    workbook.add_worksheet("Sum").write_formula("A1", "=SUM(Sales[amount])", None, 7)


def test_a_table_follows_the_rows_that_replace_it(api, book):
    update(api, path := book(with_table))
    table = openpyxl.load_workbook(path)["Data"].tables["Sales"]
    assert (table.ref, table.autoFilter.ref, values(path, "Sum", data_only=True)) == ("A1:B3", "A1:B3", [(None,)])


@pytest.mark.parametrize(
    ("fill", "options", "cause"),
    [
        (with_table, {"data": {"other": [1]}}, 'the table "Sales" in A1:B9'),
        (with_table, {"cell": "B1"}, 'the table "Sales" in A1:B9'),
        (lambda _, data: data.merge_range("A2:B2", "x"), {"cell": "A1"}, "B2 is part of a merged range"),
        (lambda _, data: data.write_array_formula("B3:B4", "{=1}"), {"cell": "A1"}, "one formula for all of B3:B4"),
    ],
)
def test_a_write_that_would_break_the_sheet_is_refused(api, book, fill, options, cause):
    before = (path := book(fill)).read_bytes()
    with pytest.raises(errors.FileError, match=cause):
        update(api, path, **options)
    assert path.read_bytes() == before


def test_steps_do_not_write_over_each_others_cells(api, tmp_path):
    steps = [(cell, "write", {"path": "out.xlsx", "cell": cell}, "in") for cell in ("A1", "C1", "D3")]
    with pytest.raises(errors.SettingsError, match="one result would be lost"):
        api.open_flow(flow(("in", "external_data", {}), *steps), files=tmp_path).run(inputs={"input": ROWS})
    api.open_flow(flow(("in", "external_data", {}), *steps[:2]), files=tmp_path).run(inputs={"input": ROWS})
    assert values(tmp_path / "out.xlsx", "Sheet1")[0] == (*ROWS, *ROWS)


def test_a_replaced_formula_leaves_the_calculation_chain(api, book, file):
    parts = parts_of(book(lambda _, data: data.write_formula("A1", "=1+1")))
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/calcChain"
    link = f'<Relationship Id="chain" Type="{kind}" Target="calcChain.xml"/></Relationships>'.encode()
    parts["xl/_rels/workbook.xml.rels"] = re.sub(b"</Relationships>", link, parts["xl/_rels/workbook.xml.rels"])
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, part in (parts | {"xl/calcChain.xml": b'<calcChain><c r="A1" i="1"/></calcChain>'}).items():
            archive.writestr(name, part)
    update(api, path := file(content.getvalue(), "chained.xlsx"))
    assert [name for name, part in parts_of(path).items() if b"calcChain" in part] == []


def test_every_public_workbook_takes_a_sheet_and_a_cell(api, shared, file):
    for source in sorted((shared / "corpus" / "excel").glob("*.xlsx")):
        path = file(source.read_bytes(), source.name)
        before = {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}
        update(api, path, {"day": [DAY]}, "Ours")
        api.write_excel_cell(path, "AZ1", "ours", sheet_name=(name := next(iter(before))))
        after = {sheet.title: sheet for sheet in openpyxl.load_workbook(path)}
        assert list(after.pop("Ours").values) == [("day",), (DAY,)], source.name
        assert after[name]["AZ1"].value == "ours" == api.read(path, sheet=name, range="AZ1").collect().rows()[0][0]
        for title, rows in before.items():
            assert [row[: len(rows[0])] for row in after[title].values] == rows, source.name
