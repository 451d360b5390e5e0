"""Each file's minimum and maximum values: written from its Parquet footer, and read to skip files."""

import datetime
import decimal
import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from uuid import uuid4

import msgspec

from lite import dtypes
from lite.delta.actions import Add
from lite.delta.schema import stored_as
from lite.delta.snapshot import Snapshot
from lite.dtypes import DataType, Datetime, Decimal, Schema
from lite.engine.arrow import rows_of
from lite.engine.scan import Comparison, Predicate
from lite.formats.codecs.parquet.footer import Footer
from lite.runtime.contracts import Database
from lite.sql.text import string
from lite.sql.types import sql_type

_EPOCH = datetime.datetime(1970, 1, 1)
_DECIMALS_AS_NUMBERS = msgspec.json.Encoder(decimal_format="number")


def _decode_value(raw: bytes, dtype: DataType) -> Any:
    """Decodes Parquet's plain encoding."""
    if dtype == dtypes.String:
        return raw.decode()
    is_big = isinstance(dtype, Decimal) and dtype.precision > 18
    return int.from_bytes(raw, "big" if is_big else "little", signed=True)


def _as_json_value(value: Any, dtype: DataType, rounds_up: bool) -> Any:
    if isinstance(dtype, Decimal):
        return decimal.Decimal(f"{value}e-{dtype.scale}")
    if dtype == dtypes.Date:
        return (_EPOCH + datetime.timedelta(days=value)).date().isoformat()
    if isinstance(dtype, Datetime):
        timestamp = _EPOCH + datetime.timedelta(milliseconds=(value + 999 * rounds_up) // 1000)
        return timestamp.isoformat(timespec="milliseconds") + "Z" * bool(dtype.time_zone)
    return value


def statistics_of(footer: Footer, stored: Schema) -> str:
    """The JSON for the `stats` field of the file's add action."""
    minimums, maximums, nulls = {}, {}, {}
    for position, (name, dtype) in enumerate(stored.items()):
        groups = [] if dtypes.is_nested(dtype) else footer.statistics(position)
        if groups:
            nulls[name] = sum(group.nulls for group in groups)
        ranged = [group for group in groups if group.minimum is not None and group.maximum is not None]
        is_covered = all(group in ranged or group.nulls == group.rows for group in groups)
        # Parquet leaves NaN out of a float's range, though Delta's readers take it as the greatest.
        if ranged and is_covered and dtype not in (dtypes.Binary, dtypes.Boolean, *dtypes.FLOATS) and position < 32:
            with suppress(OverflowError, UnicodeDecodeError):
                low = _as_json_value(min(_decode_value(group.minimum or b"", dtype) for group in ranged), dtype, False)
                high = _as_json_value(max(_decode_value(group.maximum or b"", dtype) for group in ranged), dtype, True)
                minimums[name], maximums[name] = low, high
    null_counts = dict(list(nulls.items())[:32])
    found = {"numRecords": footer.height, "minValues": minimums, "maxValues": maximums, "nullCount": null_counts}
    return _DECIMALS_AS_NUMBERS.encode(found).decode()


class _Count(msgspec.Struct, rename="camel"):
    num_records: int | None = None


def rows_in(file: Add) -> int | None:
    stored = (
        msgspec.json.decode(file.stats or "{}", type=_Count).num_records if "NaN" not in (file.stats or "") else None
    )
    return stored and stored - (file.deletion_vector.cardinality if file.deletion_vector else 0)


def _is_comparable(dtype: DataType) -> bool:
    """Other writers round long decimals, and leave NaN out of a float's range."""
    if isinstance(dtype, Decimal):
        return dtype.precision <= 15
    return dtype in (*dtypes.INTEGERS, dtypes.String, dtypes.Date, dtypes.Boolean) or isinstance(
        stored_as(dtype), Datetime
    )


def _range(snapshot: Snapshot, file: Add, stats: dict[str, Any], column: str) -> list[str | None]:
    physical = snapshot.physical[column][0]
    if column in snapshot.partition_by:
        return [snapshot.partition_value(file, column)] * 2
    ends = ((stats.get(key) or {}).get(physical) for key in ("minValues", "maxValues"))
    return [None if end is None else str(end) for end in ends]


def _unnest_texts(texts: Sequence[str | None]) -> str:
    """The texts are passed as one literal, since DuckDB is slow to parse thousands."""
    separator, null_mark = uuid4().hex, uuid4().hex
    joined = separator.join(null_mark if text is None else text for text in texts)
    return f"nullif(unnest(string_split({string(joined)}, '{separator}')), '{null_mark}')"


def may_match(database: Database, snapshot: Snapshot, files: Sequence[Add], predicate: Predicate) -> list[Add]:
    """The files that may have a matching row, going by their statistics and partition values."""
    usable = [[bound for bound in bounds if _is_comparable(snapshot.schema[bound.column])] for bounds in predicate]
    if not files or not all(usable):
        return list(files)
    columns = list(dict.fromkeys(bound.column for bounds in usable for bound in bounds))
    stats = [json.loads(file.stats or "{}", parse_float=str) for file in files]
    items = [f"unnest(range({len(files)})) AS position"]
    for number, column in enumerate(columns):
        ranges = [_range(snapshot, file, each, column) for file, each in zip(files, stats, strict=True)]
        for end, texts in zip(("low", "high"), zip(*ranges, strict=True), strict=True):
            items.append(f"{_unnest_texts(texts)} AS {end}{number}")

    def test(bound: Comparison) -> str:
        number, dtype = columns.index(bound.column), snapshot.schema[bound.column]
        is_partition = bound.column in snapshot.partition_by
        low, high = (f"TRY_CAST({end}{number} AS {sql_type(dtype)})" for end in ("low", "high"))
        if isinstance(dtype, Datetime):
            low, high = (f"CAST(TRY_CAST({end}{number} AS TIMESTAMPTZ) AS TIMESTAMP)" for end in ("low", "high"))
        if not is_partition:
            # A writer may have truncated a text, or a timestamp to milliseconds.
            high = f"({high} || chr(1114111))" if dtype == dtypes.String else high
            high = f"({high} + INTERVAL 1 MILLISECOND)" if isinstance(dtype, Datetime) else high
        values = [f"CAST({value} AS {sql_type(dtype)})" for value in bound.values]
        by_end = f"{low if bound.operator[0] == '<' else high} {bound.operator} {values[0]}"
        within = " OR ".join(f"({low} <= {value} AND {high} >= {value})" for value in values)
        unknown = f"low{number} IS NOT NULL" if is_partition else "TRUE"
        return f"coalesce({within if bound.operator == '=' else by_end}, {unknown})"

    wanted = " OR ".join(f"({' AND '.join(map(test, bounds))})" for bounds in usable)
    kept = rows_of(
        database.batches(f"SELECT position FROM (SELECT {', '.join(items)}) WHERE {wanted} ORDER BY position")
    )
    return [files[position] for (position,) in kept]
