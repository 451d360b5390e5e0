"""The list of a column's values, and the groups of near-duplicates."""

from collections import Counter

import msgspec
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, strategies as st

import lite
from lite.errors import LimitError
from lite.views.near_duplicates import MAX_VALUES, near_duplicates
from lite.views.values import value_counts
from tests.support.remote import evaluate
from tests.support.samples import every_type

_CALL = "__import__('msgspec').to_builtins(__import__('importlib').import_module('lite.views.{}').{}(pl.from_arrow(rows).lazy(), *args))"
TEXTS = st.sampled_from(["a", "A", "a ", "%", "it's", "", "null", "É", None])


def counts(api, rows, *args):
    return evaluate(api, _CALL.format("values", "value_counts"), rows=rows, args=list(args))


def groups(api, column, method, replaced=()):
    args = ["c", method, 2, list(replaced)]
    found = evaluate(api, _CALL.format("near_duplicates", "near_duplicates"), rows=pa.table({"c": column}), args=args)
    return [[member["text"] for member in group] for group in found["groups"]]


@given(st.lists(TEXTS), st.sampled_from(["", "a", "%", "'", "é", "NULL"]), st.sampled_from(["common", "rare", "value"]))
def test_the_counts_are_those_of_a_counter(column, search, order):
    found = value_counts(lite.from_arrow(pa.table({"*": pa.array(column, pa.string())})), "*", search, order, 4)
    sign = {"common": -1, "rare": 1, "value": 0}[order]
    matching = [
        each for each in Counter(column).items() if search.lower() in ("null" if each[0] is None else each[0].lower())
    ]
    matching.sort(key=lambda each: (sign * each[1], each[0] is not None, each[0] or ""))
    assert [(each.text, each.rows) for each in found.values] == matching[:4]
    totals = len(set(column)), len(column), len(matching), sum(rows for _, rows in matching)
    assert (found.distinct, found.rows, found.matching, found.matching_rows) == totals


def test_every_type_has_a_list(api):
    rows = every_type()
    for name in rows.column_names:
        found = counts(api, rows.select([name]), name, "", "rare", 10)
        assert [(each["text"] is None, each["rows"]) for each in found["values"]] == [(True, 1), (False, 1), (False, 1)]


def test_numbers_are_sorted_as_numbers_and_a_huge_text_is_cut():
    rows = pa.table({"n": [10, 9, 100], "text": ["x" * 5_000, "", None]})
    assert [each["text"] for each in counts(lite, rows, "n", "", "value", 9)["values"]] == ["9", "10", "100"]
    assert [each["is_cut"] for each in counts(lite, rows, "text", "", "value", 9)["values"]] == [False, False, True]


@pytest.mark.parametrize(
    ("method", "together", "apart"),
    [
        (
            "fingerprint",
            [["Café Noir", "NOIR, CAFE", "cafe  noir ", "cafenoir"], ["USA", "U.S.A."], ["O'Neil", "oneil"]],
            [
                "C",
                "C++",
                "C#",
                "A+",
                "A-",
                "1.5",
                "15",
                "-15",
                "1/12",
                "11/2",
                "12/1",
                "$5",
                "€5",
                "",
                "-",
                "?",
                "कि",
                "की",
            ],
        ),
        (
            "spelling",
            [["Road", "Rood", "Rowd"], ["Gravel", "GRAVEL", "Gravle"], ["Москва", "Масква"], ["Room 12", "Rom 12"]],
            [
                "Room 13",
                "Wood",
                "NO",
                "NA",
                "100234",
                "100235",
                "Male",
                "Female",
                "Manchester Trail",
                "Manchester Urban",
            ],
        ),
        (
            "sound",
            [["Smith", "Smyth"], ["Catherine", "Kathryn"], ["Philip", "Fillip"], ["Knight", "Nite"]],
            ["Smart", "Peter", "東京", "大阪", "Room 1", "Room 11"],
        ),
    ],
)
def test_near_duplicates_are_grouped_under_the_most_common(api, method, together, apart):
    column = [text for group in together for text in [group[0], *group]] + apart + [None]
    found = groups(api, column, method)
    assert {group[0]: set(group) for group in found} == {group[0]: set(group) for group in together}


def test_a_tidy_spelling_wins_a_tie_and_replaced_values_are_left_out():
    assert groups(lite, ["OSLO", " Oslo", "oslo", "Oslo"], "fingerprint", ["oslo"]) == [["Oslo", "OSLO", " Oslo"]]
    assert groups(lite, pa.array([], pa.string()), "spelling") == []


def test_too_many_values_are_refused_and_long_ones_are_counted():
    many = lite.LazyFrame({"c": [str(n) for n in range(MAX_VALUES["spelling"] + 1)]})
    with pytest.raises(LimitError, match="group by fingerprint"):
        near_duplicates(many, "c", "spelling", 2)
    found = near_duplicates(lite.LazyFrame({"c": ["a" * 101, "A" * 101]}), "c", "sound", 2)
    assert msgspec.to_builtins(found) == {"groups": [], "total": 0, "too_long": 2}


def test_the_misspelled_bikes_of_a_public_challenge(shared):
    (file,) = (shared / "prep" / "2021-01" / "inputs").iterdir()
    bikes = [text.split(" - ")[1] for text in pl.read_csv(file)["Store - Bike"]]
    assert groups(lite, bikes, "spelling") == [
        ["Mountain", "Mountaen"],
        ["Road", "Rood", "Rowd"],
        ["Gravel", "Graval", "Gravle"],
    ]
