import polars as pl
import pyarrow as pa
from polars.testing import assert_frame_equal


def table(frame):
    return pa.table(frame.collect())


def columns(frame):
    return table(frame).to_pydict()


def notices(frame):
    return " ".join(notice.text for notice in frame.collect().notices)


def assert_same(frame, expected, **options):
    """Values, types and order."""
    assert_frame_equal(pl.from_arrow(table(frame)), expected.lazy().collect(), **options)


def flow(*nodes, **rest):
    """From (id, type, settings, *inputs) tuples."""
    described = [
        {"id": id, "type": kind, "settings": settings, "inputs": inputs} for id, kind, settings, *inputs in nodes
    ]
    return {"format": "lite-flow", "version": 2, "nodes": described, **rest}
