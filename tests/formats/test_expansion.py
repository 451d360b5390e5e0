"""A small file must not fill the memory. It is read within bounds, or refused before it is decoded."""

import io
import tracemalloc

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings, strategies as st

import lite
from lite import errors
from tests.support.oracles import columns

LONG = "x" * 32_000


def workbook(cells, change=lambda sheet: None, **others):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        for name, values in {"Sheet1": cells, **others}.items():
            sheet = book.add_worksheet(name)
            for place, value in values.items():
                sheet.write(*[place] if isinstance(place, str) else place, value)
        change(book.worksheets()[0])
    return content.getvalue()


def test_a_shared_string_in_very_many_cells_is_refused(api, file):
    with pytest.raises(errors.LimitError, match="shared strings of .*many.xlsx expand to more than 256 MB"):
        api.read(file(workbook({(row, 0): LONG for row in range(9000)}), "many.xlsx"))
    once = {(row, 0): "short" if row != 1 else LONG for row in range(9000)}
    assert api.read(file(workbook(once), "once.xlsx")).height == 8999


def test_a_long_text_in_a_large_merged_range_is_not_repeated(api, file):
    content = workbook({"A1": "a", "B1": "b", "A9001": 1}, lambda sheet: sheet.merge_range("B2:B9001", LONG))
    with pytest.raises(errors.LimitError, match="merged cells"):
        api.read(file(content, "merged.xlsx"), fill_merged=True)


def test_yaml_aliases_of_a_long_text_are_refused(api, file):
    def aliased(count):
        return file(f"- {{a: &long [{LONG}]}}\n- &record {{a: *long}}\n" + "- *record\n" * count, f"{count}.yaml")

    with pytest.raises(errors.LimitError, match="aliases of .*9000.yaml expand to more than 256 MB"):
        api.read(aliased(9000))
    assert columns(api.read(aliased(1))) == {"a": [[LONG]] * 3}


TABLE = {"A1": "Title", "A3": "k", "B3": "n", "A4": "a", "B4": 1, "A5": "b", "B5": 2}
ROWS = {"k": ["a", "b"], "n": [1, 2]}


def test_a_stray_cell_in_the_last_row_is_read_where_it_is(api, file):
    path = file(workbook(TABLE | {"AL1048576": "stray"}), "stray.xlsx")
    found = columns(api.read(path))
    assert (found["k"], found["Column 38"]) == (["a", "b", None], [None, None, "stray"])
    with pytest.raises(errors.DataError, match="row 1048576"):
        api.read(path, columns={"Column 38": {"type": "Int64"}}).collect()


def test_a_stray_cell_takes_little_memory(file):
    path = file(workbook(TABLE | {"CZ100000": "stray"}), "stray.xlsx")
    lite.read(file(workbook(TABLE), "first.xlsx")).collect()
    tracemalloc.start()
    lite.read(path).collect()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 << 20


@pytest.mark.parametrize("stray", ["XFD1048576", "XFD2000"])
def test_a_stray_cell_in_the_last_column_bars_only_a_read_that_includes_it(api, file, stray):
    path = file(workbook(TABLE | {stray: "stray"}, Other=TABLE), "stray.xlsx")
    with pytest.raises(errors.LimitError, match=f"a value in {stray}") as caught:
        api.read(path)
    (offer,) = caught.value.choices
    assert (offer.path, offer.value) == (("range",), "A3:B")
    for options in ({"range": "A3:B"}, {"range": "A3:B5"}, {"sheet": "Other"}):
        assert columns(api.read(path, **options)) == ROWS
    assert [api.read(path, range=cell).collect().rows() for cell in (stray, "A2")] == [[("stray",)], [(None,)]]


PLACES = st.tuples(st.integers(1, 80) | st.integers(1, 99_999), st.integers(0, 39))


@settings(max_examples=8)
@given(st.dictionaries(PLACES, st.integers(1, 99), max_size=12))
def test_a_sparse_sheet_has_the_cells_that_openpyxl_finds(file, cells):
    header = {(0, column): f"c{column}" for column in range(40)}
    path = file(workbook(header | cells | {(90_000, 39): 1}), "sparse.xlsx")
    theirs = {place: cell.value for place, cell in openpyxl.load_workbook(path).active._cells.items()}
    rows = sorted({row for row, _ in theirs})[1:]
    expected = [tuple(theirs.get((row, column)) for column in range(1, 41)) for row in rows]
    assert lite.read(path, range="A1:AN").collect().rows() == expected
