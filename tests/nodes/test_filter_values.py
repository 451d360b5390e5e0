"""Filter's ticked values, and its notice about a value that no row has."""

import datetime as dt

import polars as pl
import pyarrow as pa
import pytest

import lite
from lite.views.texts import as_text
from tests.support.oracles import flow
from tests.support.samples import every_type

AWKWARD = ["a, b", " a", "a", "", None, "${x}", '"q"', "null", "a\nb"]


def filtered(api, rows, *conditions):
    steps = flow(
        ("in", "external_data", {"name": "rows"}),
        ("it", "filter", {"conditions": list(conditions)}, "in"),
        ("out", "external_output", {"name": "kept"}, "it"),
    )
    result = api.open_flow(steps).run(inputs={"rows": rows})
    return pa.table(result.outputs["kept"]), [notice for notice in result.notices if notice.node == "it"]


@pytest.mark.parametrize("ticked", [["a, b", " a"], [""], [None], ["null", "${x}", '"q"', "a\nb", None]])
def test_ticked_values_are_exact_and_split_the_rows_in_two(api, ticked):
    values = [text and text.replace("${", "$${") for text in ticked]
    for operator, is_kept in (("one_of", True), ("none_of", False)):
        kept, notices = filtered(api, pa.table({"*": AWKWARD}), {"column": "*", "operator": operator, "values": values})
        assert kept["*"].to_pylist() == [text for text in AWKWARD if (text in ticked) == is_kept]
        assert notices == []


def test_a_value_of_any_type_is_found_by_the_text_that_the_grid_shows(api):
    rows = every_type().append_column("row", [[0, 1, 2]])
    shown = lite.from_arrow(rows).select(as_text(lite.named(name)) for name in rows.column_names).rows()
    for row in range(3):
        conditions = [
            {"column": name, "operator": "one_of", "values": [text]}
            for name, text in zip(rows.column_names[:-1], shown[row], strict=False)
        ]
        kept, notices = filtered(api, rows, *conditions)
        assert (kept["row"].to_pylist(), notices) == ([row], [])


@pytest.mark.parametrize(
    ("column", "condition", "path", "value"),
    [
        (["North", "South"], {"value": "north "}, ("value",), "North"),
        (["North", "a,b"], {"operator": "in", "value": "North, ab"}, ("value",), 'North,"a,b"'),
        (["North", "South"], {"operator": "none_of", "values": ["South", "Nrth"]}, ("values", 1), "North"),
        ([10, 25], {"value": "22"}, ("value",), "25"),
        ([dt.date(2026, 1, 31), dt.date(2026, 3, 1)], {"value": "2026-02-01"}, ("value",), "2026-01-31"),
        ([dt.datetime(2026, 1, 31, 8)], {"value": "2026-02-01"}, ("value",), "2026-01-31 08:00:00"),
    ],
)
def test_a_value_that_matches_nothing_is_told_with_the_nearest(column, condition, path, value):
    _, (notice,) = filtered(lite, pa.table({"c": column}), {"column": "c"} | condition)
    assert notice.level == "warning"
    assert [(choice.path, choice.value) for choice in notice.choices] == [(("conditions", 0, *path), value)]


@pytest.mark.parametrize(
    ("condition", "offers"),
    [
        ({"value": "${where}"}, 0),
        ({"operator": "in", "value": "Suth, ${where}"}, 0),
        ({"operator": "one_of", "values": ["Suth", "${where}"]}, 1),
    ],
)
def test_a_correction_never_replaces_a_parameter(condition, offers):
    steps = flow(
        ("in", "sql", {"query": "from (values ('North'), ('South')) t(c)"}),
        ("it", "filter", {"conditions": [{"column": "c"} | condition]}, "in"),
        parameters=[{"name": "where", "default": "Nrth"}],
    )
    notices = lite.open_flow(steps).run().notices
    assert 'The nearest value is "North"' in notices[-1].text
    assert [choice.label for notice in notices for choice in notice.choices] == ['Use "South"'] * offers


def test_a_value_that_is_late_or_written_in_another_way_is_not_told():
    rows = pl.DataFrame({"n": [1.5] * 20_000 + [7.0], "at": dt.datetime(2026, 1, 31, 8)})
    conditions = {"column": "n", "operator": "in", "value": "1.50, 7"}, {"column": "at", "value": "2026-01-31"}
    assert filtered(lite, rows, *conditions)[1] == []
    assert filtered(lite, rows.clear(), *conditions)[1] == []


def test_an_absent_value_to_exclude_is_no_warning():
    _, (notice,) = filtered(lite, pa.table({"c": ["North"]}), {"column": "c", "operator": "none_of", "values": ["x"]})
    assert (notice.level, notice.text) == ("info", 'No row has "x" in "c".')
