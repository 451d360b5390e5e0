"""A table with every type, and awkward values of each."""

import datetime as dt
from decimal import Decimal

import pyarrow as pa


def every_type():
    nanos = [1_774_999_800_123_456_789, -1, None]
    return pa.table(
        {
            "i8": pa.array([-128, 127, None], pa.int8()),
            "i64": [-(2**63), 2**63 - 1, None],
            "u8": pa.array([0, 255, None], pa.uint8()),
            "u32": pa.array([0, 2**32 - 1, None], pa.uint32()),
            "u64": pa.array([0, 2**64 - 1, None], pa.uint64()),
            "f32": pa.array([0.1, float("-inf"), None], pa.float32()),
            "f64": [0.1, float("inf"), None],
            "money": pa.array([Decimal("19.99"), Decimal("-0.05"), None], pa.decimal128(9, 2)),
            "flag": [True, False, None],
            "text with space": ["", "Åse 👩‍🔬 'q' \"d\"", None],
            "bytes": [b"\0\xff", b"", None],
            "day": [dt.date(1, 1, 1), dt.date(9999, 12, 31), None],
            "clock": pa.array([1, 86_399_999_999_999, None], pa.time64("ns")),
            "local": pa.array([dt.datetime(2026, 3, 29, 2, 30), dt.datetime(9999, 1, 1), None], pa.timestamp("us")),
            "millis": pa.array([1, -1, None], pa.timestamp("ms")),
            "nanos": pa.array(nanos, pa.timestamp("ns")),
            "zoned": pa.array([1_774_999_800_000_750, 0, None], pa.timestamp("us", "Europe/Amsterdam")),
            "zoned nanos": pa.array(nanos, pa.timestamp("ns", "Asia/Tokyo")),
            "span": pa.array([1, -90_000_000_001, None], pa.duration("ns")),
            "list": pa.array([[1, None], [], None], pa.list_(pa.uint16())),
            "struct": pa.array(
                [{"at": 5, "tags": ["a"]}, {"at": None, "tags": None}, None],
                pa.struct([("at", pa.timestamp("us", "Asia/Tokyo")), ("tags", pa.list_(pa.string()))]),
            ),
            "map": pa.array([[("k", 1)], [], None], pa.map_(pa.string(), pa.duration("ms"))),
        }
    )
