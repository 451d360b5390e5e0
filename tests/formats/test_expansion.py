"""A small file must not fill the memory. It is read within bounds, or refused before it is decoded."""

import io
import struct
import tracemalloc
import zipfile

import fastavro
import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlrd
import xlsxwriter
from hypothesis import given, settings, strategies as st

import lite
from lite import errors
from lite.formats.codecs.excel.calamine import CalamineWorkbook
from lite.formats.codecs.excel.size_checks import _xls_lengths
from lite.formats.common import File
from lite.formats.files import expansion
from lite.runtime.disk import DiskBlob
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
def test_a_stray_cell_in_the_last_column_fails_only_a_read_that_includes_it(api, file, stray):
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


def zipped(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def ods(rows):
    """Each row is a count of repeats, a column and a text."""

    def row(count, column, text):
        gap = f'<table:table-cell table:number-columns-repeated="{column}"/>' * bool(column)
        cell = f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>' * bool(text)
        return f'<table:table-row table:number-rows-repeated="{count}">{gap}{cell}</table:table-row>'

    table = f'<table:table table:name="S">{"".join(row(*each) for each in rows)}</table:table>'
    table = table.replace('"string"><text:p>merged', '"string" table:number-rows-spanned="2"><text:p>merged')
    content = f"<office:document-content><office:spreadsheet>{table}</office:spreadsheet></office:document-content>"
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def cells_of(rows):
    place = 0
    for count, column, text in rows:
        yield from ((row, column, text) for row in range(place, place + count) if text)
        place += count


def xlsb(rows):
    def number(value):
        return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)

    def record(kind, data=b""):
        return number(kind) + number(len(data)) + data

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    def links(*targets):
        each = (
            f'<Relationship Id="r{index}" Type="x/{kind}" Target="{path}"/>'
            for index, (kind, path) in enumerate(targets)
        )
        return f"<Relationships>{''.join(each)}</Relationships>"

    cells, texts = list(cells_of(rows)), [text for *_, text in rows]
    size = record(148, struct.pack("<4I", 0, cells[-1][0], 0, max(column for _, column, _ in cells)))
    data = (
        record(0, struct.pack("<I13x", row)) + record(7, struct.pack("<3I", column, 0, texts.index(text)))
        for row, column, text in cells
    )
    strings = (record(19, b"\0" + wide(text)) for text in texts)
    sheets = record(156, struct.pack("<II", 0, 1) + wide("r0") + wide("S"))
    return zipped(
        {
            "_rels/.rels": links(("officeDocument", "xl/workbook.bin")),
            "xl/_rels/workbook.bin.rels": links(
                ("worksheet", "worksheets/s.bin"), ("sharedStrings", "sharedStrings.bin")
            ),
            "xl/workbook.bin": sheets + record(144) + record(132),
            "xl/sharedStrings.bin": record(159, struct.pack("<II", len(cells), len(texts))) + b"".join(strings),
            "xl/worksheets/s.bin": record(129) + size + record(145) + b"".join(data) + record(146) + record(130),
        }
    )


@pytest.mark.parametrize("build", [ods, xlsb])
def test_other_kinds_of_workbook_have_the_same_limits(api, file, build):
    def read(*rows):
        return api.read(file(build([(1, 0, "name"), *rows]), f"book.{build.__name__}"))

    assert columns(read((2, 0, LONG), (1_000_000, 0, ""))) == {"name": [LONG] * 2}
    with pytest.raises(errors.LimitError, match="expand to more than 256 MB"):
        read((9000, 0, LONG))
    with pytest.raises(errors.LimitError, match="spans 38,000,076 cells"):
        read((1_000_000, 0, ""), (1, 37, "stray"))


def test_an_ods_file_is_read_with_its_merged_cells(api, file):
    path = file(ods([(1, 1, "name"), (1, 1, "merged"), (1, 0, ""), (1, 1, "last")]), "book.ods")
    assert columns(api.read(path, fill_merged=True)) == {"name": ["merged", "merged", "last"]}


def test_the_shared_strings_of_an_xls_file_are_measured_as_xlrd_reads_them(shared, monkeypatch):
    for path in sorted((shared / "corpus" / "excel").glob("*.xls")):
        sheets = xlrd.open_workbook(path).sheets()
        size = sum(
            len(cell.value) for sheet in sheets for row in sheet for cell in row if cell.ctype == xlrd.XL_CELL_TEXT
        )
        monkeypatch.setattr(expansion, "MAX_EXPANDED_BYTES", size)
        CalamineWorkbook(File(path.name, DiskBlob(path)))
        monkeypatch.setattr(expansion, "MAX_EXPANDED_BYTES", size * 9 // 10)  # a formula's text is not shared
        with pytest.raises(errors.LimitError, match="shared strings"):
            CalamineWorkbook(File(path.name, DiskBlob(path)))


def test_an_xls_string_may_go_on_in_the_next_record_in_another_width():
    rich = struct.pack("<HBH", 2, 8, 1) + b"ab" + bytes(4)
    records = [bytes(8) + struct.pack("<HB", 5, 0) + b"abc", b"\1" + "dé".encode("utf-16-le") + rich, b"\1\0\0z"]
    assert list(_xls_lengths(records)) == list(map(len, xlrd.book.unpack_SST_table(records, 3)[0])) == [5, 2, 1]


def repeating(name, count):
    """A file with one long text in so many rows."""
    content, zeros = io.BytesIO(), pa.repeat(pa.scalar(0, pa.int32()), count)
    if name.endswith(".xml"):
        return f'<!DOCTYPE rows [<!ATTLIST r text CDATA "{LONG}">]><rows>{"<r/>" * count}</rows>'
    if name.endswith(".avro"):
        kind = {"type": "enum", "name": "E", "symbols": [LONG]}
        described = {"type": "record", "name": "R", "fields": [{"name": "text", "type": kind}]}
        fastavro.writer(content, described, [{"text": LONG}] * count)
    elif name.endswith(".parquet"):
        pq.write_table(pa.table({"text": pa.DictionaryArray.from_arrays(zeros, [LONG])}), content, store_schema=False)
    else:
        array = {
            "dictionary": lambda: pa.DictionaryArray.from_arrays(zeros, [LONG]),
            "runs": lambda: pa.RunEndEncodedArray.from_arrays([count], [LONG]),
            "views": lambda: pl.Series([LONG]).gather([0] * count).to_arrow(compat_level=pl.CompatLevel.newest()),
        }[name.partition(".")[0]]()
        with pa.ipc.new_stream(content, pa.schema({"text": array.type})) as writer:
            writer.write(pa.table({"text": array}))
    return content.getvalue()


@pytest.mark.parametrize("name", ["a.xml", "a.avro", "a.parquet", "dictionary.arrows", "runs.arrows", "views.arrows"])
def test_a_long_value_that_other_formats_repeat_is_refused(api, file, name):
    with pytest.raises(errors.LimitError, match="expand to more than"):
        api.read(file(repeating(name, 70_000), f"many/{name}")).collect()
    assert columns(api.read(file(repeating(name, 3), name))) == {"text": [LONG] * 3}


def test_an_avro_file_has_the_limit_of_other_compressed_files(api, file):
    fastavro.writer(content := io.BytesIO(), "null", [None])
    # The one block's count of records, which take no bytes, becomes 2 ** 40.
    bomb = content.getvalue()[:-18] + b"\x80" * 5 + b"\x40" + content.getvalue()[-17:]
    with pytest.raises(errors.LimitError, match="unpacks to more than"):
        api.read(file(bomb, "nulls.avro"))
