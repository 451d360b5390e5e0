"""Text with unusual separators, quotes or alignment."""

import pytest

from tests.formats.test_layouts import clicked, read
from tests.support.awkward import as_texts, offered, warnings_of

REPORT = """\
ACME LTD                 Stock list          Page 1

Item name     Added         Qty   Unit price
------------  ----------  -----  -----------
Hex bolt      2026-03-14     43         0.25
Washer                      168     1,200.75
\fACME LTD                 Stock list          Page 2

Item name     Added         Qty   Unit price
------------  ----------  -----  -----------
Wing nut, M4  2026-03-16      7         3.5

3 rows selected.
"""
STOCK = (
    ["Item name", "Added", "Qty", "Unit price"],
    [["Hex bolt", "2026-03-14", "43", "0.25"], ["Washer", None, "168", "1200.75"], ["Wing nut, M4", "2026-03-16", "7", "3.5"]],
)  # fmt: skip
XYZ = (["x", "y", "z"], [["1", "2.5", "a"], ["10", "3.5", "b"]])
DIALECTS = {
    "printed report": (REPORT, STOCK),
    "report with no rules": ("".join(line for line in REPORT.splitlines(True) if "--" not in line), STOCK),
    "no-break spaces": ("x\xa0\xa0\xa0y\xa0\xa0\xa0\xa0z\n1   2.5  a\n10  3.5  b\n", XYZ),
    "a database's print": (" x  |  y  | z\n----+-----+---\n  1 | 2.5 | a\n 10 | 3.5 | b\n(2 rows)\n", XYZ),
    "a box": ("+----+-----+---+\n| x  | y   | z |\n+----+-----+---+\n|  1 | 2.5 | a |\n| 10 | 3.5 | b |\n+----+-----+---+\n", XYZ),
    "markdown": ("| x | y | z |\n|---|:--|--:|\n| 1 | 2.5 | a |\n| 10 | 3.5 | b |\n", XYZ),
    "a rule in pieces": ("x,y,z\n--,---,-\n1,2.5,a\n10,3.5,b\n\n(2 rows affected)\n", XYZ),
    "protected names": ('="x",="y",="z"\n1,2.5,a\n10,3.5,b\n', XYZ),
    "aligned, with a comma in each row": ("Name, first  n\nLee, Ann     1\nEk, Bo       2\n", (["Name, first", "n"], [["Lee, Ann", "1"], ["Ek, Bo", "2"]])),
    "addresses": ("address\n12 High 4\n7 Low 9\n", (["address"], [["12 High 4"], ["7 Low 9"]])),
    "single spaces": ("x y z\n1 2.5 a\n10 3.5 b\n", XYZ),
    "runs of spaces": (" x  y z\n1     2.5 a\n  10 3.5    b\n", XYZ),
    "wide gaps": ("full name  n\nAnn Lee   1\nBo Ek  2\nCyrus van Dam    3\n", (["full name", "n"], [["Ann Lee", "1"], ["Bo Ek", "2"], ["Cyrus van Dam", "3"]])),
    "words in one column": ("full name\nAnn Lee\nBo  Ek\n", (["full name"], [["Ann Lee"], ["Bo  Ek"]])),
    "backslashes": ('a,b\n"24\\"",C:\\data\n"x\\\\","\\"y\\", z"\n', (["a", "b"], [['24"', "C:\\data"], ["x\\", '"y", z']])),
    "a path that ends in a backslash": ('a,b\n"C:\\",1\n"D:\\",2\n', (["a", "b"], [["C:\\", "1"], ["D:\\", "2"]])),
    "an escaped separator": ("a,b\n1,x\\,y\n2,z\n", (["a", "b"], [["1", "x,y"], ["2", "z"]])),
    "rows in quotes": ('"a,b"\n"1,""x, y"""\n"2,z"\n', (["a", "b"], [["1", "x, y"], ["2", "z"]])),
    "one quoted column": ('"last, first"\n"Doe, Jane"\n"Roe, Al"\n', (["last, first"], [["Doe, Jane"], ["Roe, Al"]])),
    "bare quotes": ('a\tb\n1\t"Big" box\n2\t5" nail\n', (["a", "b"], [["1", '"Big" box'], ["2", '5" nail']])),
    "real quotes with tabs": ('a\tb\n1\t"x\ny\tz"\n2\tw\n', (["a", "b"], [["1", "x\ny\tz"], ["2", "w"]])),
}  # fmt: skip


@pytest.mark.parametrize("kind", DIALECTS)
def test_a_dialect_is_found(api, file, kind):
    text, expected = DIALECTS[kind]
    assert as_texts(api.read(file(text, "a.txt"))) == expected


@pytest.mark.parametrize(
    ("separator", "middle", "expected"),
    [
        (",", '7,"24\\" screen"\n', [["7", '24" screen']]),
        ("\t", '7\t"Come in\n8\t6\' 2"\n', [["7", '"Come in'], ["8", "6' 2\""]]),
        ("|", '7|"Come in\n8|6\' 2"\n', [["7", '"Come in'], ["8", "6' 2\""]]),
        ("|", '7|"in|out"\n', [["7", "in|out"]]),
        (",", "n,text\n", []),
    ],
)
def test_what_the_first_and_last_rows_hide_is_found_while_reading(api, file, separator, middle, expected):
    many = f"1{separator}plain text\n" * 6000
    frame = api.read(file(f"n{separator}text\n{many}{middle}{many}"))
    assert frame.select("n").height == 12_000 + len(expected)
    assert as_texts(frame.filter(api.col("n") > 1))[1] == expected


@pytest.mark.parametrize("separator", ",;|\t")
def test_quotes_that_would_swallow_whole_rows_are_asked_about(file, separator):
    rows = [["1", '"Big box', "10"], ["2", "small", "20"], ["3", 'pipe 5"', "30"], ["4", "lid", "40"]]
    path = file("".join(separator.join(row) + "\n" for row in [["id", "name", "size"], *rows]))
    assert ("on line 2 join" if separator in ",;" else "as plain text") in warnings_of(path)[0].text
    assert clicked(path, "They are plain text")[1] == rows
    assert [row[0] for row in clicked(path, "They are quotes")[1]] == ["1", "4"]


@pytest.mark.parametrize("separator", ",;|\t")
def test_a_note_of_several_lines_is_not_asked_about(file, separator):
    path = file('id,note,size\n1,"Call first,\nthen ring, twice",10\n2,none,20\n'.replace(",", separator))
    assert (len(read(path)[1]), offered(path)) == (2, [])


def test_a_rare_separator_is_offered(file):
    assert clicked(file("a~b\n1~x\n2~y\n"), 'Split at "~"') == (["a", "b"], [["1", "x"], ["2", "y"]])


def test_cuts_split_a_line_that_has_no_spaces(file):
    assert read(file("AB0012x\nCD0345y\n", "a.txt"), has_header=False, layout={"cuts": [2, 6]})[1] == [
        ["AB", "0012", "x"],
        ["CD", "0345", "y"],
    ]
