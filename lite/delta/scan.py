"""A snapshot's rows, as a source."""

from collections.abc import Iterator, Sequence

from arro3.core import RecordBatch

from lite.delta.log import DeltaLog
from lite.delta.snapshot import Snapshot
from lite.engine.source import ArrowSource, Source
from lite.formats.parquet.reader import ParquetSource
from lite.runtime.arrays import nulls


class _TableSource(ArrowSource):
    def __init__(self, log: DeltaLog, snapshot: Snapshot) -> None:
        super().__init__(f'Table "{log.name}"', snapshot.schema, snapshot.height)
        self._files = [log.file(path) for path in snapshot.files]

    def batches(self, columns: Sequence[str]) -> Iterator[RecordBatch]:
        for parquet in map(ParquetSource, self._files):
            # A file from before a column was added does not have it.
            present = [name for name in columns if name in parquet.schema] or [next(iter(parquet.schema))]
            for batch in parquet.batches(present):
                arrays = dict(zip(present, batch.columns, strict=True))
                yield RecordBatch.from_pydict({name: arrays.get(name, nulls(batch.num_rows)) for name in columns})


def scan(log: DeltaLog, snapshot: Snapshot) -> Source:
    files = tuple(log.file(path).blob.identity for path in snapshot.files)
    return log.engine.remember((snapshot.metadata.schema_string, files), lambda: _TableSource(log, snapshot))
