import datetime as dt

import polars as pl
import pytest
from hypothesis import given, settings, strategies as st

import lite
from lite import errors
from tests.support.oracles import assert_same
from tests.support.steps import after, cells

SALES = cells(
    shop=["a", "a", "b", "a", "a", "a"],
    day=["2026-01-05", "2026-01-01", "2026-01-02", "2026-01-02", None, "2026-01-02"],
    n=[1.5, 2, 4, 8, 16, None],
)


def windows(api, table, *functions, **given):
    named = [{"column": "n", "name": f"f{at}", **each} for at, each in enumerate(functions)]
    result = after(api, "window", {"functions": named, **given}, table)
    return [result[each["name"]] for each in named]


def test_a_window_of_days_may_end_start_or_be_centred_at_the_row(api):
    days = {"function": "rolling_sum", "unit": "day", "by": "day", "size": 4}
    centred = days | {"align": "centre", "each_side": 3}
    functions = days, days | {"align": "start"}, centred, centred | {"function": "rolling_count"}
    assert windows(api, SALES, *functions, partition_by=["shop"]) == [
        [9.5, 2, 4, 10, None, 10],
        [1.5, 10, 4, 9.5, None, 9.5],
        [9.5, 10, 4, 11.5, None, 11.5],
        [2, 2, 1, 3, None, 3],
    ]


def test_three_months_hold_three_month_ends(api):
    table = cells(day=["2026-01-31", "2026-02-28", "2026-03-31", "2026-04-30", None], n=[1, 2, 4, 8, 16])
    months = {"function": "rolling_sum", "unit": "month", "by": "day"}
    assert windows(api, table, months, months | {"align": "centre"}) == [[1, 3, 7, 14, None], [3, 7, 14, 12, None]]


def test_the_functions_over_rows(api):
    table = cells(k=["a", "a", "b", "a", "a"], n=[1, 3, 0, None, 4.0])
    rolling = {"function": "rolling_sum", "edge": "partial", "size": 2}
    expected = [
        (rolling | {"align": "centre"}, [4, 4, 0, 7, 4]),
        (rolling | {"align": "start"}, [4, 3, 0, 4, 4]),
        ({"function": "percent_rank"}, [0, 0.5, 0, None, 1]),
        ({"function": "pct_change"}, [None, 2, None, None, None]),
        ({"function": "forward_fill"}, [1, 3, 0, 3, 4]),
        ({"function": "run_number"}, [1, 2, 1, 3, 4]),
        ({"function": "cum_mean"}, [1, 2, 0, None, 8 / 3]),
        ({"function": "share"}, [0.125, 0.375, None, None, 0.5]),
        ({"function": "nth"}, [3, 3, None, 3, 3]),
        ({"function": "len"}, [4, 4, 1, 4, 4]),
        ({"function": "count_distinct"}, [3, 3, 1, 3, 3]),
        ({"function": "percentile", "percent": 25}, [2, 2, 0, 2, 2]),
        ({"function": "concat_distinct", "column": "k"}, ["a", "a", "b", "a", "a"]),
    ]
    assert windows(api, table, *(each for each, _ in expected), partition_by=["k"]) == [
        values for _, values in expected
    ]


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(0, 3000), st.integers(-5, 5)), min_size=1, max_size=12),
    st.sampled_from(["sum", "mean", "max", "median", "count"]),
    st.sampled_from([("9d", None, "right"), ("2mo", "-1mo", "both"), ("3w", "0d", "left"), ("100h", "-50h", "none")]),
    st.sampled_from([None, "Europe/Oslo"]),
)
def test_rolling_is_that_of_polars(rows, function, span, zone):
    times = [dt.datetime(2026, 1, 28, 6) + dt.timedelta(hours=hours // 12 * 12) for hours, _ in sorted(rows)]
    data = pl.DataFrame({"t": times, "n": [n / 4 for _, n in rows]}).with_columns(
        pl.col("t").dt.replace_time_zone(zone)
    )

    def rolled(api):
        return getattr(api.col("n"), function)().rolling("t", period=span[0], offset=span[1], closed=span[2])

    assert_same(lite.from_arrow(data).select(rolled(lite)), data.select(rolled(pl)))


def test_a_window_of_time_needs_a_date():
    with pytest.raises(errors.SchemaError, match="A window of time needs a date"):
        windows(lite, SALES, {"function": "rolling_sum", "unit": "day", "by": "shop"})


def test_ranks_by_several_columns_and_groups_of_one_function(api):
    table = cells(k=["b", "A", "a", "a"], n=[1, 2, 2, 1])
    ranks = [{"function": "order_rank", "ties": ties} for ties in ("min", "max", "dense")]
    total = {"function": "sum", "has_own_groups": True, "partition_by": ["k"]}
    order = [{"column": "k"}, {"column": "n", "order": "desc"}]
    expected = [[4, 1, 1, 3], [4, 2, 2, 3], [3, 1, 1, 2], [1, 2, 3, 3]]
    assert windows(api, table, *ranks, total, order_by=order, ignore_case=True) == expected
