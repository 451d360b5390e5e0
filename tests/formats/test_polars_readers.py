"""`read_csv` and its like mean what they mean in Polars."""

import gzip
from decimal import Decimal

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, strategies as st

import lite
from lite import errors
from tests.support.oracles import columns, notices
from tests.support.remote import evaluate
from tests.support.snippet_runs import differences
from tests.support.snippets import plain

CASES = [
    ("a,b,c,d,e,f,g,h,i\n7,+5,1.,.5,1e3,inf,NaN,TRUE,1_0\n-3,6,2,1,1E-2,-inf,nan,false,2\n", ""),
    ('a,b,c,d,e,f\n 1,1 ,"1","", ,Inf\n2,2,"2",x,3,1\n', ""), ("a,b,c,d\n+1.5,1e,-.5e+3,infinity\n", ""), ("a;b\n1;2\n", ""),
    ("a,b\n1,x\n\n,\n2\n\n", ""), ("a\n1\n\n2\n\n", ""), ("\n\na,b\n1,2", ""), ("a,b\n1\n2,x\n", ""), ("a,a,a, b\n1,2,3,4\n", ""), ("a,b\n", ""), ("a,b", ""),
    ("\ufeffa,b\r\n1,x\r\n2,y\r\n", ""), ("a,b\r\n1,x\r\n2,y\n", ""), ('"a\nb","c,d"\n"x\n\ny","é,""\n"\n', ""), ('a,b\n1, "x"\n', ""), ("a,b\n1,x\ry\n", ""),
    ("Sales,2026\nregion,amount\nN,1\nS,2\nTotal,3\n", ""), ("a,b\n1,2\na,b\n3,4\n", ""), ('a,b\n1,\n"",""\n', ""), ('a,b\nx,\n"",""\n', "empty_string_is_null=False"),
    ("a,b\n1,x\n1,x,y\n", "truncate_ragged_lines=True"), ("1,2\n3,4,5\n", "has_header=False"), ("\ufeff1,2\n3,4\n", "has_header=False, new_columns=['x', 'y']"),
    ('a,b\n1,NA\n"NA",2\n', "null_values='NA'"), ("a,b\n1,NA\nNA,2\n", "null_values={'b': 'NA'}"), ("a,b\n-,?\n1,x\n", "null_values=['-', '?']"),
    ('#x\na,b\n#y,"\n1,#2\n', "comment_prefix='#'"), ('"x\ny"\na,b\n1,2\n3,4', "skip_rows=1, skip_rows_after_header=1"), ('x"\n\na,b\n1,2\n', "skip_lines=2"),
    ("a;b\n1,5;2.5\n", "separator=';', decimal_comma=True"), ("a:b~'x:~y':1~z:2~", "separator=':', quote_char=\"'\", eol_char='~'"), ('a\tb\n"x\t"y"\n', "separator='\\t', quote_char=None"),
    ("a,b\n2026-01-31,10:00\n", ""), ("a,b\n2026-01-31,10:00\n", "try_parse_dates=False"),
    ("a,b,c,d,e,f,g\n2024-01-02,02/01/2024,2024-01-02 10:00,2024-01-02T10:00:00Z,10:00:00,10:00,2024/01/02\n,,,,,,\n", "try_parse_dates=True"),
    ("a,b,c,d,e\n02.01.2024 10:00:01,2024-01-02T10:00:00.123456+02:00,2024-13-45,01/13/2024,2024-1-2\n", "try_parse_dates=True"),
    ("a,b\n1,2\n2.5,x\n", "infer_schema_length=1, ignore_errors=True"), ("a\n" + "1\n" * 150 + "x\n", "infer_schema_length=None"), ("a\n" + "1\n" * 150 + "x\n", "ignore_errors=True"),
    ("a\n1\n", "infer_schema=False"), ("a\n1\n", "infer_schema_length=0"), ("a,b\n 1,1.\n+2,  \n300,x\n", "schema_overrides=[pl.Int8, pl.Float32], ignore_errors=True"),
    ("a,b,c\n02/01/2024,2024-01-02,1.5\n", "schema_overrides={'a': pl.Date, 'b': pl.Datetime, 'c': pl.Decimal(9, 2), 'z': pl.Int8}"), ("a\nS\n\n", "schema_overrides={'a': pl.Enum(['L', 'S'])}"),
    ("a,b\n1,2\n", "schema={'b': pl.String, 'a': pl.Float64}"), ("1,2\n", "schema={'x': pl.String, 'y': pl.Int8}, has_header=False"), ("", "schema={'x': pl.Int8}, has_header=False"),
    ("a,b\n1,2\n", "schema={'b': pl.Int8, 'c': pl.Date}, extra_columns='ignore', missing_columns='insert'"), ("a,b\n1,2\n", "new_columns=['x', 'y'], schema_overrides={'x': pl.String}"),
    ("a,b,c\n1,2,3\n4,5,6\n", "columns=['c', 'a'], row_index_name='i', row_index_offset=5, n_rows=1"), ("a,b,c\n1,2,3\n", "columns=[0, 2]"),
    ("a,b\n1,2\n", "with_column_names=lambda names: [name.upper() for name in names], low_memory=True, glob=True"),
]  # fmt: skip


def test_read_csv_gives_what_polars_gives(api):
    assert not differences(api, [f"pl.read_csv({text.encode()!r}, {arguments})" for text, arguments in CASES])


FIELDS = st.sampled_from(
    ["", "1", "-20", "2.5", "1e3", "true", "x", " ", "é", '""', '"1"', '"a,b"', '"a""b"', '"a\nb"', "NA", "2026-01-31"]
)


@given(
    st.lists(st.lists(FIELDS, max_size=3), max_size=5),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
    st.sampled_from([None, "NA"]),
)
def test_read_csv_gives_what_polars_gives_for_any_rows(rows, end, try_parse_dates, null_values):
    content = "".join(",".join(row) + end for row in [["a", "b", "c"], *rows]).encode()
    ours, theirs = (
        plain(each.read_csv(content, try_parse_dates=try_parse_dates, null_values=null_values), each)
        for each in (lite, pl)
    )
    assert ours == theirs


def test_read_csv_takes_files_of_every_kind(api, file, tmp_path):
    first, second = file("a,b\n1,x\n", "in/1.csv"), file(gzip.compress(b"a,b\n2.5,y\n"), "in/2.csv.gz")
    expected = {"a": [1.0, 2.5], "b": ["x", "y"]}
    assert columns(api.scan_csv([first, second], include_file_paths="from")) == expected | {
        "from": [str(first), str(second)]
    }
    assert columns(api.scan_csv(f"{tmp_path}/in/*")) == columns(api.scan_csv(tmp_path / "in")) == expected
    assert (
        columns(evaluate(api, r"pl.read_csv(__import__('io').StringIO('a\né\n'))"))
        == columns(api.read_csv(b"a\n\xe9\n", encoding="windows-1252"))
        == {"a": ["é"]}
    )
    assert api.read_csv(b"a\n\xe9\n", encoding="utf8-lossy").write_csv() == "a\n\ufffd\n"


def test_read_csv_names_what_it_changes_or_cannot_name(api, file):
    path = file(",code,long\n0,00420,99999999999999999999\n")
    assert columns(api.read_csv(path)) == {"column_0": [0], "code": [420], "long": [Decimal(10**20 - 1)]}
    assert '"code" became numbers and lost their leading zeros' in notices(api.read_csv(path))
    assert notices(api.read_csv(path, schema_overrides={"code": "String"})) == ""
    assert columns(api.read(path))["code"] == ["00420"]


@pytest.mark.parametrize(
    ("content", "arguments", "error", "message"),
    [
        (b"a,b\n1,x\n1,x,y\n", {"ignore_errors": True}, errors.FileError, "line 3: the row has 3 fields.*truncate_ragged_lines"),
        (b'a,b\n1,"x\n2,y\n', {}, errors.FileError, "line 2: a quote is opened"), (b'a,b\n"x" y,1\n', {}, errors.FileError, "line 2: a quoted field"),
        (b"a\nx\n\xe9\n", {}, errors.FileError, "line 3: it is not UTF-8"), (b"", {}, errors.NoDataError, "is empty"),
        (b"a\n" + b"1\n" * 100 + b"2.5\n", {}, errors.DataError, '"a" holds "2.5", which does not fit Int64'),
        (b"a,b\n1,2\n", {"schema": {"a": "Int8"}}, errors.SchemaError, 'also has "b"'), (b"a,b\n1,2\n", {"new_columns": ["x"]}, errors.SchemaError, "2 columns"),
        (b"a\n1\n", {"separator": "||"}, errors.SettingsError, "`separator`"), (b"a\n1\n", {"bad_rows": "reject"}, errors.UnsupportedError, "bad_rows"),
    ],
)  # fmt: skip
def test_read_csv_refuses_what_polars_refuses(api, content, arguments, error, message):
    with pytest.raises(error, match=message):
        api.read_csv(content, **arguments).collect()
    with pytest.raises((pl.exceptions.PolarsError, TypeError, ValueError)):
        pl.read_csv(content, **arguments)


def test_text_in_json_stays_text(api):
    record = '{"day": "2026-01-31", "code": "12", "n": 1, "size": "S"}'
    calls = [
        f"pl.read_json(b'[{record}]')",
        f"pl.read_ndjson(b'{record}', row_index_name='i', schema_overrides={{'size': pl.Enum(['S'])}})",
    ]
    assert not differences(api, calls)


def test_read_excel_chooses_sheets_and_keeps_every_row(api, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "shop.xlsx") as book:
        sheets = {
            "Orders": [["code", "n"], ["12", 1], ["13", 2], ["Total", 3], ["Checked by Ann"]],
            "Days": [["Report"], ["day"], ["2026-01-31"]],
        }
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    orders = {"code": ["12", "13", "Total", "Checked by Ann"], "n": [1, 2, 3, None]}
    assert columns(api.read_excel(path)) == columns(api.read_excel(path.read_bytes(), sheet_id=1)) == orders
    for arguments in [
        {},
        {"sheet_id": 2},
        {"sheet_id": 2, "has_header": False},
        {"sheet_name": "Days", "read_options": {"header_row": 1}},
        {"columns": ["n", "code"]},
    ]:
        assert columns(api.read_excel(path, **arguments)) == pl.read_excel(path, **arguments).to_dict(as_series=False)
    assert list(api.read_excel(path, sheet_id=0)) == ["Orders", "Days"]
    assert (
        list(api.read_excel(path, sheet_id=[2, 1]))
        == list(api.read_excel(path, sheet_name=["Days", "Orders"]))
        == ["Days", "Orders"]
    )
    with pytest.raises(errors.SettingsError, match="from 1 to 2"):
        api.read_excel(path, sheet_id=3)
