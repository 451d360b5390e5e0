import datetime as dt
from decimal import Decimal

import duckdb
import pytest
from hypothesis import given, settings, strategies as st

import lite
from lite import errors
from tests.support.steps import after, cells, told, with_step


@pytest.mark.parametrize(
    ("start", "end", "given", "values"),
    [
        ("5", "1", {"step": -2}, ["5", "3", "1"]),
        ("0", "0.3", {"step": 0.1}, ["0.0", "0.1", "0.2", "0.3"]),
        ("0", "1", {"step": 0.5, "include_end": False}, ["0.0", "0.5"]),
        ("2026-01-02", "2026-01-05", {"unit": "weekday"}, ["2026-01-02", "2026-01-05"]),
        ("2026-01-01 09:00", "2026-03-01 08:00", {"unit": "month"}, ["2026-01-01 09:00:00", "2026-02-01 09:00:00"]),
        ("2026-01-01", "2026-01-02", {"unit": "hour", "step": 13}, ["2026-01-01 00:00:00", "2026-01-01 13:00:00"]),
        ("8:00", "08:45", {"unit": "minute", "step": 30}, ["08:00:00", "08:30:00"]),
        ("2", "1", {}, []),
    ],
)
def test_a_range_without_an_input(api, start, end, given, values):
    result = after(api, "generate_rows", {"start": start, "end": end, "name": "v", **given})
    assert list(result) == ["v"] and list(map(str, result["v"])) == values


def test_a_row_whose_range_is_empty_is_kept_and_told(api):
    table, given = cells(n=[2, 0, None, 1]), {"start": "1", "end_column": "n"}
    assert after(api, "generate_rows", given, table) == {"n": [2, 2, 0, None, 1], "Number": [1, 2, None, None, 1]}
    assert after(api, "generate_rows", given | {"include_end": False}, table)["Number"] == [1, None, None, None]
    assert after(api, "generate_rows", given | {"keep_empty": False}, table)["n"] == [2, 2, 1]
    assert "Kept 2 rows" in told(api, "generate_rows", given, table)


@pytest.mark.parametrize(
    ("kind", "given", "table"),
    [
        ("generate_rows", {"start": "1", "end": "9000000000000000000"}, cells(n=[1])),
        ("generate_rows", {"start": "1", "end": "9000000"}, cells(n=range(20))),
        ("fill_gaps", {"column": "t", "unit": "second"}, cells(t=["2026-01-01 00:00", "9999-01-01 00:00"])),
    ],
)
def test_a_runaway_size_is_refused(kind, given, table):
    with pytest.raises(errors.LiteError, match="too many rows"):
        after(lite, kind, given, table)


def test_gaps_are_filled_for_each_group_and_only_in_new_rows(api):
    table = cells(
        shop=["a", "a", None, "a"],
        day=["2026-04-30", "2026-02-28", "2026-03-31", None],
        sold=[None, 1, 5, 7],
        **{"stock__Decimal(9, 2)": [4, 2, 1, 3]},
    )
    given = {"column": "day", "unit": "month", "groups": ["shop"], "span": "table", "fill": "zero", "marker": "new"}
    result = after(api, "fill_gaps", given | {"fills": [{"column": "stock", "fill": "previous"}]}, table)
    ends = [dt.date(2026, 2, 28), dt.date(2026, 3, 31), dt.date(2026, 4, 30)]
    assert result == {
        "shop": ["a"] * 4 + [None] * 3,
        "day": [*ends, None, *ends],
        "sold": [1, 0, None, 7, 0, 5, 0],
        "stock": [Decimal(2), 2, 4, 3, None, 1, 1],
        "new": [False, True, False, False, True, False, True],
    }


def test_a_day_counts_as_present_at_any_time_and_text_is_completed():
    table = cells(t=["2026-01-01 18:00", "2026-01-02 07:00", "2026-01-04 06:00"], n=[1, 2, 6])
    assert after(lite, "fill_gaps", {"column": "t", "fill": "interpolate"}, table)["n"] == [1, 2, 4, 6]
    result = after(lite, "fill_gaps", {"column": "k", "groups": ["g"]}, cells(g=[1, 2], k=["a", "b"], n=[1, 2]))
    assert result == {"g": [1, 1, 2, 2], "k": ["a", "b", "a", "b"], "n": [1, None, None, 2]}


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.integers(-9, 9), min_size=1, max_size=6), st.integers(1, 3))
def test_no_row_is_lost_and_no_step_is_missing(numbers, step):
    missing = set(range(min(numbers), max(numbers) + 1, step)) - set(numbers)
    assert after(lite, "fill_gaps", {"column": "n", "step": step}, cells(n=numbers))["n"] == sorted(
        [*numbers, *missing]
    )


def test_a_range_exports_as_sql_that_needs_no_table():
    assert duckdb.sql(with_step(lite, "generate_rows", {"start": "1", "end": "2"}).to_sql("it")).fetchall() == [
        (1,),
        (2,),
    ]


def test_a_month_is_not_taken_for_a_time():
    with pytest.raises(errors.SettingsError, match="not a number, date or time"):
        after(lite, "generate_rows", {"start": "2026-01", "end": "2026-03"})
