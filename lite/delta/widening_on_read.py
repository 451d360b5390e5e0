"""Type widening on read.

Other writers ignore our `lite.type` metadata, so they may put 300 in a UInt8 column, or text in a column of type Null.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from arro3.core import Array, DataType as ArrowType

from lite import dtypes
from lite.delta.actions import Add, Cdc
from lite.delta.folders import is_written_by_us
from lite.delta.schema import OUR_TYPE, stored_as, widest_types, with_type_metadata
from lite.delta.snapshot import Snapshot
from lite.dtypes import DataType
from lite.engine.arrow import arrow_type
from lite.errors import LiteError
from lite.formats.codecs.parquet.reader import ParquetSource
from lite.formats.common import File, decoding

if TYPE_CHECKING:
    from lite.delta.log import DeltaLog


def widen_to_fit_files(log: "DeltaLog", snapshot: Snapshot, files: Iterable[Add | Cdc]) -> Snapshot:
    """The snapshot, with a wider type for each column whose values in one of these files do not fit."""
    foreign = [file for file in files if not is_written_by_us(file.path)]
    if not foreign or OUR_TYPE not in snapshot.schema_string:
        return snapshot
    cache: dict[tuple[str, str, DataType], bool] = log.engine.remember("needs widening", dict)
    narrow = {name: dtype for name, dtype in snapshot.schema.items() if widest_types(dtype) != dtype}
    if narrow.keys() - set(snapshot.partition_by):
        log.prefetch(file.path for file in foreign)

    def needs_widening(file: Add | Cdc, name: str) -> bool:
        physical, dtype = snapshot.physical[name]
        if name in snapshot.partition_by:
            value = snapshot.partition_value(file, name)
            return bool(value) and not _fits(Array([value], ArrowType.string()), dtype)
        try:
            data = log.file(file.path)
        except LiteError:  # A missing file should fail a read of it, not the history or maintenance.
            return False
        if (key := (data.blob.identity, physical, dtype)) not in cache:
            cache[key] = not _file_fits(data, physical, dtype)
        return cache[key]

    wider_types = {
        name: widest_types(dtype)
        for name, dtype in narrow.items()
        if any(needs_widening(file, name) for file in foreign)
    }
    return replace(snapshot, corrected=with_type_metadata(snapshot.fields, wider_types)) if wider_types else snapshot


def _file_fits(file: File, name: str, dtype: DataType) -> bool:
    """Whether the file's values fit the type. A file that cannot be decoded counts as not fitting."""
    with suppress(LiteError), decoding(file.name, "a Parquet file"):
        parquet = ParquetSource(file)
        found = (each for each in parquet.schema if each.lower() == name.lower())
        return all(_fits(batch.column(0), dtype) for each in found for batch in parquet.scan([each]))
    return False


def _fits(array: Array, dtype: DataType) -> bool:
    """Nothing fits the type Null: once a file stores the column as text, even all nulls, no other type is safe."""
    if dtypes.Null in dtypes.leaves(dtype):
        return False
    stored = array.cast(arrow_type(stored_as(dtype)))
    return bool(stored.cast(arrow_type(dtype)).cast(stored.type) == stored)
