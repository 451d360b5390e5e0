import datetime as dt
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given, strategies as st

from lite import errors
from tests.support.oracles import columns, flow, notices


@pytest.fixture
def book(tmp_path):
    def save(*rows, change=lambda sheet: None, **others):
        workbook = openpyxl.Workbook()
        for sheet, content in [(workbook.active, rows), *((workbook.create_sheet(n), r) for n, r in others.items())]:
            for row in content:
                sheet.append(row)
        change(workbook.active)
        workbook.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def cells(path, sheet="Sheet1"):
    return list(openpyxl.load_workbook(path)[sheet].values)


def test_title_rows_blank_cells_and_a_footer_are_recognized(api, book):
    ledger = [["Ledger March"], [], ["acct", "memo", "amt"], ["0042", None, 10.5], [], ["0043", "rent", 4]]
    expected = {"acct": ["0042", "0043"], "memo": [None, "rent"], "amt": [10.5, 4]}
    read = api.read(book(*ledger))
    assert columns(read) == expected and "Skipped 2 rows above the header" in notices(read)
    path = book(*ledger, ["Total", None, 14.5])
    assert '"Total, 14.5"' in notices(api.read(path))
    assert columns(api.read(path, skip_footer=1)) == expected


def test_dates_and_times_do_not_move(api, book, tmp_path):
    row = (dt.date(2026, 3, 1), dt.time(8, 15), dt.datetime(2026, 3, 29, 2, 30), dt.timedelta(hours=30))
    frame = api.read(book(list("dtms"), row))
    assert frame.collect().rows() == [row]
    frame.write_excel(tmp_path / "out.xlsx")
    assert cells(tmp_path / "out.xlsx")[1] == (dt.datetime(2026, 3, 1), *row[1:])


def test_sheets_ranges_and_single_cells(api, book):
    path = book(["a"], [1], Prices=[[], [None, "sku", "eur", "note"], [None, "A", 2.5, "x"], [None, "B", 3, "y"]])
    assert api.list_sheets(path) == ["Sheet", "Prices"]
    assert columns(api.read(path, sheet="prices", range="B2:C3")) == {"sku": ["A"], "eur": [2.5]}
    assert columns(api.read(path, sheet="Prices", range="C3:", has_header=False)) == {
        "Column 1": [2.5, 3],
        "Column 2": ["x", "y"],
    }
    assert [api.read_excel_cell(path, cell, sheet_name="Prices") for cell in ["C3", "$b$2", "A3", "Z99"]] == [
        2.5,
        "sku",
        None,
        None,
    ]
    with pytest.raises(errors.SettingsError, match='Did you mean "Prices"'):
        api.read(path, sheet="Price")


def test_several_tables_on_one_sheet(api, book):
    path = book(
        ["sku", "qty", None, "city", "zone"], ["A", 1, None, "Oslo", 9], ["B", 2], [], ["Returns"], ["sku", "back"], ["A", 5], [], ["C", 6]
    )  # fmt: skip
    with pytest.raises(errors.FileError, match="3 tables") as caught:
        api.read(path)
    assert [c.label for c in caught.value.choices] == ["Read A1:B3", "Read D1:E2", 'Read "Returns"', "It is one table"]
    assert [columns(api.read(path, table_number=number)) for number in (1, 2, 3)] == [
        {"sku": ["A", "B"], "qty": [1, 2]},
        {"city": ["Oslo"], "zone": [9]},
        {"sku": ["A", "C"], "back": [5, 6]},
    ]


def test_cells_of_several_kinds_lose_nothing(api, book):
    path = book(["n", "code", "err", "text"], [1, 420, 1.5, "12"], ["2", "00420", "#DIV/0!", "13"])
    assert columns(api.read(path)) == {
        "n": [1, 2],
        "code": ["420", "00420"],
        "err": ["1.5", "#DIV/0!"],
        "text": ["12", "13"],
    }
    assert '"text" is stored as text' in notices(api.read(path))
    answered = api.read(path, columns={"text": {"type": "Int64"}}, null_values=["#DIV/0!"])
    assert (columns(answered)["text"], columns(answered)["err"], notices(answered)) == ([12, 13], [1.5, None], "")


def test_an_invalid_value_names_the_row_of_the_sheet(api, book):
    path = book(["Title"], [], ["k", "n"], ["a", 1], [], ["b", 2.5])
    with pytest.raises(errors.DataError, match='row 6: "2.5"'):
        api.read(path, columns={"n": {"type": "Int64"}}).collect()
    rejects = api.read_outputs(path, columns={"n": {"type": "Int64"}}, bad_rows="reject").rejects
    assert (columns(rejects)["line"], columns(rejects)["raw"]) == ([6], ["b\t2.5"])


def test_merged_cells_and_formulas_with_no_result_are_reported(api, book):
    path = book(["k", "n"], ["a", 1], [None, "=1+1"], [None, 3], change=lambda sheet: sheet.merge_cells("A2:A4"))
    messages = notices(api.read(path))
    assert "1 merged range" in messages and "1 formula with no saved result" in messages
    assert columns(api.read(path, fill_merged=True))["k"] == ["a"] * 3


def test_a_stray_cell_far_away_is_refused_before_it_fills_memory(api, book):
    with pytest.raises(errors.LimitError, match="40,000,000 cells"):
        api.read(book(["a"], [1], change=lambda sheet: sheet.cell(1_048_576, 16_384, "x")))


TEXT = st.lists(st.sampled_from([*"=a<&> é😀\n\r\t\x01", "_x0041_"])).map(lambda parts: f"={''.join(parts)}.")
ROWS = st.lists(
    st.tuples(
        st.integers(-(10**15) + 1, 10**15 - 1), st.floats(allow_nan=False, allow_infinity=False), TEXT, st.booleans()
    ),
    min_size=1,
    max_size=5,
)


@given(ROWS)
def test_what_we_write_reads_back(api, tmp_path, rows):
    api.from_dicts([dict(zip(["i", "f", "=t", "b"], row, strict=True)) for row in rows]).write_excel(
        tmp_path / "out.xlsx"
    )
    assert api.read(tmp_path / "out.xlsx").collect().rows() == rows
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [(i, f, openpyxl.utils.escape.unescape(t), b) for i, f, t, b in list(sheet.values)[1:]] == rows
    assert {cell.data_type for cell in sheet["C"]} == {"s"}


def test_a_workbook_of_several_sheets_keeps_what_a_cell_would_round(api, tmp_path):
    data = {
        "id": [2**62, 7],
        "money": [Decimal("19.99"), Decimal("12345678901234567.89")],
        "day": [dt.date(1899, 1, 1), None],
    }
    steps = flow(
        ("in", "external_data", {}),
        ("a", "write", {"path": "out.xlsx", "sheet": "All"}, "in"),
        ("none", "sql", {"query": "select id from input_1 where false"}, "in"),
        ("b", "write", {"path": "out.xlsx", "sheet": "R&D"}, "none"),
    )
    (notice,) = api.open_flow(steps, files=tmp_path).run(inputs={"input": data}).notices
    assert "3 values as text" in notice.text
    assert cells(tmp_path / "out.xlsx", "All")[1:] == [
        (str(2**62), 19.99, "1899-01-01"),
        (7, "12345678901234567.89", None),
    ]
    assert cells(tmp_path / "out.xlsx", "R&D") == [("id",)]


def test_cells_and_sheets_go_into_a_workbook_that_exists(api, book):
    path = book(["keep", "old"], Other=[["stays"]], Stale=[[1], [2], [3]])
    api.write_excel_cell(path, "B1", "=not a formula", sheet_name="Sheet")
    api.write_excel_cell(path, "C2", 0.1 + 0.2, sheet_name="Sheet")
    api.from_dict({"d": [dt.date(2026, 1, 31)]}).write_excel(path, worksheet="Stale", write_mode="update")
    assert cells(path, "Sheet") == [("keep", "=not a formula", None), (None, None, 0.1 + 0.2)]
    assert openpyxl.load_workbook(path)["Sheet"]["B1"].data_type == "s"
    assert (cells(path, "Other"), cells(path, "Stale")) == ([("stays",)], [("d",), (dt.datetime(2026, 1, 31),)])
    with pytest.raises(errors.FileError, match="exists already"):
        api.from_dict({"n": [1]}).write_excel(path, write_mode="create")


def test_what_a_sheet_cannot_hold_is_an_error(api, tmp_path):
    with pytest.raises(errors.LimitError, match="holds 1,048,575 rows, and this table has 1,048,576"):
        api.sql("from range(1048576)").write_excel(tmp_path / "out.xlsx")
    with pytest.raises(errors.DataError, match="32,767 characters"):
        api.from_arrow(pa.table({"t": ["x" * 32_768]})).write_excel(tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())


def test_text_among_numbers_is_never_read_with_the_wrong_mark(api, book):
    path = book(["sure", "ambiguous"], [2.125, 2.125], ["1.250,75", "1.500"])
    assert columns(api.read(path)) == {"sure": [2.125, 1250.75], "ambiguous": ["2.125", "1.500"]}
    assert "ambiguous" in notices(api.read(path))
    assert columns(api.read(path, columns={"ambiguous": {"number_format": "1.234,5"}}))["ambiguous"] == [2.125, 1500]


def test_a_cover_sheet_is_passed_over_and_serial_dates_are_offered(api, book):
    path = book(["Exported from the ledger"], Data=[["Due date", "n"], [46053, 1], [46053.5, 2]])
    (offer,) = (c for notice in api.read(path).collect().notices for c in notice.choices if c.label == "Read as dates")
    dated = api.read(path, columns={"Due date": {"date_format": offer.value}})
    assert columns(dated)["Due date"] == [dt.datetime(2026, 1, 31), dt.datetime(2026, 1, 31, 12)]


def test_a_lone_cell_above_text_is_a_title_only_if_something_shows_it(api, book):
    rows = ["name"], ["Ann", "Oslo", "NO"], ["Bob", "Rome", "IT"]
    with pytest.raises(errors.FileError, match="Which row is the header"):
        api.read(book(*rows))
    assert columns(api.read(book(*rows), skip_rows=0))["name"] == ["Ann", "Bob"]
    assert api.read(book(*rows, change=lambda sheet: sheet.merge_cells("A1:C1"))).columns == rows[1]


def test_a_first_table_is_no_title(api, book):
    path = book(["id", "total"], [1, 5], [2, 7], [], ["line", "sku", "qty"], [1, "a", 2])
    with pytest.raises(errors.FileError, match="2 tables") as caught:
        api.read(path)
    first = caught.value.choices[0]
    assert columns(api.read(path, **{first.path[0]: first.value})) == {"id": [1, 2], "total": [5, 7]}


def test_a_number_shown_with_leading_zeros_is_a_code(api, book):
    def formats(sheet):
        for place, mask in {"A2": "00000", "A3": "00000", "B2": r"000\-00", "B3": r"000\-00", "C2": "0.00"}.items():
            sheet[place].number_format = mask

    path = book(["zip", "code", "n"], [420, 1234, 1], [12345, 123456, 2], change=formats)
    assert columns(api.read(path)) == {"zip": ["00420", "12345"], "code": ["012-34", "1234-56"], "n": [1, 2]}


def test_a_second_header_is_no_row_of_the_first_table(api, book):
    path = book(["Sales"], [], ["r", "q", "p"], ["N", 1, 2], ["S", 2, 3], [], ["k", "v"], ["a", 1])
    with pytest.raises(errors.FileError, match="2 tables") as caught:
        api.read(path)
    first, second, both = (columns(api.read(path, **{c.path[0]: c.value})) for c in caught.value.choices)
    assert (first["q"], second, both["r"]) == ([1, 2], {"k": ["a"], "v": [1]}, ["N", "S", "k", "a"])
