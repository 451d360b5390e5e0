"""The settings of reading and writing a file, which the nodes and the Python functions share."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from lite.settings import setting
from lite.sql.spellings import NumberFormat

ReadFormat: TypeAlias = Literal["csv", "parquet", "ipc", "ndjson"]
WriteFormat: TypeAlias = Literal["csv", "parquet"]
Compression: TypeAlias = Literal["uncompressed", "zstd", "snappy", "gzip", "lz4", "brotli"]
Count: TypeAlias = Annotated[int, Meta(ge=0)]

FORMAT_LABELS = {"csv": "CSV", "parquet": "Parquet", "ipc": "Arrow IPC", "ndjson": "NDJSON"}
COLUMN_TYPES = [
    *("String", "Int64", "Float64", "Decimal(18, 2)", "Boolean", "Date", "Datetime", "Time"),
    *("Int32", "Int16", "Float32"),
]
DATE_FORMATS = ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y%m%d", "%d %b %Y", "%d/%m/%Y %H:%M")
_CSV = {"format": ["csv"]}
_SEPARATORS = (",", ";", "tab", "|")
_ENCODINGS = ("utf-8", "utf-8-sig", "windows-1252", "windows-1250", "windows-1251", "utf-16", "shift_jis", "gb18030")


class Options(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class ColumnFormat(Options, kw_only=True):
    type: Annotated[str | None, setting("Type", editor="type", placeholder="Detect")] = None
    date_format: Annotated[
        str | None, setting("Date format", "In strftime codes.", suggestions=DATE_FORMATS, placeholder="Detect")
    ] = None
    number_format: Annotated[NumberFormat | None, setting("Number format", placeholder="Detect")] = None


class ReadOptions(Options, kw_only=True):
    format: Annotated[
        ReadFormat | None, setting("Format", "Found from the file's name, or else its content.", labels=FORMAT_LABELS)
    ] = None
    has_header: Annotated[bool, setting("First row is headers", when=_CSV)] = True
    columns: Annotated[
        dict[str, ColumnFormat],
        setting("Columns", "A type that you choose refuses any value that does not fit.", editor="column_formats"),
    ] = {}
    separator: Annotated[
        str | None,
        setting("Separator", 'One character, "tab", or "none".', suggestions=_SEPARATORS, when=_CSV, advanced=True),
    ] = None
    encoding: Annotated[str | None, setting("Encoding", suggestions=_ENCODINGS, when=_CSV, advanced=True)] = None
    quote: Annotated[str, setting("Quote character", "Empty if nothing is quoted.", when=_CSV, advanced=True)] = '"'
    skip_rows: Annotated[Count | None, setting("Rows above the table", when=_CSV, advanced=True)] = None
    skip_footer: Annotated[Count, setting("Rows below the table", when=_CSV, advanced=True)] = 0
    null_values: Annotated[
        list[str], setting("Read as empty", "Such as NA or -.", item="value", when=_CSV, advanced=True)
    ] = []
    infer_types: Annotated[
        bool, setting("Detect types", "When off, every column is text.", when=_CSV, advanced=True)
    ] = True


class WriteOptions(Options, kw_only=True):
    format: Annotated[WriteFormat | None, setting("Format", "Found from the file's name.", labels=FORMAT_LABELS)] = None
    separator: Annotated[
        str | None, setting("Separator", 'One character, or "tab".', suggestions=_SEPARATORS, when=_CSV)
    ] = None
    encoding: Annotated[
        str, setting("Encoding", "Excel needs utf-8-sig to show accents.", suggestions=_ENCODINGS, when=_CSV)
    ] = "utf-8"
    include_header: Annotated[bool, setting("Write the column names", when=_CSV)] = True
    guard_formulas: Annotated[
        bool,
        setting("Guard against formulas", "Put an apostrophe before text that a spreadsheet would run.", when=_CSV),
    ] = True
    compression: Annotated[Compression | None, setting("Compression", when={"format": ["parquet"]})] = None
