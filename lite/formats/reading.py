"""Any file to a source."""

import msgspec

from lite.engine.core import Engine
from lite.engine.source import Source
from lite.errors import FileError
from lite.formats.cells import SourceCells
from lite.formats.common import File
from lite.formats.csv.reader import CsvCells
from lite.formats.detect import format_of
from lite.formats.ipc import IpcSource
from lite.formats.ndjson import read_ndjson
from lite.formats.options import ReadOptions
from lite.formats.parquet.reader import ParquetSource
from lite.formats.typed import TypedSource


def open_source(engine: Engine, file: File, options: ReadOptions) -> Source:
    key = (file.name, file.blob.identity, msgspec.json.encode(options))
    return engine.remember(key, lambda: _open(engine, file, options))


def _open(engine: Engine, file: File, options: ReadOptions) -> Source:
    if file.blob.size == 0:
        raise FileError(f"{file.name} is empty.")
    file_format = options.format or format_of(file)
    if file_format == "csv":
        return TypedSource(engine, CsvCells(engine, file, options), options)
    source = {"parquet": ParquetSource, "ipc": IpcSource, "ndjson": read_ndjson}[file_format](file)
    return TypedSource(engine, SourceCells(engine, source), options) if options.columns else source
