"""Invented orders: 8 columns, about 75 bytes a row as CSV."""

import datetime

import polars as pl


def orders(rows: int, seed: int) -> pl.DataFrame:
    def draw(stream: int, below: int) -> pl.Expr:
        return (pl.int_range(rows).hash(seed * 16 + stream) % below).cast(pl.Int64)

    return pl.select(
        id=pl.int_range(rows),
        day=(draw(1, 1500) + (datetime.date(2022, 1, 1) - datetime.date(1970, 1, 1)).days).cast(pl.Date),
        region=pl.format("region-{}", draw(2, 12)),
        customer=pl.format("C{}", draw(3, 200_000)),
        quantity=draw(4, 50) + 1,
        amount=(draw(5, 500_000) / 100).round(2),
        paid=draw(6, 5) > 0,
        note=pl.format("order note number {}", draw(7, 10_000_000)),
    )
