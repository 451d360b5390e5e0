"""Opens one file of any format, with the reader for that format."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec

from lite.engine.core import Engine
from lite.errors import FileError
from lite.formats.cells import Cells, SourceCells
from lite.formats.codecs.arrow.ipc import IpcSource
from lite.formats.codecs.avro import read_avro
from lite.formats.codecs.csv.reader import CsvCells
from lite.formats.codecs.duckdb_file import read_duckdb
from lite.formats.codecs.excel.reader import read_excel
from lite.formats.codecs.json.reader import read_json
from lite.formats.codecs.parquet.reader import ParquetSource
from lite.formats.codecs.plain import read_as_bytes, read_lines
from lite.formats.codecs.sqlite import read_sqlite
from lite.formats.codecs.xml.reader import read_xml
from lite.formats.codecs.yaml import read_yaml
from lite.formats.column_format import ColumnFormat
from lite.formats.common import File
from lite.formats.files.compression import decompress_file
from lite.formats.files.detect import format_of
from lite.formats.files.encoding import is_lossy, with_replacements
from lite.formats.inference.totals import without_totals
from lite.formats.options import TEXT_FORMATS, ReadOptions
from lite.notices import Notice

_READERS: dict[str, Callable[[Engine, File, ReadOptions], Cells]] = {
    "csv": CsvCells,
    "excel": read_excel,
    "parquet": lambda engine, file, _: SourceCells(engine, ParquetSource(file)),
    **dict.fromkeys(["ipc", "ipc_stream"], lambda engine, file, _: SourceCells(engine, IpcSource(file))),
    **dict.fromkeys(["json", "ndjson"], read_json),
    "avro": read_avro,
    "yaml": read_yaml,
    "sqlite": read_sqlite,
    "duckdb": read_duckdb,
    "lines": read_lines,
    "bytes": read_as_bytes,
}
# These settings affect type inference or which files are read, but not a file's cells, so they are not in the cache key.
_LATER_SETTINGS = (
    "columns",
    "renamed",
    "null_values",
    "infer_rows",
    "source_columns",
    "path_column",
    "pattern",
    "pick",
    "bad_files",
    "cursor",
    "changed_files",
    "partitions",
)


def open_cells(engine: Engine, file: File, options: ReadOptions, xsd: File | None = None) -> Cells:
    """Choosing a type for a column does not parse the file again."""
    defaults = ReadOptions()
    parsing = msgspec.structs.replace(options, **{name: getattr(defaults, name) for name in _LATER_SETTINGS})
    # A workbook's number cells are formatted to match its text cells, so the number format does affect the cells.
    parsing.columns = {
        n: ColumnFormat(number_format=c.number_format) for n, c in options.columns.items() if c.number_format
    }
    key = ("cells", file.name, file.blob.identity, msgspec.json.encode(parsing), xsd and xsd.blob.identity)
    return engine.remember(key, lambda: _open(engine, file, parsing, xsd))


@contextmanager
def _without_gc() -> Iterator[None]:
    """A reader makes millions of objects and few reference cycles, so garbage collection meanwhile only costs time."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


@_without_gc()
def _open(engine: Engine, file: File, options: ReadOptions, xsd: File | None) -> Cells:
    if options.format != "bytes":
        file = engine.remember(
            ("unpacked", file.name, file.blob.identity), lambda: decompress_file(engine.runtime, file)
        )
    if file.blob.size == 0 and options.format not in ("lines", "bytes"):
        raise FileError(f"{file.name} is empty.")
    engine.runtime.progress(f"Opening {file.name}")
    file_format = options.format or format_of(file)
    options = msgspec.structs.replace(options, format=file_format)
    replaced: list[Notice] = []
    if is_lossy(options.encoding) and file_format in TEXT_FORMATS:
        file, replaced = with_replacements(engine.runtime, file)
    cells = (
        read_xml(engine, file, options, xsd) if file_format == "xml" else _READERS[file_format](engine, file, options)
    )
    cells = without_totals(engine, cells, options)
    cells.detected["format"] = file_format
    cells.found = [*cells.found, *replaced]
    return cells
