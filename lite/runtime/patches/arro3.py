"""Workarounds for what arro3 lacks: some array constructors, the details of a type, and errors that keep their class."""

import ctypes
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from arro3.core import Array, DataType, Field, RecordBatch, RecordBatchReader, Schema
from arro3.io import read_json

_ONE_NULL = read_json(io.BytesIO(b"{}"), Schema([Field("null", DataType.null())])).read_next_batch().column(0)


def nulls(length: int) -> Array:
    """An array of Arrow's null type, which casts to any other. arro3 has no constructor for it."""
    return repeated(_ONE_NULL, length)


def repeated(one: Array, length: int) -> Array:
    return one.take(Array([0] * length, DataType.int32()))


def fields_of(schema: Schema) -> list[Field]:
    return [schema.field(position) for position in range(len(schema))]


def empty_batch(schema: Schema) -> RecordBatch:
    none = nulls(0)
    return RecordBatch([none.cast(kind) for kind in schema.types], schema=schema)


class _CSchema(ctypes.Structure):
    """The leading fields of ArrowSchema in the Arrow C data interface."""


_CSchema._fields_ = [
    ("format", ctypes.c_char_p),
    ("name", ctypes.c_char_p),
    ("metadata", ctypes.c_void_p),
    ("flags", ctypes.c_int64),
    ("n_children", ctypes.c_int64),
    ("children", ctypes.POINTER(ctypes.POINTER(_CSchema))),
    ("dictionary", ctypes.POINTER(_CSchema)),
]
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.POINTER(_CSchema), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def c_schema(capsule: object) -> Any:
    """The struct in the result of `__arrow_c_schema__`. It is valid only while the caller keeps the capsule.

    arro3 has no other way to give a map's children or a decimal's precision.
    """
    return _capsule_pointer(capsule, b"arrow_schema").contents


def decimal64(precision: int, scale: int) -> DataType:
    """arro3 has no constructor for this type, so it imports one whose format is changed for a moment."""
    capsule = DataType.decimal128(precision, scale).__arrow_c_schema__()
    format_address = ctypes.c_void_p.from_buffer(c_schema(capsule))
    own, narrow = format_address.value, ctypes.create_string_buffer(f"d:{precision},{scale},64".encode())
    format_address.value = ctypes.addressof(narrow)
    try:
        return DataType.from_arrow_pycapsule(capsule)
    finally:
        format_address.value = own


def c_array_address(capsule: object) -> int:
    """Where the struct in the result of `__arrow_c_array__` lies, for as long as the caller keeps the capsule."""
    return ctypes.addressof(_capsule_pointer(capsule, b"arrow_array").contents)


def has_null_count(array: Array) -> bool:
    """Whether `null_count` covers every null. It does not for a dictionary, a run-end encoded or a null array."""
    # arro3's own is_run_end_encoded is true for plain integers, so read the format instead.
    capsule = array.type.__arrow_c_schema__()
    schema = c_schema(capsule)
    return not schema.dictionary and schema.format not in (b"n", b"+r")


@contextmanager
def as_reader(batches: Iterable[RecordBatch]) -> Iterator[RecordBatchReader]:
    """Batches for an arro3 writer. An error in making one is raised as it is, where arro3 would wrap it in its own."""
    remaining = iter(batches)
    first = next(remaining)
    errors: list[Exception] = []

    def catch_errors() -> Iterator[RecordBatch]:
        try:
            yield from (batch for batch in chain([first], remaining) if batch.num_rows)
        except Exception as error:
            errors.append(error)

    yield RecordBatchReader.from_batches(first.schema, catch_errors())
    if errors:
        raise errors[0]
