from collections.abc import Iterable
from typing import IO

from arro3 import io as arrow_io
from arro3.core import RecordBatch

from lite.engine.core import Engine
from lite.formats.common import Written
from lite.formats.write_options import Compression, WriteOptions
from lite.plan.relations import Plan
from lite.runtime.patches.arro3 import as_reader

_CODECS = {"zstd": "zstd(1)", "gzip": "gzip(6)", "brotli": "brotli(4)", "lz4": "lz4_raw"}


def write_batches(batches: Iterable[RecordBatch], file: IO[bytes], compression: Compression = "zstd") -> None:
    with as_reader(batches) as reader:
        codec = _CODECS.get(compression, compression)
        arrow_io.write_parquet(reader, file, compression=codec, max_row_group_size=4 * 122_880)


def write_parquet(engine: Engine, plan: Plan, file: IO[bytes], options: WriteOptions) -> Written:
    written = Written()
    write_batches(written.counting(engine.batches(plan)), file, options.compression or "zstd")
    return written
