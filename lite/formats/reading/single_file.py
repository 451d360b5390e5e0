"""Opens one file of any format, with the reader for that format."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import msgspec

from lite.engine.core import Engine
from lite.errors import FileError
from lite.formats.cells import Cells, SourceCells
from lite.formats.codecs.arrow.ipc import IpcSource
from lite.formats.codecs.avro import read_avro
from lite.formats.codecs.csv.reader import CsvCells
from lite.formats.codecs.duckdb_file import read_duckdb
from lite.formats.codecs.excel.opening import open_workbook
from lite.formats.codecs.excel.reader import read_excel
from lite.formats.codecs.excel.sheet_choice import ChosenSheets, choose_sheets, is_stack
from lite.formats.codecs.json.reader import read_json
from lite.formats.codecs.parquet.direct import open_parquet
from lite.formats.codecs.plain import read_as_bytes, read_lines
from lite.formats.codecs.sqlite import read_sqlite
from lite.formats.codecs.xml.reader import read_xml
from lite.formats.codecs.yaml import read_yaml
from lite.formats.column_format import ColumnFormat
from lite.formats.common import File
from lite.formats.files.compression import decompress_file
from lite.formats.files.detect import disguise_notices, extension_of, format_of
from lite.formats.files.encoding import is_lossy, with_replacements
from lite.formats.inference.totals import without_totals
from lite.formats.options import SHEET_FORMATS, TEXT_FORMATS, ReadFormat, ReadOptions
from lite.notices import Notice

_READERS: dict[str, Callable[[Engine, File, ReadOptions], Cells]] = {
    "csv": CsvCells,
    **dict.fromkeys(SHEET_FORMATS, read_excel),
    "parquet": lambda engine, file, _: open_parquet(engine, file),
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
    "sheet_column",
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


def identify(engine: Engine, file: File, options: ReadOptions) -> tuple[File, ReadFormat]:
    """The file's decompressed content, and its format."""
    if options.format != "bytes":
        file = engine.remember(
            ("unpacked", file.name, file.blob.identity), lambda: decompress_file(engine.runtime, file)
        )
    if file.blob.size == 0 and options.format not in ("lines", "bytes"):
        raise FileError(f"{file.name} is empty.")
    file_format = options.format or ("xml" if options.row_element and extension_of(file.name) == ".xml" else None)
    if file_format == "excel" and extension_of(file.name) == ".xls":
        with suppress(FileError):  # The reader says what is wrong with it.
            file_format = format_of(file)
    return file, file_format or format_of(file)


def sheets_to_stack(engine: Engine, file: File, options: ReadOptions) -> ChosenSheets | None:
    """None unless the options ask for a stack of sheets, and the file has sheets."""

    def choose() -> ChosenSheets | None:
        content, file_format = identify(engine, file, options)
        if file_format not in SHEET_FORMATS:
            return None
        workbook = open_workbook(engine, content, msgspec.structs.replace(options, format=file_format))
        return choose_sheets(file.name, workbook, options)

    settings = options.format, options.encoding, options.sheet, options.skip_sheets, options.hidden_sheets
    key = "sheets", file.name, file.blob.identity, msgspec.json.encode(settings)
    return engine.remember(key, choose) if is_stack(options.sheet) else None


def for_sheet(options: ReadOptions, sheet: str | None) -> ReadOptions:
    """The options for one sheet of a stack. Its cells stay cached while other sheets are added or left out."""
    return msgspec.structs.replace(options, sheet=sheet, skip_sheets=[], hidden_sheets=False) if sheet else options


@_without_gc()
def _open(engine: Engine, file: File, options: ReadOptions, xsd: File | None) -> Cells:
    engine.runtime.progress(f"Opening {file.name}")
    file, file_format = identify(engine, file, options)
    options = msgspec.structs.replace(options, format=file_format)
    replaced: list[Notice] = []
    if is_lossy(options.encoding) and file_format in TEXT_FORMATS:
        file, replaced = with_replacements(engine.runtime, file)
    cells = (
        read_xml(engine, file, options, xsd) if file_format == "xml" else _READERS[file_format](engine, file, options)
    )
    cells = without_totals(engine, cells, options)
    cells.detected["format"] = file_format
    cells.found = [*disguise_notices(file, file_format), *cells.found, *replaced]
    return cells
