import datetime as dt
import math
from decimal import Decimal

import polars as pl
import pytest

import lite
from lite.nodes.filter import Condition, Filter
from lite.views import histogram
from lite.views.profile import profile as profile_of
from tests.support.samples import every_type

# For what does not depend on the build of the engine.
ON_CPYTHON = pytest.mark.parametrize("api", ["cpython"], indirect=True)
COLUMNS = {
    "integers": (pl.Series([None, *range(-50, 900, 7), 3, 3]), int),
    "floats": (pl.Series([None, -math.inf, math.inf, *(n / 4 for n in range(40))]), float),
    "with NaN": (pl.Series([None, math.nan, math.nan, *(n / 4 for n in range(40))]), float),
    "tiny": (pl.Series([n * 1e-9 for n in (1, 3, 7, 9, 13, 17, 19)]), float),
    "money": (pl.Series([None, *(Decimal(n * 333) / 100 for n in range(50))], dtype=pl.Decimal(9, 2)), Decimal),
    "days": (pl.Series([None, *(dt.date(1969, 1, 1) + dt.timedelta(n * n) for n in range(40))]), dt.date.fromisoformat),
}


@pytest.mark.parametrize("name", COLUMNS)
def test_the_statistics_and_the_histogram_agree_with_polars(profile, name):
    column, parse = COLUMNS[name]
    found = profile(pl.DataFrame({name: column}), name)
    assert (found["rows"], found["nulls"], found["distinct"]) == (
        len(column),
        column.null_count(),
        column.drop_nulls().n_unique(),
    )
    assert (parse(found["least"]), parse(found["most"])) == (column.min(), column.max())
    if column.dtype.is_numeric():
        assert float(found["mean"]) == pytest.approx(column.mean(), rel=1e-6, abs=0, nan_ok=True)
        total = pytest.approx(column.sum(), rel=1e-6, abs=0, nan_ok=True) if parse is float else column.sum()
        assert parse(found["sum"]) == total
    placed = column.filter(column.is_finite()) if column.dtype.is_float() else column.drop_nulls()
    edges = [[parse(edge) for edge in bar["label"].split(" up to ")] for bar in found["bars"]]
    counts = [sum(start <= value < end for value in placed) for start, end in edges]
    assert [bar["rows"] for bar in found["bars"]] == counts
    assert sum(counts) == len(placed)
    assert [end for _, end in edges[:-1]] == [start for start, _ in edges[1:]]


@ON_CPYTHON
def test_a_sum_may_exceed_the_columns_type(profile):
    assert profile(pl.DataFrame({"n": [2**63 - 1] * 3}), "n")["sum"] == str(3 * (2**63 - 1))
    assert profile(pl.DataFrame({"n": [Decimal(10**38 - 1)] * 3}), "n")["sum"] is None


def test_text_shows_its_most_frequent_values(profile):
    column = pl.Series("value", [*map(str, range(30_000)), *[""] * 9, *[None] * 20, *"aaaaaaabbbbbbcccccdddd"])
    found = profile(column.to_frame(), "value")
    assert (found["nulls"], found["empty"], found["distinct"]) == (20, 9, column.drop_nulls().n_unique())
    assert [(bar["label"], bar["rows"]) for bar in found["bars"]] == column.drop_nulls().value_counts(sort=True).head(
        5
    ).rows()


@pytest.mark.parametrize("height", [0, 3])
@pytest.mark.parametrize("dtype", [pl.Float64, pl.String, pl.Date])
@ON_CPYTHON
def test_a_column_with_no_values(profile, dtype, height):
    found = profile(pl.DataFrame({"x": pl.Series([None] * height, dtype=dtype)}), "x")
    facts = [found[fact] for fact in ("rows", "nulls", "empty", "distinct", "least", "most", "mean", "bars")]
    assert facts == [height, height, 0, 0, None, None, None, []]


@ON_CPYTHON
def test_every_type_has_a_profile(profile):
    rows = every_type()
    for name in rows.column_names:
        found = profile(rows, name)
        assert (found["nulls"], found["distinct"], [bar["rows"] for bar in found["bars"]]) == (1, 2, [1, 1]), name


def _minutes(step, zone):
    """Around the night in which the clocks of Europe go back."""
    start = dt.datetime(2026, 10, 24, 23, tzinfo=dt.UTC)
    return pl.Series([start + dt.timedelta(minutes=n * step) for n in range(40)]).dt.convert_time_zone(zone)


FILTERED = {name: column for name, (column, _) in COLUMNS.items()} | {
    "tenths": pl.Series([n / 10 for n in range(-9, 12)]),
    "float32": pl.Series([2**24 + 2 * n for n in range(8)], dtype=pl.Float32),
    "bytes at the limit": pl.Series([*range(0, 256, 5)], dtype=pl.UInt8),
    "minutes": _minutes(5, "Europe/Oslo"),
    "hours": _minutes(30, "Europe/Oslo"),
    "weeks": _minutes(5000, "Asia/Kolkata"),
    "text": pl.Series(["a, b", " a", "", "", "x" * 300, None]),
    "lists": pl.Series([[1, 2], [1, 2], []]),
}


@pytest.mark.parametrize("name", FILTERED)
@ON_CPYTHON
def test_the_conditions_of_a_bar_keep_the_rows_that_it_counts(profile, name):
    rows = pl.DataFrame({"c": FILTERED[name]})
    frame, bars = lite.from_arrow(rows).lazy(), [bar for bar in profile(rows, "c")["bars"] if bar["rows"]]
    assert len(bars) > 1
    for bar in bars:
        step = Filter(conditions=[Condition(column="c", **each) for each in bar["conditions"]])
        assert len(step.apply(frame)["main"].rows()) == bar["rows"], bar


_DRAWN = pl.int_range(30_000, eager=True).hash(1) % 1_000_003
MANY_VALUES = {
    "integers": _DRAWN.cast(pl.Int64) - 500_000,
    "beyond a float's digits": _DRAWN.cast(pl.Int64) + 2**62,
    "cents": pl.concat([_DRAWN / 100, pl.Series([math.nan, math.inf, None, 500.0, 500.0])]),
    "an outlier": pl.concat([_DRAWN / 100 - 50, pl.Series([1e18])]),
    "float32": (_DRAWN / 1000).cast(pl.Float32),
    "decimals": (_DRAWN.cast(pl.Decimal(12, 3)) / 1000),
    "days": (_DRAWN.cast(pl.Int32) // 20).cast(pl.Date),
    **{
        f"{hours} hours": (_DRAWN.cast(pl.Int64) * 3600 * hours + 1_792_882_800 * 10**6).cast(
            pl.Datetime("us", "Europe/Oslo")
        )
        for hours in (3, 20, 2000)
    },
}


@pytest.mark.parametrize("name", MANY_VALUES)
def test_many_values_are_binned_as_if_one_by_one(name, monkeypatch):
    frame = lite.from_arrow(pl.DataFrame({"c": MANY_VALUES[name]})).lazy()
    sliced = profile_of(frame, "c")
    assert sliced.distinct > histogram._MAX_BINNED
    monkeypatch.setattr(histogram, "_MAX_BINNED", math.inf)
    assert sliced == profile_of(frame, "c")
