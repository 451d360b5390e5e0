"""Avro, through fastavro."""

import io
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from types import SimpleNamespace
from typing import IO, Any

from arro3.core import RecordBatch

from lite import dtypes
from lite.dtypes import DataType, Datetime, Decimal, Duration, List, Map, Null, Struct
from lite.engine.arrow import arrow_type, without_null
from lite.engine.core import Engine
from lite.errors import SchemaError
from lite.formats.cells import Cells, SourceCells
from lite.formats.codecs.records import BATCH_RECORDS, Record, table_of
from lite.formats.common import File, Written, decoding
from lite.formats.files.compression import check_unpacked_size
from lite.formats.files.expansion import LONG_VALUE, check_expansion
from lite.formats.options import ReadOptions
from lite.formats.values import MAX_DEPTH, nesting_error
from lite.formats.write_options import WriteOptions
from lite.notices import Notice, format_names
from lite.plan.relations import Plan

_PLAIN: dict[str, DataType] = {
    "boolean": dtypes.Boolean,
    "int": dtypes.Int32,
    "long": dtypes.Int64,
    "float": dtypes.Float32,
    "double": dtypes.Float64,
    "bytes": dtypes.Binary,
    "string": dtypes.String,
}
_SYNC_MARKER_BYTES = 16
_UNITS: dict[str, dtypes.TimeUnit] = {"millis": "ms", "micros": "us", "nanos": "ns"}
_LOGICAL: dict[str, DataType] = {
    "date": dtypes.Date,
    **dict.fromkeys(["time-millis", "time-micros"], dtypes.Time),
    **{f"timestamp-{word}": Datetime(unit, "UTC") for word, unit in _UNITS.items()},
    **{f"local-timestamp-{word}": Datetime(unit) for word, unit in _UNITS.items()},
}


class _TypeConverter:
    """Avro's types as ours. Null stands for one that must be found from the values: a union, or a recursive record.

    fastavro has put its namespace before each name.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._named: dict[str, DataType] = {}
        self.longest_symbol = 0

    def of(self, schema: Any, depth: int = 0) -> DataType:
        if depth > 2 * MAX_DEPTH:
            raise nesting_error(self._name)
        if isinstance(schema, list):
            branches = [branch for branch in schema if branch != "null"]
            return self.of(branches[0], depth) if len(branches) == 1 else Null
        if isinstance(schema, str):
            return _PLAIN.get(schema) or self._named.get(schema, Null)
        dtype = self._convert_complex(schema, depth + 1)
        if "name" in schema:
            self._named[schema["name"]] = dtype
        return dtype

    def _convert_complex(self, schema: dict[str, Any], depth: int) -> DataType:
        logical = schema.get("logicalType")
        if logical == "decimal":
            fits = schema["precision"] <= dtypes.MAX_PRECISION
            return Decimal(schema["precision"], schema.get("scale", 0)) if fits else Null
        if logical in _LOGICAL:
            return _LOGICAL[logical]
        match schema["type"]:
            case "record" | "error":
                fields = tuple((field["name"], self.of(field["type"], depth)) for field in schema["fields"])
                return Struct(fields) if fields else Null
            case "array":
                return List(self.of(schema["items"], depth))
            case "map":
                return Map(dtypes.String, self.of(schema["values"], depth))
            case "enum":
                self.longest_symbol = max([self.longest_symbol, *map(len, schema["symbols"])])
                return dtypes.String
            case "fixed":
                return dtypes.Binary
        return self.of(schema["type"], depth)


def _bounded_reader(content: IO[bytes], size: int) -> Any:
    """Limit each read to the file's size, because Python allocates all that is asked for and a damaged length may be
    huge.
    """
    return SimpleNamespace(read=lambda count: content.read(min(count, size)), tell=content.tell)


def _verify_checksum(content: IO[bytes], data: memoryview) -> None:
    """fastavro skips the CRC-32 that ends a Snappy block. `content` is just past the block's sync marker."""
    content.seek(-4 - _SYNC_MARKER_BYTES, io.SEEK_CUR)
    if zlib.crc32(data) != int.from_bytes(content.read(4 + _SYNC_MARKER_BYTES)[:4], "big"):
        raise ValueError("a block's checksum is wrong")


def read_avro(engine: Engine, file: File, options: ReadOptions) -> Cells:
    import fastavro

    def checked_blocks(content: IO[bytes]) -> Iterator[Any]:
        unpacked = 0
        blocks: Iterable[Any] = fastavro.block_reader(_bounded_reader(content, file.blob.size))
        for block in blocks:
            # A null takes no bytes, and an enum's symbol only one.
            unpacked += max(block.bytes_.getbuffer().nbytes, block.num_records)
            check_unpacked_size(file.name, file.blob.size, unpacked)
            if types.longest_symbol >= LONG_VALUE:
                check_expansion(file.name, file.blob.size, unpacked * types.longest_symbol, "enum symbols")
            if block.codec == "snappy":
                _verify_checksum(content, block.bytes_.getbuffer())
            yield block

    def batches() -> Iterator[list[Record]]:
        with file.blob.open() as content:
            values: Any = chain.from_iterable(checked_blocks(content))
            while batch := list(islice(values, BATCH_RECORDS)):
                yield batch if isinstance(top, Struct) else [{"value": value} for value in batch]

    with decoding(file.name, "an Avro file"), file.blob.open() as content:
        types = _TypeConverter(file.name)
        top = types.of(fastavro.reader(_bounded_reader(content, file.blob.size)).writer_schema)
        schema = dict(top.fields) if isinstance(top, Struct) else {"value": top}
        return SourceCells(engine, table_of(file.name, batches, options.flatten, schema))


def _writable_type(dtype: DataType) -> DataType:
    """The nearest type that Avro has, and that holds the same values."""

    def leaf(inner: DataType) -> DataType:
        if inner in dtypes.INTEGERS and inner not in (dtypes.Int32, dtypes.Int64):
            wider: dict[DataType, DataType] = {dtypes.UInt32: dtypes.Int64, dtypes.UInt64: Decimal(20, 0)}
            return wider.get(inner, dtypes.Int32)
        return dtypes.Int64 if isinstance(inner, Duration) else inner

    return dtypes.map_leaves(dtype, leaf)


def _as_integers(dtype: DataType) -> DataType:
    """The integer types that Avro stores for dates and times. We pass those, because Python's own drop nanoseconds."""

    def leaf(inner: DataType) -> DataType:
        return (
            dtypes.Int64
            if isinstance(inner, Datetime) or inner == dtypes.Time
            else dtypes.Int32
            if inner == dtypes.Date
            else inner
        )

    return dtypes.map_leaves(dtype, leaf)


def _to_avro_schema(dtype: DataType, names: Iterator[int]) -> Any:
    match dtype:
        case Struct(fields):
            avro_schema = [
                {"name": name, "type": ["null", _to_avro_schema(field, names)], "default": None}
                for name, field in fields
            ]
            return {"type": "record", "name": f"record{next(names)}", "fields": avro_schema}
        case List(inner):
            return {"type": "array", "items": ["null", _to_avro_schema(inner, names)]}
        case Map(dtypes.String, value):
            return {"type": "map", "values": ["null", _to_avro_schema(value, names)]}
        case Map():
            raise SchemaError(f"Avro cannot hold {dtype}: its maps have text keys.")
        case Decimal(precision, scale):
            return {"type": "bytes", "logicalType": "decimal", "precision": precision, "scale": scale}
        case Datetime(unit, zone):
            logical = next(name for name, each in _LOGICAL.items() if each == Datetime(unit, zone and "UTC"))
            return {"type": "long", "logicalType": logical}
        case dtypes.Date:
            return {"type": "int", "logicalType": "date"}
        case dtypes.Time:
            return {"type": "long", "logicalType": "time-micros"}
    return next((name for name, each in _PLAIN.items() if each == dtype), "string")


def _branch_name(avro_schema: Any) -> str:
    return avro_schema if isinstance(avro_schema, str) else str(avro_schema.get("name", avro_schema["type"]))


def _to_avro_value(value: Any, dtype: DataType) -> Any:
    match dtype:
        case _ if value is None:
            return None
        case Map(value=inner):
            return {key: _to_avro_value(item, inner) for key, item in dict(value).items()}
        case List(inner):
            return [_to_avro_value(item, inner) for item in value]
        case Struct(fields):
            return {name: _to_avro_value(value[name], field) for name, field in fields}
        case dtypes.Time if value % 1000:
            raise SchemaError("Avro cannot hold a time of day finer than a microsecond.")
    return value // 1000 if dtype == dtypes.Time else value


def write_avro(engine: Engine, plan: Plan, file: IO[bytes], options: WriteOptions) -> Written:
    import fastavro

    given = engine.schema(plan)
    schema = {name: _writable_type(dtype) for name, dtype in given.items()}
    avro_schema = _to_avro_schema(Struct(tuple(schema.items())), count())
    branches = [_branch_name(field["type"][1]) for field in avro_schema["fields"]]
    written = Written()

    def records(batch: RecordBatch) -> Iterator[dict[str, Any]]:
        columns = []
        for array, dtype, branch in zip(batch.columns, schema.values(), branches, strict=True):
            values = array.cast(arrow_type(_as_integers(without_null(dtype)))).to_pylist()
            needs_work = dtypes.is_nested(dtype) or dtype == dtypes.Time
            values = [_to_avro_value(value, dtype) for value in values] if needs_work else values
            # Naming the branch of a union spares fastavro from validating the value against each branch.
            columns.append([("null", None) if value is None else (branch, value) for value in values])
        return (dict(zip(schema, row, strict=True)) for row in zip(*columns, strict=True))

    rows = (row for batch in written.counting(engine.batches(plan)) for row in records(batch))
    codec = {None: "null", "uncompressed": "null"}.get(options.compression, options.compression)
    fastavro.writer(file, avro_schema, rows, codec=str(codec), sync_interval=1 << 18)
    if durations := [
        name for name, dtype in given.items() if any(isinstance(leaf, Duration) for leaf in dtypes.leaves(dtype))
    ]:
        written.notices.append(
            Notice(f"Avro has no durations, so {format_names(durations)} are counts of their unit.", "warning")
        )
    if invalid := [name for name in schema if not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", name)]:
        written.notices.append(Notice(f"Strict Avro readers refuse the names {format_names(invalid)}.", "warning"))
    return written
