"""The columns of a result, and how a driver's values become Arrow arrays of their types."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lite.connectors.connector import Call
from lite.connectors.rows import reply_of
from lite.dtypes import MAX_PRECISION
from lite.errors import DataError
from lite.notices import excerpt
from lite.runtime.outside import HostReply

_BATCH_BYTES, _BATCH_VALUES = 16 << 20, 400_000
_CLOCK = r"^(?P<sign>-?)(?P<hours>\d+):(?P<minutes>[0-5]\d):(?P<seconds>[0-5]\d)\.?(?P<fraction>\d{0,6})$"
_MICROS_A_DAY = 86_400_000_000
# What pyarrow raises for values, or for a whole type, that a cast cannot take.
CAST_ERRORS = (pa.ArrowInvalid, pa.ArrowNotImplementedError)


class Column:
    """A column whose type the database states.

    It keeps `fraction_digits` of a second, and rounds a number to `places` where its type does not say so.
    """

    # An open column has its type only once `see` has had all of its values.
    is_open = False

    def __init__(self, name: str, arrow_type: pa.DataType, fraction_digits: int = 6, places: int | None = None) -> None:
        self.name, self.type, self.fraction_digits, self.places = name, arrow_type, fraction_digits, places

    def see(self, values: pa.Array) -> None:
        pass

    def convert(self, values: pa.Array) -> pa.Array:
        return values.cast(self.type)


class AnyDecimal(Column):
    """Numbers, as text, whose precision is not stated or is too large. They stay text if no Decimal holds them all."""

    is_open = True

    def __init__(self, name: str, places: int | None) -> None:
        super().__init__(name, pa.decimal128(MAX_PRECISION, 0), places=places)
        self._whole_digits, self._scale, self._is_numeric = 0, 0, True

    def see(self, values: pa.Array) -> None:
        parts = pc.extract_regex(values.cast(pa.string()), r"^-?0*(?P<whole>\d*)\.?(?P<fraction>\d*)$")
        whole, fraction = (pc.max(pc.binary_length(each)).as_py() or 0 for each in parts.flatten())
        self._whole_digits, self._scale = max(self._whole_digits, whole), max(self._scale, fraction)
        self._is_numeric &= parts.null_count == values.null_count
        fits = self._is_numeric and self._whole_digits + self._scale <= MAX_PRECISION
        self.type = pa.decimal128(MAX_PRECISION, self._scale) if fits else pa.string()

    def convert(self, values: pa.Array) -> pa.Array:
        return values.cast(pa.string()).cast(self.type)


class Hinted(Column):
    """A column that has the `hint` type if `narrow` takes all of its values there, and otherwise that of `plain`."""

    is_open = True

    def __init__(self, plain: Column, hint: pa.DataType, narrow: Callable[[pa.Array], pa.Array]) -> None:
        super().__init__(plain.name, hint, plain.fraction_digits)
        self.plain, self._narrow, self._holds = plain, narrow, True

    def see(self, values: pa.Array) -> None:
        self.plain.see(values)
        if self._holds and values.null_count < len(values):
            try:
                self._narrow(values)
            except CAST_ERRORS:
                self._holds = False
        if not self._holds:
            self.type = self.plain.type

    def convert(self, values: pa.Array) -> pa.Array:
        if values.null_count == len(values):
            return pa.nulls(len(values), self.type)
        return self._narrow(values) if self._holds else self.plain.convert(values)


def as_flags(values: pa.Array) -> pa.Array:
    """Booleans, from numbers that are all 0 or 1."""
    numbers = values.cast(pa.int64())
    if (flags := numbers.cast(pa.bool_())).cast(pa.int64()) != numbers:
        raise pa.ArrowInvalid("A value is neither 0 nor 1.")
    return flags


def as_durations(values: pa.Array) -> pa.Array:
    """Durations, from text such as -838:59:59.5."""
    parts = pc.extract_regex(values.cast(pa.string()), _CLOCK)
    if parts.null_count > values.null_count:
        raise pa.ArrowInvalid("A value is not a time.")
    sign, *clock, fraction = parts.flatten()
    micros = pc.utf8_rpad(fraction, 6, "0").cast(pa.int64())
    for part, seconds in zip(clock, (3600, 60, 1), strict=True):
        micros = pc.add_checked(micros, pc.multiply_checked(part.cast(pa.int64()), seconds * 1_000_000))
    return pc.if_else(pc.equal(sign, "-"), pc.negate(micros), micros).cast(pa.duration("us"))


def as_times(values: pa.Array) -> pa.Array:
    micros = as_durations(values).cast(pa.int64())
    if pc.any(pc.or_(pc.less(micros, 0), pc.greater_equal(micros, _MICROS_A_DAY))).as_py():
        raise pa.ArrowInvalid("A value is not a time of day.")
    return micros.cast(pa.time64("us"))


def first_failing(values: pa.Array, convert: Callable[[pa.Array], object]) -> Any:
    """The first value that `convert` refuses, found by halving."""
    while len(values) > 1:
        half = len(values) // 2
        try:
            convert(values[:half])
            values = values[half:]
        except CAST_ERRORS:
            values = values[:half]
    with suppress(*CAST_ERRORS):
        values = values.cast(pa.string())
    return values[0].as_py()


def unreadable(column: str, value: object) -> DataError:
    return DataError(
        f'Column "{column}" holds {excerpt(str(value))}, which its type cannot hold here.'
        " Read it with a query that casts the column to text, or that replaces the value."
    )


def fetch_batches(
    fetch_rows: Callable[[int], Sequence[Sequence[Any]]], as_array: Callable[[int, Sequence[Any]], pa.Array]
) -> Iterator[list[pa.Array]]:
    """The arrays of each batch, from a driver that gives rows. Batches start small, since a value may be huge."""
    count = 16
    while rows := fetch_rows(count):
        arrays = [as_array(position, values) for position, values in enumerate(zip(*rows, strict=True))]
        size = sum(array.nbytes for array in arrays)
        count = max(1, min(count * 8, _BATCH_VALUES // len(arrays), count * _BATCH_BYTES // (size + 1)))
        yield arrays


def reply_with(call: Call, columns: Sequence[Column], batches: Iterable[Sequence[pa.Array]]) -> HostReply:
    if any(column.is_open for column in columns):
        batches = _after_seeing_all(call, columns, batches)
    schema = pa.schema([(column.name, column.type) for column in columns])
    typed = (pa.record_batch(list(map(_converted, columns, arrays)), schema=schema) for arrays in batches)
    return reply_of(call, schema, typed)


def _converted(column: Column, values: pa.Array) -> pa.Array:
    try:
        return column.convert(values)
    except CAST_ERRORS:
        raise unreadable(column.name, first_failing(values, column.convert)) from None


def _after_seeing_all(
    call: Call, columns: Sequence[Column], batches: Iterable[Sequence[pa.Array]]
) -> Iterator[Sequence[pa.Array]]:
    """Shows every batch to the columns, and then gives the batches again, from a temporary file."""
    spool, count = call.spool(), 0
    for arrays in batches:
        call.check()
        for column, values in zip(columns, arrays, strict=True):
            column.see(values)
        batch = pa.record_batch(arrays, names=[column.name for column in columns])
        # Each batch is a stream of its own, because in SQLite their types may differ.
        with pa.ipc.new_stream(spool.file, batch.schema) as stream:
            stream.write_batch(batch)
        count += 1
    blob = spool.finish()

    def again() -> Iterator[Sequence[pa.Array]]:
        with blob.open() as file:
            for _ in range(count):
                yield from (batch.columns for batch in pa.ipc.open_stream(file))

    return again()
