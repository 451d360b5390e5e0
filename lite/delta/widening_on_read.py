"""Our notes of types bind no other writer, who may put 300 in a UInt8 column, or text in one that had no type."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from arro3.core import Array, DataType as ArrowType

from lite import dtypes
from lite.delta.actions import Add, Cdc
from lite.delta.folders import is_ours
from lite.delta.schema import OUR_TYPE, stored_as, widest_types, with_type_metadata
from lite.delta.snapshot import Snapshot
from lite.dtypes import DataType
from lite.engine.arrow import arrow_type
from lite.engine.core import Engine
from lite.errors import LiteError
from lite.formats.codecs.parquet.reader import ParquetSource
from lite.formats.common import File, decoding


def with_true_types(
    engine: Engine, open_file: Callable[[str], File], snapshot: Snapshot, files: Iterable[Add | Cdc]
) -> Snapshot:
    """Each column that one of the files has outgrown gets a type that holds all its values."""
    foreign = [file for file in files if not is_ours(file.path)]
    if not foreign or OUR_TYPE not in snapshot.schema_string:
        return snapshot
    verdicts: dict[tuple[str, str, DataType], bool] = engine.remember("outgrown", dict)

    def outgrows(file: Add | Cdc, name: str) -> bool:
        physical, dtype = snapshot.physical[name]
        if name in snapshot.partition_by:
            value = snapshot.partition_value(file, name)
            return bool(value) and not _fits(Array([value], ArrowType.string()), dtype)
        try:
            data = open_file(file.path)
        except LiteError:  # It fails the read that needs it, and not the table's history or upkeep.
            return False
        if (key := (data.blob.identity, physical, dtype)) not in verdicts:
            verdicts[key] = not _file_fits(data, physical, dtype)
        return verdicts[key]

    outgrown = {
        name: widest_types(dtype)
        for name, dtype in snapshot.schema.items()
        if widest_types(dtype) != dtype and any(outgrows(file, name) for file in foreign)
    }
    return replace(snapshot, corrected=with_type_metadata(snapshot.fields, outgrown)) if outgrown else snapshot


def _file_fits(file: File, name: str, dtype: DataType) -> bool:
    """One that cannot be decoded is not trusted to."""
    with suppress(LiteError), decoding(file.name, "a Parquet file"):
        parquet = ParquetSource(file)
        found = (each for each in parquet.schema if each.lower() == name.lower())
        return all(_fits(batch.column(0), dtype) for each in found for batch in parquet.scan([each]))
    return False


def _fits(array: Array, dtype: DataType) -> bool:
    """Even nulls that are stored as text settle a column's type: their file would contradict any other."""
    if dtypes.Null in dtypes.leaves(dtype):
        return False
    stored = array.cast(arrow_type(stored_as(dtype)))
    return bool(stored.cast(arrow_type(dtype)).cast(stored.type) == stored)
