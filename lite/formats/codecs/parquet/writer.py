from collections.abc import Iterable
from itertools import chain
from typing import IO, Any

from arro3 import io as arrow_io
from arro3.core import ChunkedArray, DataType as ArrowType, RecordBatch, Table

from lite.engine.core import Engine
from lite.formats.common import Written
from lite.formats.write_options import Compression, WriteOptions
from lite.plan.relations import Plan
from lite.runtime.patches.arro3 import as_reader

_CODECS = {"zstd": "zstd(1)", "gzip": "gzip(6)", "brotli": "brotli(4)", "lz4": "lz4_raw"}
_SAMPLE_ROWS = 4096
_PLAIN_TYPES = (ArrowType.string(), ArrowType.int32(), ArrowType.int64(), ArrowType.float64())


def write_batches(batches: Iterable[RecordBatch], file: IO[bytes], compression: Compression = "zstd") -> None:
    remaining, first, rows = iter(batches), [], 0
    while rows < _SAMPLE_ROWS and (batch := next(remaining, None)) is not None:
        first.append(batch)
        rows += batch.num_rows
    dictionaries: dict[Any, bool] = {}
    if rows >= _SAMPLE_ROWS:
        sample = Table.from_batches(first).slice(0, _SAMPLE_ROWS)
        dictionaries = {(name,): _repeats(sample[name]) for name in sample.column_names}
    with as_reader(chain(first, remaining)) as reader:
        arrow_io.write_parquet(
            reader,
            file,
            compression=_CODECS.get(compression, compression),
            max_row_group_size=4 * 122_880,
            write_batch_size=8192,
            column_dictionary_enabled=dictionaries,
        )


def _repeats(sample: ChunkedArray) -> bool:
    """A dictionary of values that hardly repeat takes long to make, and makes the file larger."""
    values = sample.cast(ArrowType.int64()) if ArrowType.is_timestamp(sample.type) else sample
    return values.type not in _PLAIN_TYPES or len(set(values.to_pylist())) < 0.975 * len(values)


def write_parquet(engine: Engine, plan: Plan, file: IO[bytes], options: WriteOptions) -> Written:
    written = Written()
    write_batches(written.counting(engine.batches(plan)), file, options.compression or "zstd")
    return written
