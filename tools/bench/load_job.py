"""A shop's nightly export, the flow that loads it, and what Polars makes of it. All of it is invented.

Each night brings every revision of every order, the price list, and that day's changes to customers.
"""

import datetime
import gzip
from collections.abc import Callable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import fastavro
import polars as pl

from tools.bench.data import random_integers

ORDERS, EVENTS, PRODUCTS, CHANGES = "orders.parquet", "events.ndjson.gz", "products.avro", "changes.parquet"
_SKUS = 2_000
_DAY = 86_400
_START = datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC)
_PRODUCT = {
    "type": "record",
    "name": "product",
    "fields": [
        {"name": "sku", "type": "string"},
        {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 10, "scale": 2}},
    ],
}


class Source(NamedTuple):
    node: str
    file: str
    key: str
    read: Callable[[Path], pl.DataFrame]


SOURCES = [
    Source("orders", ORDERS, "order_id", pl.read_parquet),
    Source("products", PRODUCTS, "sku", pl.read_avro),
    Source("events", EVENTS, "customer", pl.read_ndjson),
]


class Loaded(NamedTuple):
    """The fact table, the dimension with its history, and the changes that each night's run read."""

    orders: pl.DataFrame
    customers: pl.DataFrame
    changes: list[pl.DataFrame]


def _node(id: str, kind: str, *inputs: str, **settings: Any) -> dict[str, Any]:
    return {"id": id, "type": kind, "settings": settings, "inputs": list(inputs)}


def _newest(source: str, key: str, time: str, *dropped: str) -> list[dict[str, Any]]:
    ranked, first = f"ranked {source}", f"first {source}"
    order = [{"column": time, "order": "desc"}]
    return [
        _node(
            ranked,
            "window",
            source,
            functions=[{"function": "row_number"}],
            partition_by=[key],
            order_by=order,
            nulls_last=True,
        ),
        _node(first, "filter", ranked, conditions=[{"column": "row_number", "value": "1"}]),
        _node(
            f"newest {source}", "select", first, columns=[{"name": n, "keep": False} for n in ("row_number", *dropped)]
        ),
    ]


FLOW: dict[str, Any] = {
    "format": "lite-flow",
    "version": 2,
    "name": "Nightly load",
    "nodes": [
        _node("orders", "read", path=ORDERS),
        _node("products", "read", path=PRODUCTS),
        _node("events", "read", path=EVENTS, flatten=True),
        *_newest("orders", "order_id", "updated_at"),
        _node("priced", "join", "newest orders", "products", how="left", on=[{"left": "sku", "right": "sku"}], lookup=True),
        _node("totals", "formula", "priced", formulas=[{"name": "total", "formula": "[price] * [quantity]"}]),
        _node("facts", "write_catalog", "totals", table="orders", write_mode="upsert", merge_keys=["order_id"], track_changes=True),
        *_newest("events", "customer", "at", "at"),
        _node("dimension", "write_catalog", "newest events", table="customers", write_mode="scd2", merge_keys=["customer"]),
        _node("changes", "read_catalog", table="orders", changes="last_run", cursor="finance", start="beginning"),
        _node("file", "write", "changes", path=CHANGES),
    ],
}  # fmt: skip


def _one_of(index: pl.Expr, *values: str | None) -> pl.Expr:
    return pl.lit(pl.Series(values)).gather(index % len(values))


def _timestamp(seconds: pl.Expr) -> pl.Expr:
    return pl.lit(_START) + pl.duration(seconds=seconds)


def _revisions(rows: int, orders: int, customers: int, days: range, seed: int) -> pl.DataFrame:
    draw = random_integers(rows, seed)
    order = draw(0, orders) + 7_000_000_000
    return pl.select(
        order_id=order,
        updated_at=pl.when(draw(13, 500) > 0).then(_timestamp(days.start * _DAY + draw(1, len(days) * _DAY))),
        customer=pl.format("C{}", order.hash() % customers),
        sku=draw(2, _SKUS).cast(pl.String).str.zfill(6),
        quantity=(draw(3, 20) + 1).cast(pl.Int32),
        status=_one_of(draw(4, 97), "placed", "paid", "packed", "sent", "returned"),
        payment=pl.format("pay_{}-{}", draw(5, 2**63 - 1), draw(6, 2**63 - 1)),
        tracking=pl.when(draw(7, 4) > 0).then(draw(8, 10**18).cast(pl.String).str.zfill(20)),
        ship_to=pl.format("{} {}, {}", _one_of(draw(9, 97), "Storgata", "Rue Émile", "Mill Lane"), draw(10, 900), draw(11, 10**5)),
        session=pl.format("{}", draw(12, 2**63 - 1)),
    )  # fmt: skip


def _events(rows: int, customers: int, day: int, seed: int) -> pl.DataFrame:
    draw = random_integers(rows, seed)
    number = draw(0, customers)
    # Most events repeat what is known.
    tier = _one_of(number + (draw(1, 4) == 0), "basic", "silver", "gold")
    address = pl.struct(
        city=_one_of(number, "Tromsø", "Liège", "Leeds", None), country=_one_of(number, "NO", "BE", "GB", "NA")
    )
    return pl.select(
        customer=pl.format("C{}", number),
        at=_timestamp(day * _DAY + draw(2, _DAY)).dt.to_string("%Y-%m-%dT%H:%M:%SZ"),
        profile=pl.struct(tier=tier, address=address),
        tags=pl.concat_list(pl.lit("web"), pl.lit("newsletter")).list.head(number % 3),
    )  # fmt: skip


def write_nights(folder: Path, rows: int, seed: int) -> list[Path]:
    """A folder for each of two nights. The second adds 1% of revisions: new orders, changes, and some that come late."""
    customers, nights = rows // 100, [folder / "monday", folder / "tuesday"]
    revisions = _revisions(rows, rows // 2, customers, range(365), seed)
    later = _revisions(rows // 100, rows // 2, customers, range(300, 367), seed + 1)
    prices = [{"sku": f"{sku:06}", "price": Decimal((sku * 7919 + seed) % 100_000) / 100} for sku in range(_SKUS)]
    for number, (night, export) in enumerate(zip(nights, [revisions, pl.concat([revisions, later])], strict=True)):
        night.mkdir()
        export.write_parquet(night / ORDERS, compression="snappy")
        events = _events(customers * 2, customers, 365 + number, seed + 2 + number)
        (night / EVENTS).write_bytes(gzip.compress(events.write_ndjson().encode(), 1))
        with (night / PRODUCTS).open("wb") as file:
            fastavro.writer(file, _PRODUCT, prices, codec="deflate")
    return nights


def _newest_of(rows: pl.DataFrame, key: str, time: str) -> pl.DataFrame:
    return rows.sort(time, descending=True, nulls_last=True, maintain_order=True).unique(key, keep="first")


def _facts(night: Path) -> pl.DataFrame:
    prices = pl.read_avro(night / PRODUCTS)
    newest = _newest_of(pl.read_parquet(night / ORDERS), "order_id", "updated_at")
    return newest.join(prices, "sku", "left").with_columns(total=pl.col("price") * pl.col("quantity"))


def _customers(night: Path) -> pl.DataFrame:
    newest = _newest_of(pl.read_ndjson(night / EVENTS, infer_schema_length=None), "customer", "at")
    return newest.drop("at").unnest("profile", separator=".").unnest("profile.address", separator=".")


def expected(nights: Sequence[Path]) -> Loaded:
    """Without what depends on the clock: the dimension's surrogate keys and times, and the times of the changes."""

    def differing(new: pl.DataFrame, old: pl.DataFrame) -> pl.DataFrame:
        return new.join(old, new.columns, "anti", nulls_equal=True)

    (old_facts, facts), (old, new) = map(_facts, nights), map(_customers, nights)
    kind = pl.when(pl.col("order_id").is_in(old_facts["order_id"].implode())).then(pl.lit("update_postimage"))
    changes = [
        old_facts.with_columns(_change_type=pl.lit("insert"), _commit_version=pl.lit(0, pl.UInt64)),
        differing(facts, old_facts).with_columns(_change_type=kind.otherwise(pl.lit("insert")), _commit_version=pl.lit(1, pl.UInt64)),
    ]  # fmt: skip
    opened = differing(new, old)
    kept = old.with_columns(is_current=~pl.col("customer").is_in(opened["customer"].implode()))
    return Loaded(facts, pl.concat([kept, opened.with_columns(is_current=True)]), changes)
