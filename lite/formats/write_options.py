"""The settings of writing a file, which the nodes and the Python functions share."""

from typing import Annotated, Literal, TypeAlias

from lite.formats.options import ENCODINGS, FORMAT_LABELS, SEPARATORS, Format, for_formats
from lite.settings import ColumnName, Options, setting

Compression: TypeAlias = Literal["uncompressed", "zstd", "snappy", "gzip", "lz4", "brotli", "deflate"]
_IF_EXISTS = {"append": "Append", "replace": "Replace", "fail": "Fail"}
IfExists: TypeAlias = Annotated[Literal["append", "replace", "fail"], setting("If the table exists", labels=_IF_EXISTS)]
_CSV, _EXCEL, _GRID = for_formats("csv"), for_formats("excel"), for_formats("csv", "excel")
_DATABASE = for_formats("sqlite", "duckdb")


class WriteOptions(Options, kw_only=True):
    format: Annotated[Format | None, setting("Format", "Found from the file's name.", labels=FORMAT_LABELS)] = None
    separator: Annotated[
        str | None, setting("Separator", 'One character, or "tab".', suggestions=SEPARATORS, when=_CSV)
    ] = None
    encoding: Annotated[
        str,
        setting(
            "Encoding",
            "Excel needs utf-8-sig to show accents.",
            suggestions=ENCODINGS,
            when=for_formats("csv", "lines"),
        ),
    ] = "utf-8"
    sheet: Annotated[
        str, setting("Sheet", "Steps that write the same file fill one workbook, a sheet each.", when=_EXCEL)
    ] = "Sheet1"
    cell: Annotated[
        str, setting("Start at cell", "Such as B2. The sheet's other cells stay as they are.", when=_EXCEL)
    ] = ""
    append: Annotated[
        bool,
        setting(
            "Add to the file if it exists",
            "A CSV file must have the same columns.",
            when=for_formats("csv", "ndjson", "lines"),
        ),
    ] = False
    include_header: Annotated[bool, setting("Write the column names", when=_GRID)] = True
    guard_formulas: Annotated[
        bool,
        setting("Guard against formulas", "Put an apostrophe before text that a spreadsheet would run.", when=_CSV),
    ] = True
    write_mode: Annotated[
        Literal["overwrite", "update", "create"],
        setting(
            "If the workbook exists",
            labels={"overwrite": "Replace it", "update": "Keep its other sheets", "create": "Fail"},
            when=_EXCEL,
        ),
    ] = "overwrite"
    table: Annotated[str, setting("Table", when=_DATABASE)] = "data"
    if_exists: Annotated[
        Literal["append", "replace", "fail"],
        setting("If the table exists", labels=_IF_EXISTS, when=_DATABASE),
    ] = "append"
    column: Annotated[ColumnName, setting("Column", when=for_formats("lines", "bytes"))] = ""
    compression: Annotated[
        Compression | None,
        setting(
            "Compression", when=for_formats("parquet", "ipc", "ipc_stream", "avro", "csv", "ndjson", "json", "lines")
        ),
    ] = None
