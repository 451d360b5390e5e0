"""The settings of writing a file, which the nodes and the Python functions share."""

from typing import Annotated, Literal, TypeAlias

from lite.dtypes import DataType, Date, Datetime
from lite.formats.options import ENCODINGS, FORMAT_LABELS, SEPARATORS, Format, for_formats
from lite.settings import ColumnName, Options, setting

Compression: TypeAlias = Literal["uncompressed", "zstd", "snappy", "gzip", "lz4", "brotli", "deflate"]
_IF_EXISTS = {"append": "Append", "replace": "Replace", "fail": "Fail"}
_CSV, _EXCEL, _GRID = for_formats("csv"), for_formats("excel"), for_formats("csv", "excel")
_DATABASE = for_formats("sqlite", "duckdb")
_NUMBER_FORMATS = (
    "#,##0.00",
    "#,##0",
    "0.0%",
    "$#,##0.00",
    "£#,##0.00",
    "#,##0.00 €",
    "#,##0.00;(#,##0.00)",
    "mmm yyyy",
)


class CellFormat(Options, kw_only=True):
    column: Annotated[ColumnName, setting("Column")] = ""
    code: Annotated[str, setting("Format", suggestions=_NUMBER_FORMATS, placeholder="Such as #,##0.00")] = ""


class WriteOptions(Options, kw_only=True):
    format: Annotated[Format | None, setting("Format", "Found from the file's name.", labels=FORMAT_LABELS)] = None
    separator: Annotated[
        str | None, setting("Separator", 'One character, or "tab".', suggestions=SEPARATORS, when=_CSV)
    ] = None
    decimal_comma: Annotated[
        bool,
        setting("Decimal comma", "Write 1,5 and not 1.5. The separator is then a semicolon by default.", when=_CSV),
    ] = False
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
    date_format: Annotated[
        str,
        setting(
            "Date format",
            "%d is the day, %m the month and %Y the year.",
            suggestions=("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%Y%m%d"),
            placeholder="%Y-%m-%d",
            when=_GRID,
        ),
    ] = ""
    datetime_format: Annotated[
        str,
        setting(
            "Format of dates with times",
            suggestions=("%Y-%m-%d %H:%M:%S", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M:%S"),
            placeholder="ISO 8601",
            when=_GRID,
        ),
    ] = ""
    number_formats: Annotated[
        list[CellFormat],
        setting(
            "Number formats", "As in a spreadsheet. They change only how the values look.", item="format", when=_EXCEL
        ),
    ] = []
    filters: Annotated[bool, setting("Filter buttons", "On the header of a new sheet.", when=_EXCEL)] = True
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
    group_by: Annotated[
        list[ColumnName],
        setting(
            "Write separately for each",
            "Each group's value is added to the name, or replaces {} in it.",
            item="column",
        ),
    ] = []
    each_group: Annotated[
        Literal["file", "sheet"], setting("Each group gets", labels={"file": "A file", "sheet": "A sheet"}, when=_EXCEL)
    ] = "file"
    include_groups: Annotated[bool, setting("Write the columns of the groups too", advanced=True)] = True

    def date_format_for(self, dtype: DataType) -> str:
        return self.datetime_format if isinstance(dtype, Datetime) else self.date_format if dtype == Date else ""
