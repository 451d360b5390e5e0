"""Invented orders: 8 columns, about 75 bytes a row as CSV, and other shapes of them."""

import datetime
from collections.abc import Callable

import polars as pl

_CUSTOMERS = 200_000
_WORDS = pl.Series(
    ["the", "parcel", "arrived", "late", "at", "Zürich", "café", "refund", "requested", "damaged", "東京"]
)


def random_integers(rows: int, seed: int) -> Callable[[int, int], pl.Expr]:
    """Each of 16 streams gives a column of random integers below a bound."""
    return lambda stream, below: (pl.int_range(rows).hash(seed * 16 + stream) % below).cast(pl.Int64)


def orders(rows: int, seed: int) -> pl.DataFrame:
    draw = random_integers(rows, seed)
    return pl.select(
        id=pl.int_range(rows),
        day=(draw(1, 1500) + (datetime.date(2022, 1, 1) - datetime.date(1970, 1, 1)).days).cast(pl.Date),
        region=pl.format("region-{}", draw(2, 12)),
        customer=pl.format("C{}", draw(3, _CUSTOMERS)),
        quantity=draw(4, 50) + 1,
        amount=(draw(5, 500_000) / 100).round(2),
        paid=draw(6, 5) > 0,
        note=pl.format("order note number {}", draw(7, 10_000_000)),
    )


def customers(seed: int) -> pl.DataFrame:
    number = pl.int_range(_CUSTOMERS)
    return pl.select(customer=pl.format("C{}", number), tier=pl.format("tier-{}", number.hash(seed) % 5))


def _narrow(rows: int, seed: int) -> pl.DataFrame:
    return orders(rows, seed).select("region", "quantity", "amount")


def _wide(rows: int, seed: int) -> pl.DataFrame:
    """80 columns, in a tenth as many rows."""
    blocks = [orders(rows // 10, seed + block) for block in range(10)]
    more = (each.select(pl.all().name.suffix(f"_{index}")) for index, each in enumerate(blocks[1:]))
    return blocks[0].with_columns(column for each in more for column in each)


def _text_heavy(rows: int, seed: int) -> pl.DataFrame:
    """Notes of 40 words, not all of them ASCII, in a quarter as many rows."""
    words = (pl.lit(_WORDS).gather(pl.col("id").hash(seed + index) % len(_WORDS)) for index in range(40))
    return orders(rows // 4, seed).with_columns(note=pl.concat_str(words, separator=" "))


def _quoted(rows: int, seed: int) -> pl.DataFrame:
    """Each note has a comma and quotes, and one in four a line break."""
    gap = pl.when(pl.col("id").hash(seed) % 4 == 0).then(pl.lit("\n")).otherwise(pl.lit(" "))
    return orders(rows, seed).with_columns(note=pl.format('"{}",{}said {}', "note", gap, "customer"))


SHAPES = {"usual": orders, "narrow": _narrow, "wide": _wide, "text-heavy": _text_heavy, "quoted": _quoted}
