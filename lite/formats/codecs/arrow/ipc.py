"""Arrow IPC, as a file or as a stream."""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, Any

from arro3 import io as arrow_io
from arro3.core import Array, ChunkedArray, DataType as ArrowType, RecordBatch, RecordBatchReader
from arro3.io import read_ipc, read_ipc_stream, write_ipc_stream

from lite.engine.arrow import arrow_type, dtype_of, without_null
from lite.engine.core import Engine
from lite.engine.scan import ArrowSource, MemorySource, Parts
from lite.formats.codecs.arrow.compressed_buffers import copy_repaired
from lite.formats.codecs.arrow.validation import check_framing
from lite.formats.common import File, Written, decoding, schema_of
from lite.formats.files.compression import ANY_RATIO_BYTES
from lite.formats.files.expansion import LONG_VALUE, check_expansion
from lite.formats.values import mixed_notices
from lite.formats.write_options import WriteOptions
from lite.notices import Notice
from lite.plan.relations import Plan
from lite.runtime.contracts import Blob, read_bytes
from lite.runtime.patches.arro3 import as_reader

FILE_MAGIC = b"ARROW1"
# This metadata key lists the columns that had to become text when a host's row objects were converted to Arrow.
_MIXED = b"lite.mixed"
_SAMPLED_ROWS = 64


class IpcSource(ArrowSource):
    def __init__(self, file: File) -> None:
        self._file = file
        self._is_stream = read_bytes(file.blob, len(FILE_MAGIC)) != FILE_MAGIC
        with decoding(file.name, "Arrow IPC"), file.blob.open() as content:
            check_framing(file, content, self._is_stream)
            arrow = self._reader(content).schema
            schema, self._notices = schema_of(arrow)
            self._notices += mixed_notices(json.loads(arrow.metadata.get(_MIXED, b"[]")))
        super().__init__(file.name, schema, height=0)

    def _reader(self, content: IO[bytes]) -> RecordBatchReader:
        return read_ipc_stream(content) if self._is_stream else read_ipc(content)

    @property
    def notices(self) -> list[Notice]:
        return self._notices

    def estimate_bytes(self, columns: Sequence[str], parts: Parts = None) -> int:
        return self._file.blob.size * len(columns) // len(self.schema)

    def first_rows(self, count: int) -> MemorySource:
        first = islice(self.scan(list(self.schema)), 1)
        return MemorySource(self.name, self.schema, [batch.slice(0, min(count, batch.num_rows)) for batch in first])

    def scan(self, columns: Sequence[str], parts: Parts = None) -> Iterator[RecordBatch]:
        positions = {name: position for position, name in enumerate(self.schema)}
        expanded = 0
        with decoding(self.name, "Arrow IPC"), self._file.blob.open() as content:
            for batch in self._reader(content):
                chosen = batch.select([positions[name] for name in columns])
                expanded += sum(map(_repeated_bytes, chosen.columns))
                check_expansion(self.name, self._file.blob.size, expanded, "repeated values")
                yield chosen if len(columns) == len(positions) else _copied(chosen)


def _copied(batch: RecordBatch) -> RecordBatch:
    """All the columns of a batch share one buffer, which a cached column would otherwise keep in memory."""
    arrays = [ChunkedArray([array, array.slice(0, 0)]).combine_chunks() for array in batch.columns]
    return RecordBatch(arrays, schema=batch.schema)


def _repeated_bytes(array: Array) -> int:
    """What long values add when a dictionary, views or runs are decoded. It is estimated from a sample of rows."""
    if len(array) * array.nbytes < ANY_RATIO_BYTES or not re.search("Dictionary|View|RunEnd", repr(array.type)):
        return 0
    sample = array.take(Array(range(0, len(array), len(array) // _SAMPLED_ROWS + 1), ArrowType.int64()))
    plain = sample.cast(arrow_type(without_null(dtype_of(sample.field))))
    each = plain.nbytes // len(sample)
    return each * len(array) - array.nbytes if each >= LONG_VALUE else 0


def write_ipc(engine: Engine, plan: Plan, file: IO[bytes], options: WriteOptions) -> Written:
    codec: Any = None if options.compression == "uncompressed" else options.compression
    written, is_stream = Written(), options.format == "ipc_stream"
    draft = engine.runtime.spool() if codec and sys.maxsize < 2**32 else None
    with as_reader(written.counting(engine.batches(plan))) as reader:
        (write_ipc_stream if is_stream else arrow_io.write_ipc)(
            reader, draft.file if draft else file, compression=codec
        )
    if draft:
        with draft.finish().open() as content:
            copy_repaired(content, file, is_stream)
    return written


def as_stream(engine: Engine, plan: Plan) -> tuple[Blob, int]:
    """The rows as a host gets them, and their number."""
    spool = engine.runtime.spool()
    written = write_ipc(engine, plan, spool.file, WriteOptions(format="ipc_stream"))
    return spool.finish(), written.rows
