"""The same rows give the same result, whatever the number of threads and in both runtimes."""

import datetime as dt
import math
import random
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate

import duckdb
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, strategies as st

import lite
from lite.api import session
from lite.flow.subflow import FLOW_LOADER
from lite.runtime.native import native_runtime
from tests.support.oracles import assert_same, columns, table
from tests.support.remote import evaluate


def amounts(count, groups):
    draw = random.Random(count)
    keys = [draw.randrange(groups) for _ in range(count)]
    return pa.table({"k": keys, "x": [draw.randint(-5_000, 500_000) / 100 for _ in keys]})


def test_sums_and_means_of_amounts_are_correctly_rounded(api):
    data = amounts(5_000, groups=200)
    frame, x = api.from_arrow(data), api.col("x")
    groups = pl.from_arrow(data).group_by("k").agg("x").sort("k")["x"].to_list()
    totals = list(map(math.fsum, groups))
    means = [total / len(group) for total, group in zip(totals, groups, strict=True)]
    assert columns(frame.group_by("k").agg(x.sum(), mean=x.mean()).drop("k")) == {"x": totals, "mean": means}
    assert columns(frame.select("k", x.sum().over("k")).unique().sort("k"))["x"] == totals
    assert list(frame.pivot("k", index=[], values="x", aggregate_function="sum", sort_columns=True).row(0)) == totals
    assert frame.select(x.sum()).item() == math.fsum(data["x"].to_pylist())


@given(st.lists(st.floats(-1e306, 1e306), max_size=12), st.randoms())
def test_a_sum_of_any_floats_is_accurate_in_any_order(api, values, draw):
    values += [-each for each in values[::3]]
    both = pa.table(
        {"a": pa.array(values, pa.float64()), "b": pa.array(draw.sample(values, len(values)), pa.float64())}
    )
    a, b = api.from_arrow(both).sum().row(0)
    assert a == b
    assert abs(a - math.fsum(values)) <= math.ulp(math.fsum(map(abs, values)))


def test_sums_at_the_limits_of_floats(api):
    cases = [
        ([1e16, 1.0, -1e16], 1.0), ([1e308, 1e308, -1e308], 1e308), ([1e308, 1e308], math.inf), ([5e-324] * 3, 1.5e-323),
        ([1e14, -5e13, -5e13, 0.01], 0.01), ([1.0, -math.inf], -math.inf), ([math.inf, -math.inf], math.nan),
        ([math.nan, 1.0], math.nan), ([None], 0.0),
    ]  # fmt: skip
    frame = api.from_dict({"k": list(range(len(cases))), "x": [values for values, _ in cases]}).explode("x")
    assert repr(columns(frame.group_by("k").sum())["x"]) == repr([total for _, total in cases])


def test_sums_in_sql_are_those_of_a_group_by(api):
    frame, x = api.from_arrow(amounts(2_000, groups=50)), api.col("x")
    expected = frame.group_by("k").agg(x.sum(), mean=x.mean(), some=x.filter(x > 9).sum(), whole=api.col("k").sum())
    query = "select k, SUM(x), avg(x), sum(x) filter (where x > 9), sum(k) from self group by all -- by k"
    assert frame.sql(query).rows() == expected.rows()
    assert frame.sql(query).columns[:3] == ["k", "sum(x)", "avg(x)"]
    beside = frame.sql("select distinct k, sum(x) over (partition by k) from self")
    assert beside.rows() == expected.select("k", "x").rows()


def test_a_virtual_table_gives_the_sums_of_its_frame(api):
    api.from_arrow(amounts(500, groups=9)).write_catalog_table("t")
    totals = api.read_catalog_table("t").group_by("k").agg(api.col("x").sum(), mean=api.col("x").mean())
    totals.write_catalog_table("v", write_mode="virtual")
    assert api.read_catalog_table("v").rows() == totals.rows()


def test_sums_in_sql_keep_their_types_and_nulls(api):
    frame = api.from_dict({"k": ["b", "a"], "x": [1.5, None], "d": [dt.datetime(2026, 1, 1)] * 2})
    query = "select sum(x), avg(x), sum(1.5), avg(d), sum(k = 'a') from self group by k having sum(1) > 0 order by k"
    day = dt.datetime(2026, 1, 1)
    assert frame.sql(query).rows() == [(None, None, Decimal("1.5"), day, 1), (1.5, 1.5, Decimal("1.5"), day, 0)]
    assert frame.sql("pivot (select k, x from self) on k in ('b') using sum(x)").rows() == [(1.5,)]
    assert frame.sql("select k from self group by k union all select '0'").rows()[-1] == ("0",)


MOVING = (
    "f.select(a=x.cum_sum().over('k'), b=x.cum_sum(reverse=True).over('k'), c=x.rolling_sum(20, min_samples=1).over('k'),"
    " d=x.rolling_mean(5, center=True, min_samples=2).over('k'), e=x.cum_sum())"
)


def test_running_sums_stay_in_their_group_and_are_equal_in_both_runtimes(api):
    data = amounts(6_000, groups=7)
    found = evaluate(api, MOVING, f=api.from_arrow(data), x=api.col("x"))
    assert_same(found, evaluate(pl, MOVING, f=pl.from_arrow(data), x=pl.col("x")), rel_tol=1e-10)
    assert table(found).equals(table(evaluate(lite, MOVING, f=lite.from_arrow(data), x=lite.col("x"))))
    exact = accumulate(map(Fraction, data["x"].to_pylist()))
    assert columns(found)["e"] == pytest.approx(list(map(float, exact)), rel=1e-15)


@pytest.fixture
def with_threads(monkeypatch):
    """Starts an engine with the given number of threads, however many cores there are."""
    connect = duckdb.connect
    monkeypatch.setattr(session, "_default_session", None)

    def start(threads):
        monkeypatch.setattr(duckdb, "connect", lambda config: connect(config=config | {"threads": threads}))
        session.set_default_session(session.Session(native_runtime(), FLOW_LOADER))

    return start


STEPS = [
    "f.group_by('k').agg(a=x.sum(), b=x.mean(), c=x.std(), d=x.var(), e=x.first(), f=x.last(), g=x.median())",
    "f.select(a=x.sum(), b=x.mean(), c=x.std(), d=(1 + x / 1e9).product(), e=pl.corr('x', 'k'), f=pl.cov('x', 'k'))",
    "f.select((x * 1e12).cast(pl.Int64).mean())",
    "f.select(a=x.sum().over('k'), b=x.std().over('k'), c=x.cum_sum().over('k'), d=x.rolling_std(3).over('k'))",
    "f.group_by('k').agg('x', mode=x.mode(), at=x.arg_max())",
    "f.unique('x')",
    "f.sql('select k, sum(x), avg(x) from self group by k')",
    "f.sql('select distinct x from self limit 1000')",
    "f.sort('k').sample(1000, seed=1)",
]


def test_no_result_depends_on_the_number_of_threads(with_threads):
    # DuckDB gives a thread at least 122,880 rows.
    data, results = amounts(300_000, groups=50), []
    for threads in (1, 6):
        with_threads(threads)
        joined = lite.from_arrow(data).join(lite.from_dict({"k": list(range(50))}), "k")
        results.append({step: table(evaluate(lite, step, f=joined, x=lite.col("x"))) for step in STEPS})
    assert [step for step in STEPS if not results[0][step].equals(results[1][step])] == []
