"""Beside numbers, true is 1 and false is 0."""

import polars as pl
import pytest

from tests.support.oracles import columns, flow, table

DATA = {"flag": [True, False, None], "n": [5, 0, 1], "x": [0.5, 0.0, 1.0]}


@pytest.mark.parametrize(
    "step",
    [
        lambda api, frame: frame.select(one=api.col("flag") == 1, same=api.col("flag") == api.col("n")),
        lambda api, frame: frame.unpivot(["flag", "n"]),
        lambda api, frame: frame.unpivot(),
        lambda api, frame: api.concat([frame.select(n="flag"), frame.select("n")], how="vertical_relaxed"),
    ],
)
def test_booleans_combine_with_numbers_as_in_polars(api, step):
    assert pl.DataFrame(table(step(api, api.from_dict(DATA)))).equals(step(pl, pl.from_dict(DATA)))


def test_a_formula_compares_booleans_with_numbers_and_unpivot_warns(api):
    opened = api.open_flow(
        flow(
            ("in", "sql", {"query": "from (values (true, 5), (false, 6)) t(flag, n)"}),
            ("kept", "filter", {"mode": "formula", "formula": "[flag] = 1"}, "in"),
            ("long", "unpivot", {}, "kept"),
        )
    )
    assert columns(opened.frame("long")) == {"variable": ["flag", "n"], "value": [1, 5]}
    assert [notice.text for notice in opened.run().notices] == ['True and false became 1 and 0 in "value".']
