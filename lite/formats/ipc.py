"""Arrow IPC, as a file or as a stream."""

from collections.abc import Iterator, Sequence
from typing import IO

from arro3.core import RecordBatch, RecordBatchReader
from arro3.io import read_ipc, read_ipc_stream, write_ipc_stream

from lite.engine.arrow import as_reader
from lite.engine.core import Engine
from lite.engine.source import ArrowSource
from lite.formats.common import File, Written, decoding, schema_of
from lite.notices import Notice
from lite.plan.relations import Plan
from lite.runtime.contracts import read_bytes

FILE_MAGIC = b"ARROW1"
STREAM_MAGIC = b"\xff\xff\xff\xff"


class IpcSource(ArrowSource):
    def __init__(self, file: File) -> None:
        self._file = file
        self._is_stream = read_bytes(file.blob, len(FILE_MAGIC)) != FILE_MAGIC
        with decoding(file.name, "Arrow IPC"), file.blob.open() as content:
            schema, self._notices = schema_of(self._reader(content).schema)
        super().__init__(file.name, schema, height=0)

    def _reader(self, content: IO[bytes]) -> RecordBatchReader:
        return read_ipc_stream(content) if self._is_stream else read_ipc(content)

    @property
    def notices(self) -> list[Notice]:
        return self._notices

    @property
    def detected(self) -> dict[str, str]:
        return {"format": "ipc"}

    def bytes_of(self, columns: Sequence[str]) -> int:
        return self._file.blob.size * len(columns) // len(self.schema)

    def batches(self, columns: Sequence[str]) -> Iterator[RecordBatch]:
        positions = {name: position for position, name in enumerate(self.schema)}
        with decoding(self.name, "Arrow IPC"), self._file.blob.open() as content:
            for batch in self._reader(content):
                yield batch.select([positions[name] for name in columns])


def write_stream(engine: Engine, plan: Plan, file: IO[bytes]) -> Written:
    written = Written()
    with as_reader(written.counting(engine.batches(plan))) as reader:
        write_ipc_stream(reader, file, compression=None)  # arro3 writes its compressed IPC corrupt
    return written
