"""Arrays that arro3 has no constructor for."""

import io

from arro3.core import Array, DataType, Field, RecordBatch, Schema
from arro3.io import read_json

_ONE_NULL = read_json(io.BytesIO(b"{}"), Schema([Field("null", DataType.null())])).read_next_batch().column(0)


def nulls(length: int) -> Array:
    """Of Arrow's null type, which casts to any other."""
    return repeated(_ONE_NULL, length)


def repeated(one: Array, length: int) -> Array:
    return one.take(Array([0] * length, DataType.int32()))


def fields_of(schema: Schema) -> list[Field]:
    return [schema.field(position) for position in range(len(schema))]


def empty_batch(schema: Schema) -> RecordBatch:
    none = nulls(0)
    return RecordBatch([none.cast(kind) for kind in schema.types], schema=schema)
