import polars as pl
import pytest

import lite
from lite.api import session
from tests.support.oracles import assert_same, flow

ROWS = pl.DataFrame({"key": ["a", None, "a", "b", "a", None], "at": [1, 5, None, 2, 1, 7], "n": [1, 2, 3, 4, 5, 6]})
FUNCTIONS = [{"function": "row_number"}, {"function": "cum_sum", "column": "n", "name": "n"}]


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("sort_rows", [False, True])
def test_the_newest_row_has_a_time_whatever_the_size_of_the_table(is_large, sort_rows, monkeypatch):
    if is_large:
        monkeypatch.setattr(session.current_session().engine.cache, "budget", 100)
    order = {"order_by": [{"column": "at", "order": "desc"}], "nulls_last": True, "sort_rows": sort_rows}
    steps = flow(
        ("in", "external_data", {"name": "t"}),
        ("window", "window", {"functions": FUNCTIONS, "partition_by": ["key"], **order}, "in"),
    )
    opened, inputs = lite.open_flow(steps), {"t": ROWS}
    expected = ROWS.with_columns(
        n=pl.Series([1, 8, 9, 4, 6, 6]), row_number=pl.Series([1, 2, 3, 1, 2, 1], dtype=pl.UInt32)
    )
    assert_same(opened.frame("window", inputs=inputs), expected[[5, 1, 3, 0, 4, 2]] if sort_rows else expected)
    assert (".join(" in opened.to_python(inputs=inputs)) == is_large
