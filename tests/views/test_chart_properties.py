"""Random charts of random tables show the numbers that Polars finds."""

import datetime as dt
import math
import random
from decimal import Decimal

import polars as pl
import pytest

KEYS = {
    "text": (pl.String, ["b", "A", "", "null", "(null)", "é", "item 10", "item 2"]),
    "name": (pl.String, ["Jan", "Feb", "Mar", "Apr", "May"]),
    "year": (pl.Int32, range(2019, 2027)),
    "code": (pl.Int64, [-5, 0, 3, 2**60, 2**60 + 1]),
    "month": (pl.Date, [dt.date(2025, month, 1) for month in range(1, 10)]),
    "day": (pl.Date, [dt.date(2025, 1, 1) + dt.timedelta(number**3) for number in range(9)]),
    "flag": (pl.Boolean, [True, False]),
}
VALUES = {
    "whole": (pl.Int64, range(-50, 1000)),
    "float": (pl.Float64, [*(number / 7 for number in range(-50, 50)), 1e6]),
    "money": (pl.Decimal(12, 2), [Decimal(number**3) / 100 for number in range(-20, 99)]),
}
FUNCTIONS = {
    "len": lambda value: pl.len(),
    "sum": lambda value: pl.when(value.count() > 0).then(value.sum()),
    "mean": lambda value: value.cast(pl.Float64).mean(),
    "median": lambda value: value.cast(pl.Float64).median(),
    "min": pl.Expr.min,
    "max": pl.Expr.max,
    "count_distinct": lambda value: value.drop_nulls().n_unique(),
    "n_unique": pl.Expr.n_unique,
}


def random_table(rng):
    height = rng.choice([1, 4, 25, 200])

    def column(dtype, pool):
        nulls = rng.choice([0, 0.1, 0.7])
        return pl.Series([None if rng.random() < nulls else rng.choice(pool) for _ in range(height)], dtype=dtype)

    return pl.DataFrame({name: column(*each) for name, each in (KEYS | VALUES).items()})


def by_texts(rows, keys, *results):
    """The results of each group, by the texts of its keys, in the order of the table."""
    texts = [pl.col(key).cast(pl.String).alias(f"key {at}") for at, key in enumerate(keys)]
    named = [result.cast(pl.Float64).alias(str(at)) for at, result in enumerate(results)]
    groups = rows.group_by(texts, maintain_order=True).agg(named) if keys else rows.select(named)
    return {row[: len(keys)]: row[len(keys)] if len(results) == 1 else row[len(keys) :] for row in groups.rows()}


def check_marks(draw, rng):
    rows, (x, other) = random_table(rng), rng.sample(list(KEYS), 2)
    kind, function = rng.choice(["bar", "bar", "line", "area", "heat_map", "figure"]), rng.choice(list(FUNCTIONS))
    chart = {"kind": kind, "x": x, "y": other, "function": function, "value": rng.choice(list(VALUES))}
    chart |= {"color": rng.choice(["", other]), "top": rng.choice([None, None, 3]) if kind == "bar" else None}
    order = chart["order"] = rng.choice([None, None, "table", "largest", "smallest", "ascending", "descending"])
    drawing = draw(rows, **chart)
    parts = [] if kind == "figure" else ["x", "y"] if kind == "heat_map" else ["x", "color"][: 1 + bool(chart["color"])]
    result = FUNCTIONS[function](pl.col(chart["value"]))
    expected = by_texts(rows, [chart[part] for part in parts], result)
    found = {tuple(mark[part] for part in parts): mark["value"] and float(mark["value"]) for mark in drawing["marks"]}
    assert len(found) == len(drawing["marks"]), chart
    if not parts:
        assert found == pytest.approx(expected), chart
        return

    sizes = {key: size for (key,), size in by_texts(rows, [x], result).items()}
    drawn = list(dict.fromkeys(key[0] for key in found))
    assert found == pytest.approx({key: value for key, value in expected.items() if key[0] in drawn}), chart
    sign = 1 if order == "smallest" else -1
    ranks = {key: math.inf if size is None else round(sign * size, 6) for key, size in sizes.items()}
    left_out, notes = sizes.keys() - set(drawn), " ".join(drawing["notes"])
    if chart["top"] and len(sizes) > 3:
        assert sorted(map(ranks.get, drawn)) == sorted(ranks.values())[:3], chart
        assert f"of {len(sizes)} values" in notes, chart
    else:
        assert not left_out or (left_out == {None} and kind in ("line", "area") and "Left out" in notes), chart
    if order in ("largest", "smallest"):
        assert [ranks[key] for key in drawn] == sorted(map(ranks.get, drawn)), chart
    elif order == "table" or (order is None and x == "text" and not chart["top"]):
        assert drawn == [key for key in sizes if key in drawn], chart


def check_boxes(draw, rng):
    rows, x, y = random_table(rng), rng.choice(["", *KEYS]), rng.choice(list(VALUES))
    value = pl.col(y).cast(pl.Float64)
    lower, upper = value.quantile(0.25, "linear"), value.quantile(0.75, "linear")
    is_within = value.is_between(lower - 1.5 * (upper - lower), upper + 1.5 * (upper - lower))
    parts = {
        "count": pl.len(),
        "least": value.min(),
        "low": value.filter(is_within).min(),
        "lower_quartile": lower,
        "median": value.median(),
        "upper_quartile": upper,
        "high": value.filter(is_within).max(),
        "most": value.max(),
    }
    outliers = value.filter(~is_within).unique()
    expected = by_texts(rows.drop_nulls(y), [x] if x else [], *parts.values(), outliers.len(), outliers.sum())
    boxes = draw(rows, kind="box", x=x, y=y)["boxes"]
    assert len(boxes) == sum(numbers[0] > 0 for numbers in expected.values())
    for box in boxes:
        found = [*(float(box[part]) for part in parts), len(box["outliers"]), sum(map(float, box["outliers"]))]
        assert found == pytest.approx(expected[(box["x"],) if x else ()]), (x, y)


@pytest.mark.parametrize(("api", "seed"), [*(("cpython", seed) for seed in range(6)), ("browser", 6)], indirect=["api"])
def test_a_chart_has_the_numbers_that_polars_finds(draw, seed):
    rng = random.Random(seed)
    for _ in range(8):
        check_marks(draw, rng)
    for _ in range(2):
        check_boxes(draw, rng)
