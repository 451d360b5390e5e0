"""A seeded table with each layout that Arrow has, and nulls at every depth."""

import datetime as dt
import random
from decimal import Decimal

import pyarrow as pa

POINT = pa.struct({"x": pa.int16(), "tags": pa.list_(pa.string()), "ok": pa.bool_()})


def every_type(height):
    draw = random.Random(height)

    def maybe(value):
        return value if draw.random() < 0.8 else None

    def text():
        return maybe("é😀x"[draw.randrange(3)] * draw.choice([0, 1, 12, 13, 200]))

    def point():
        return maybe(
            {"x": maybe(draw.randrange(99)), "tags": maybe([text(), text()]), "ok": maybe(draw.random() < 0.5)}
        )

    makers = {
        "flag": (pa.bool_(), lambda: draw.random() < 0.5),
        "tiny": (pa.int8(), lambda: draw.randrange(-128, 128)),
        "text": (pa.string(), text),
        "few": (pa.dictionary(pa.int32(), pa.string()), lambda: draw.choice(["", "a", "longer than twelve bytes"])),
        "bytes": (pa.binary(), lambda: draw.randbytes(draw.randrange(20))),
        "money": (pa.decimal128(15, 2), lambda: Decimal(draw.randrange(-(10**14), 10**14)) / 100),
        "huge": (pa.decimal128(28, 0), lambda: Decimal(draw.randrange(-(10**27), 10**27))),
        "day": (pa.date32(), lambda: dt.date(1900, 1, 1) + dt.timedelta(draw.randrange(70_000))),
        "instant": (pa.timestamp("ns", "Europe/Oslo"), lambda: draw.randrange(10**18)),
        "point": (POINT, point),
        "points": (pa.list_(POINT), lambda: [point() for _ in range(draw.randrange(4))]),
    }
    made = {name: pa.array([maybe(make()) for _ in range(height)], kind) for name, (kind, make) in makers.items()}
    return pa.table({"n": range(height), **made})
