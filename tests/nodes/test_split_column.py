import datetime as dt
import re

import pytest
from hypothesis import given, settings, strategies as st

import lite
from lite import errors
from tests.support.steps import after, cells, told


def split(api, texts, **given):
    result = after(api, "split_column", {"column": "t", **given}, cells(t__String=texts))
    return [list(row) for row in zip(*result.values(), strict=True)]


@pytest.mark.parametrize(
    ("given", "texts", "rows"),
    [
        ({}, ["a, b,c", "d", None, ",e"], [["a", "b", "c"], ["d", None, None], [None] * 3, [None, "e", None]]),
        ({"at": "first"}, ["a,b,c", "d"], [["a", "b,c"], ["d", None]]),
        ({"at": "first"}, ["1,2,3"], [[1, "2,3"]]),
        ({"at": "last", "delimiter": " "}, [" Ann  van  Dijk ", "Bo"], [["Ann  van", "Dijk"], ["Bo", None]]),
        ({"by": "pattern", "pattern": r"(\d)+", "parts": 2}, ["a12b3c"], [["a", "b3c"]]),
        ({"by": "position", "positions": "2, -2"}, ["abcdef", "abc"], [["ab", "cd", "ef"], ["ab", None, "c"]]),
        ({"by": "digits"}, ["26cm x 2.5cm"], [[26, "cm x", 2.5, "cm"]]),
        ({"by": "groups", "pattern": r"[(](\w+)\)(?:-(\d))?"}, ["(a)-1", "b"], [["(a)-1", "a", 1], ["b", None, None]]),
        ({"delimiter": "|"}, ["007|2026-01-31|1.10", "8|2026-02-01|1.1"], [["007", dt.date(2026, 1, 31), "1.10"], ["8", dt.date(2026, 2, 1), "1.1"]]),
    ],
)  # fmt: skip
def test_the_ways_to_split(api, given, texts, rows):
    assert split(api, texts, **given) == rows


def test_a_late_value_keeps_a_part_as_text(api):
    assert split(api, ["a,1"] * 300 + ["a,01"])[-2:] == [["a", "1"], ["a", "01"]]


def test_names_and_places():
    table = cells(**{"^a$": [1], "t__String": ["x,y,z"], "t 2": [2]})
    result = after(lite, "split_column", {"column": "t", "names": ["*"], "keep": True}, table)
    assert result == {"^a$": [1], "t": ["x,y,z"], "*": ["x"], "t 2_2": ["y"], "t 3": ["z"], "t 2": [2]}
    assert list(result) == ["^a$", "t", "*", "t 2_2", "t 3", "t 2"]


def test_what_is_told_and_refused():
    table = cells(t__String=["a,01/02/2026,c", "d,03/04/2026"])
    assert "1 row had more than 2 parts" in told(lite, "split_column", {"column": "t", "parts": 2}, table)
    assert "day-first or month-first" in told(lite, "split_column", {"column": "t"}, table)
    with pytest.raises(errors.DataError, match='"a" in column "t 1" does not fit Int64'):
        split(lite, ["a,b"], types={"t 1": {"type": "Int64"}})
    with pytest.raises(errors.LimitError, match="301 parts"):
        split(lite, ["," * 300])


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.text("ab-é", min_size=1, max_size=8), min_size=1, max_size=8), st.integers(2, 4))
def test_a_pattern_splits_as_python_does(texts, parts):
    expected = [
        [part or None for part in [*re.split("-+", text, maxsplit=parts - 1), *[""] * parts][:parts]] for text in texts
    ]
    assert split(lite, texts, by="pattern", pattern="-+", parts=parts) == expected
