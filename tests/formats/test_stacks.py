"""The files of a stack are read the same way."""

import datetime as dt
import json
from decimal import Decimal

import pytest

from lite import errors
from tests.support.oracles import columns, flow, notices


@pytest.fixture
def stack(file, tmp_path):
    def write(*contents, suffix="csv"):
        for number, content in enumerate(contents):
            file(content if isinstance(content, str) else json.dumps(content), f"in/{number}.{suffix}")
        return tmp_path / "in"

    return write


def one_column(*files):
    return ["k,v\n" + "".join(f'x,"{value}"\n' for value in values.split()) for values in files]


@pytest.mark.parametrize("settings", [{}, {"bad_files": "skip"}], ids=["plain", "checked first"])
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["1.250,50", "1.250", "7"], [1250.5, 1250, 7]),
        (["1.250", "2,5"], [1250, 2.5]),
        (["1,250", "2,5"], [1.25, 2.5]),
        (["1,250", "2.5"], [1250, 2.5]),
        (["1.250", "2.500"], [1.25, 2.5]),
        (["2,5", "1.250 " * 400 + "0.125"], [2.5, *[1.25] * 400, 0.125]),
        (["1.250", "7 " * 400 + "2,5"], [1250, *[7] * 400, 2.5]),
        (["2,5", "2.5", "1.250"], ["2,5", "2.5", "1.250"]),
        (["03/04/2026", "31/01/2026"], [dt.date(2026, 4, 3), dt.date(2026, 1, 31)]),
        (["03/04/2026", "01/31/2026"], [dt.date(2026, 3, 4), dt.date(2026, 1, 31)]),
        (["03.04.2026", "01.31.2026"], [dt.date(2026, 3, 4), dt.date(2026, 1, 31)]),
        (["03/04/2026", "31/01/2026", "01/31/2026"], ["03/04/2026", "31/01/2026", "01/31/2026"]),
        (["9007199254740993", "1.5 1e-7"], [Decimal(9007199254740993), Decimal("1.5"), Decimal("1e-7")]),
        (["0.12345678901234567891", "0.1"], [Decimal("0.12345678901234567891"), Decimal("0.1")]),
    ],
    ids=range(14),
)
def test_files_agree_on_what_their_text_means(api, stack, files, expected, settings):
    assert columns(api.read(stack(*one_column(*files)), **settings))["v"] == expected


def test_a_chosen_type_follows_the_other_files_too(api, stack):
    as_float = {"v": {"type": "Float64"}}
    assert columns(api.read(stack(*one_column("2,5", "1.250")), columns=as_float))["v"] == [2.5, 1250]
    path = stack(*one_column("2,5", "1.250", "2.5"))
    with pytest.raises(errors.DataError, match="1.csv.*ambiguous"):
        api.read(path, columns=as_float).collect()
    assert "ambiguous as a number" in notices(api.read(path))


def test_a_format_adopted_from_other_files_is_kept_when_another_column_becomes_text(api, stack):
    path = stack('k,v\nx,"2,5"\n', "k,v\n1,1.250\n")
    assert columns(api.read(path)) == {"k": ["x", "1"], "v": [2.5, 1250]}


@pytest.mark.parametrize("last", [{"results": [], "count": 0}, {"results": None}, []], ids=range(3))
def test_an_empty_page_adds_nothing(api, stack, last):
    read = api.read_outputs(stack({"results": [{"n": 1}], "count": 1}, last, suffix="json"))
    assert columns(read.rows) == {"n": [1]}
    assert columns(read.files)["rows"] == [1, 0]


def test_an_empty_list_may_be_the_records(api, file):
    with pytest.raises(errors.FileError, match='"results" is empty'):
        api.read(file('{"results":[],"count":0}', "a.json"))
    with pytest.raises(errors.FileError, match='"data" is empty') as caught:
        api.read(file('{"data":[],"links":[{"rel":"self"}]}', "a.json"))
    assert [choice.value for choice in caught.value.choices] == ["data", "links", "$"]
    assert columns(api.read(file('{"users":[{"n":1}],"errors":[]}', "a.json"))) == {"n": [1]}
    assert columns(api.read(file('{"id":1,"parts":[]}', "a.json")))["id"] == [1]


def test_documents_that_may_be_records_themselves_are_asked_about(api, stack):
    path = stack({"id": 1, "items": [{"s": 1}]}, {"id": 2, "items": []}, suffix="json")
    with pytest.raises(errors.FileError, match="a row may be a file") as caught:
        api.read(path)
    items, whole = (columns(api.read(path, record_path=choice.value)) for choice in caught.value.choices)
    assert (items, whole) == ({"s": [1]}, {"id": [1, 2], "items": [[{"s": 1}], []]})


def test_a_list_of_plain_values_is_no_list_of_records_where_it_is_empty(api, stack):
    path = stack({"n": 1, "aliases": []}, {"n": 2, "aliases": ["x"]}, suffix="json")
    assert columns(api.read(path)) == {"n": [1, 2], "aliases": [[], ["x"]]}


def test_xml_files_that_differ_in_their_rows_are_asked_about(api, stack):
    item = "<item><s>1</s></item>"
    path = stack(f"<order><id>1</id>{item * 2}</order>", f"<order><id>2</id>{item}</order>", suffix="xml")
    with pytest.raises(errors.FileError, match="which element is a row"):
        api.read(path)
    assert columns(api.read(path, row_element="order"))["id"] == [1, 2]


def test_notes_beside_the_data_are_not_stacked(api, stack, file):
    path = stack("a,b\n1,2\n")
    file("Exported data\nAsk Ann\n", "in/README.txt")
    file("a,b\n3,4\n", "in/more.txt")
    assert columns(api.read(path)) == {"a": [1, 3], "b": [2, 4]}
    file("Exported data\nAsk Ann\n", "in/about.txt")
    with pytest.raises(errors.FileError, match="about.txt.*may be a note") as caught:
        api.read(path)
    assert columns(api.read(path, pattern=caught.value.choices[0].value)) == {"a": [1], "b": [2]}


def test_an_empty_page_is_not_new_to_a_cursor(api, stack, tmp_path):
    stack({"results": [{"n": 1}]}, {"results": []}, suffix="json")
    steps = flow(("read", "read", {"path": "in", "cursor": "pages"}), ("write", "write", {}, "read"))
    for expected in ["n\n1\n", "n\n"]:
        api.open_flow(steps, files=tmp_path).run()
        assert (tmp_path / "output.csv").read_text() == expected
