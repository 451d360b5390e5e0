"""Decimals are computed in 64 bits where they fit, and must give the same digits on either side of that limit."""

import random
from decimal import Decimal

import polars as pl
import pytest


def _values(seed, precision, scale):
    draw = random.Random(seed)
    edges = [each for digits in range(min(precision, 12)) for each in (10**digits, 10**digits - 1, 5 * 10**digits)]
    units = [
        *edges,
        *(draw.randrange(10 ** draw.randint(1, min(precision, 12))) for _ in range(300)),
        *range(5, 500, 5),
    ]
    values = [None, *(Decimal(draw.choice([-1, 1]) * each).scaleb(-scale) for each in units if each < 10**precision)]
    return pl.Series(draw.choices(values, k=3000), dtype=pl.Decimal(precision, scale))


@pytest.mark.parametrize("types", [((15, 2), (15, 2)), ((9, 1), (4, 3)), ((38, 8), (18, 4)), ((17, 0), (20, 9))])
def test_sums_and_products_are_those_of_polars(api, types):
    rows = pl.DataFrame({name: _values(seed, *types[seed]) for seed, name in enumerate("ab")})
    rows = rows.with_columns(n=pl.int_range(3000, dtype=pl.UInt32) * 400_000, small=pl.lit(-128, pl.Int8))

    def computed(library, frame):
        a, b = library.col("a"), library.col("b")
        sums = [a + b, 1 - a, a - b + 3, a + library.col("small")]
        products = [a * b, a * (1 - b), (a + b) * (b - 1), a * library.col("n"), a * library.col("small"), a * 10**10]
        return frame.select(each.alias(str(number)) for number, each in enumerate(sums + products))

    assert computed(api, api.from_arrow(rows)).rows() == computed(pl, rows).rows()
    assert api.from_arrow(rows).select(api.col("a").mean()).row(0)[0] == pytest.approx(rows["a"].mean(), rel=1e-12)
