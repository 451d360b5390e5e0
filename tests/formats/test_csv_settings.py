import datetime as dt
import gzip

import pytest

from lite import errors
from tests.support.oracles import columns, notices, table


def test_quotes_separators_and_row_endings_can_be_chosen(api, file):
    read = api.read(file("a:b~'x:~y':1~z:2~"), separator=":", quote="'", row_end="~")
    assert columns(read) == {"a": ["x:~y", "z"], "b": [1, 2]}
    assert columns(api.read(file('a,b\n"x,1\n'), quote="")) == {"a": ['"x'], "b": [1]}
    assert columns(api.read(file("a\nŁódź\n".encode("cp1250")), encoding="windows-1250")) == {"a": ["Łódź"]}
    assert columns(api.read(file("x,y\nz,w\na,b\n1,2\n"), skip_rows=2)) == {"a": [1], "b": [2]}


def test_settings_as_they_are_typed(api, file):
    path = file("é\t1\r\n".encode("latin-1"))
    read = api.read(path, separator="\\t", row_end="\\r\\n", encoding="ISO-8859-1", has_header=False)
    assert columns(read) == {"Column 1": ["é"], "Column 2": [1]}


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", b"t,n\nCr\xe8me \xc3\xa9,1\n"), ("a.ndjson", b'{"t": "Cr\xe8me \xc3\xa9", "n": 1}')]
)
def test_lossy_utf8_counts_what_it_replaces(api, file, name, content):
    read = api.read(file(content, name), encoding="utf8-lossy")
    assert columns(read) == {"t": ["Cr\ufffdme é"], "n": [1]}
    assert "1 unreadable character" in notices(read)


def test_the_rows_that_decide_the_types_can_be_limited(api, file):
    path = file("n\n" + "1\n" * 400 + "1.5\n" + "2\n" * 400 + "x\n")
    assert columns(api.read(path, infer_types=False))["n"][0] == "1"
    with pytest.raises(errors.DataError, match='line 402: "1.5" in column "n" does not fit Int64'):
        api.read(path, infer_rows=300).collect()
    assert sum(columns(api.read(path, infer_rows=500, bad_rows="reject"))["n"]) == 1201.5


def test_uneven_rows_are_truncated_or_padded_on_request_and_counted(api, file):
    read = api.read(file("a,b\n1,2,3\n4\n5,6\n"), uneven_rows=True)
    assert columns(read) == {"a": [1, 4, 5], "b": [2, None, 6]}
    assert "2 rows" in notices(read)


def test_rejects_have_file_line_reason_and_text(api, file):
    text = 'Title\n\nsku,qty\n"A\na",1\nB,two\n,\nC,3,x\nD\nE,5\n,6\n'
    rules = {"qty": {"type": "Int64"}, "sku": {"presence": "required"}}
    outputs = api.read_outputs(file(text), bad_rows="reject", columns=rules)
    assert [(row["file"], row["line"], row["raw"]) for row in table(outputs.rejects).to_pylist()] == [
        ("data.csv", 6, "B,two"),
        ("data.csv", 8, "C,3,x"),
        ("data.csv", 9, "D"),
        ("data.csv", 11, ",6"),
    ]
    assert columns(outputs.rows) == {"sku": ["A\na", "E"], "qty": [1, 5]}
    assert columns(outputs.rows.select(api.len())) == {"len": [2]}
    assert "Rejected 4 rows" in notices(outputs.rows)


@pytest.mark.parametrize("negative", ["(1,080.10)", "1,080.10-", "−1,080.10"])
def test_negative_numbers_in_accounting_format_are_read(api, file, negative):
    assert columns(api.read(file(f'a,n\nx,5.5\ny,"{negative}"\n')))["n"] == [5.5, -1080.1]


def test_a_unit_is_dropped_only_on_request(api, file):
    path = file('a,n\nx,"$1,250.75"\ny,-$80.10\n')
    (notice,) = api.read(path).collect().notices
    assert (notice.choices[0].path, notice.choices[0].value) == (("columns", "n", "unit"), "$")
    assert columns(api.read(path, columns={"n": {"unit": "$"}}))["n"] == [1250.75, -80.1]
    with pytest.raises(errors.DataError, match='"€5"'):
        api.read(file("a,n\nx,$1\ny,€5\n"), columns={"n": {"unit": "$", "type": "Int64"}}).collect()


def test_other_columns_show_what_a_comma_means(api, file):
    assert columns(api.read(file('n,x\n"1,500",2.5\n7,3.25\n')))["n"] == [1500, 7]
    assert columns(api.read(file("n;x\n1,500;2,5\n7;3,25\n")))["n"] == [1.5, 7]


def test_a_date_written_as_a_number(api, file):
    assert columns(api.read(file("d\n20260131\n"), columns={"d": {"date_format": "%Y%m%d"}})) == {
        "d": [dt.date(2026, 1, 31)]
    }


@pytest.mark.parametrize("name", ["a.csv.gz", "a.TSV.gzip", "a.csv", "export"])
def test_gzip_is_found_by_content(api, file, name):
    assert columns(api.read(file(gzip.compress(b"a\tb\n") + gzip.compress(b"1\t2\n"), name))) == {"a": [1], "b": [2]}


def test_a_gzip_that_is_truncated_or_expands_too_much_is_refused(api, file):
    with pytest.raises(errors.FileError, match="a.csv.gz is damaged"):
        api.read(file(gzip.compress(b"n\n" + b"1\n" * 9999)[:-12], "a.csv.gz"))
    with pytest.raises(errors.LimitError, match="300 times its size"):
        api.read(file(gzip.compress(bytes(20 << 20)) * 200, "b.csv.gz"))


def test_lines_of_text(api, file):
    assert columns(api.read(file('a,"b\r\n\n007', "app.log"))) == {
        "fileName": ["app.log"] * 3,
        "value": ['a,"b', "", "007"],
    }
