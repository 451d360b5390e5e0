"""The settings of reading a file, which the nodes and the Python functions share."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from lite.formats.column_format import ColumnFormats
from lite.settings import Options, setting

Format: TypeAlias = Literal[
    "csv", "excel", "parquet", "ipc", "ipc_stream", "ndjson", "json", "avro", "sqlite", "duckdb", "lines", "bytes"
]
ReadFormat: TypeAlias = Literal[Format, "xml", "yaml", "html"]
SourceColumn: TypeAlias = Literal[
    "_source_file", "_source_name", "_source_size", "_source_modified", "_source_permissions"
]
RecordShape: TypeAlias = Literal["plain", "list", "header", "keyed", "columns", "features"]
HiddenRule: TypeAlias = Literal["warn", "keep", "skip"]
Count: TypeAlias = Annotated[int, Meta(ge=0)]

FORMAT_LABELS = {
    "csv": "CSV",
    "excel": "Excel",
    "parquet": "Parquet",
    "ipc": "Arrow IPC",
    "ipc_stream": "Arrow IPC stream",
    "ndjson": "NDJSON",
    "json": "JSON",
    "avro": "Avro",
    "xml": "XML",
    "yaml": "YAML",
    "html": "HTML",
    "sqlite": "SQLite",
    "duckdb": "DuckDB",
    "lines": "Lines of text",
    "bytes": "Bytes",
}
SEPARATORS = (",", ";", "tab", "|")
ENCODINGS = ("utf-8", "utf-8-sig", "windows-1252", "windows-1250", "windows-1251", "utf-16", "shift_jis", "gb18030")


def for_formats(*formats: str) -> dict[str, list[str]]:
    return {"format": list(formats)}


SHEET_FORMATS = ("excel", "html")
_CSV, _EXCEL, _GRID = for_formats("csv"), for_formats(*SHEET_FORMATS), for_formats("csv", *SHEET_FORMATS)
_DATABASE, _TREE = for_formats("sqlite", "duckdb"), for_formats("json", "ndjson", "yaml", "xml")
TEXT_FORMATS = ("csv", "json", "ndjson", "yaml", "xml", "lines")
_TEXT = for_formats(*TEXT_FORMATS, "html")
_HIDDEN = {"warn": "Are read, with a warning", "keep": "Are read", "skip": "Are left out"}
_MANY_FILES = {"scan": ["many"]}


class TableLayout(Options, kw_only=True, frozen=True):  # type: ignore[misc]
    """Where a table lies, by the text of its rows. What is left unset is detected."""

    header: Annotated[list[str], setting("Names in the header", "The header is the row that has most of them.")] = []
    header_rows: Annotated[Count | None, setting("Header rows", "Several are joined. 0 means no header.")] = None
    under_header: Annotated[Count | None, setting("Rows of units or descriptions under the header")] = None
    after: Annotated[str, setting("Text that starts the row above a table with no header")] = ""
    footer: Annotated[str | None, setting("Text that starts the footer", "Empty if there is no footer.")] = None
    leave_out: Annotated[list[str], setting("Texts that start the rows to leave out")] = []
    leave_out_optional: Annotated[bool, setting("A file may lack the rows to leave out")] = False
    first_column: Annotated[str, setting("First column")] = ""
    last_column: Annotated[str, setting("Last column")] = ""
    tables: Annotated[Literal["ask", "stack", "one"], setting("Several tables")] = "ask"
    title: Annotated[str, setting("Title or corner cell of the table")] = ""
    occurrence: Annotated[Annotated[int, Meta(ge=1)] | None, setting("Which of the tables that match")] = None
    title_column: Annotated[str, setting("Column for the titles of stacked tables", placeholder="Table")] = ""
    cuts: Annotated[list[Count], setting("Characters before each cut of a fixed-width line")] = []
    fill_short_rows: Annotated[bool, setting("Rows may omit their last fields")] = False


class ReadOptions(Options, kw_only=True):
    format: Annotated[
        ReadFormat | None, setting("Format", "Found from the file's name, or else its content.", labels=FORMAT_LABELS)
    ] = None

    pattern: Annotated[
        str,
        setting(
            "File pattern", "Such as sales-*.csv. Letter case is ignored.", placeholder="All files", when=_MANY_FILES
        ),
    ] = ""
    pick: Annotated[
        Literal["all", "first", "latest"],
        setting(
            "Read",
            labels={"all": "All files, stacked", "first": "The first by name", "latest": "The latest"},
            when=_MANY_FILES,
        ),
    ] = "all"
    recursive: Annotated[bool, setting("Search subfolders", when=_MANY_FILES)] = True
    cursor: Annotated[
        str,
        setting(
            "Only new files",
            "Name a cursor, and each run reads just the new files, and the rows that were added to others.",
            placeholder="Cursor name",
            when=_MANY_FILES,
        ),
    ] = ""
    changed_files: Annotated[
        Literal["ask", "added", "skip", "reload"],
        setting(
            "A loaded file that changed",
            "With a cursor, this applies to any change other than rows added at the end. If the flow does not append, the first option reads the whole file.",
            labels={
                "ask": "Stops an append",
                "added": "Gives the rows beyond those loaded",
                "skip": "Gives no rows",
                "reload": "Is loaded again in full",
            },
            when=_MANY_FILES,
            advanced=True,
        ),
    ] = "ask"
    partitions: Annotated[
        Literal["below", "all", "none"],
        setting(
            "Partition columns",
            "From folders with names such as year=2024.",
            labels={"below": "From the subfolders", "all": "From the path's own folders too", "none": "None"},
            advanced=True,
        ),
    ] = "below"
    bad_files: Annotated[
        Literal["fail", "skip", "collect"],
        setting(
            "A file that cannot be read",
            labels={"fail": "Fails the read", "skip": "Is skipped", "collect": "Goes to the rejects"},
            when=_MANY_FILES,
        ),
    ] = "fail"

    sheet: Annotated[
        str | list[str] | None,
        setting(
            "Sheet", "Several sheets, or a pattern such as * or 2026-*, are stacked.", editor="sheets", when=_EXCEL
        ),
    ] = None
    skip_sheets: Annotated[
        list[str], setting("Sheets that a pattern leaves out", item="sheet", when=_EXCEL, advanced=True)
    ] = []
    sheet_column: Annotated[
        str | None,
        setting("Sheet name column", "For stacked sheets.", placeholder="Sheet", when=_EXCEL, advanced=True),
    ] = None
    hidden_sheets: Annotated[bool, setting("A pattern matches hidden sheets too", when=_EXCEL, advanced=True)] = False
    hidden_rows: Annotated[HiddenRule, setting("Hidden rows", labels=_HIDDEN, when=_EXCEL, advanced=True)] = "warn"
    hidden_columns: Annotated[HiddenRule, setting("Hidden columns", labels=_HIDDEN, when=_EXCEL, advanced=True)] = (
        "warn"
    )
    placeholders: Annotated[
        Literal["warn", "keep", "empty"],
        setting(
            "Formulas saved with a placeholder",
            "A workbook that a program wrote may have 0 for each result.",
            labels={"warn": "Are read, with a warning", "keep": "Are read", "empty": "Are empty"},
            when=for_formats("excel"),
            advanced=True,
        ),
    ] = "warn"
    range: Annotated[
        str | None, setting("Range", "Such as B3:F20, B3: (to the end), B:F, or one cell.", when=_EXCEL)
    ] = None
    table: Annotated[str | None, setting("Table", when=_DATABASE)] = None
    query: Annotated[
        str, setting("Query", "A SELECT, in place of a table.", editor="sql", when=_DATABASE, verbatim=True)
    ] = ""
    record_path: Annotated[
        str | None,
        setting(
            "Records",
            "Where the rows are, such as data.items; $ is the whole document.",
            when=for_formats("json", "ndjson", "yaml"),
        ),
    ] = None
    record_shape: Annotated[
        RecordShape | None,
        setting(
            "A row is",
            labels={
                "plain": "An object, as it is",
                "list": "A list of values",
                "header": "A list of values, below a header",
                "keyed": "An object, under its key",
                "columns": "One value from each list",
                "features": "A GeoJSON feature",
            },
            when=for_formats("json", "ndjson", "yaml"),
            advanced=True,
        ),
    ] = None
    row_element: Annotated[
        str | None, setting("Row element", "The name of the element that is a row.", when=for_formats("xml"))
    ] = None
    xsd: Annotated[
        str, setting("XSD file", "Gives the types.", editor="file", when=for_formats("xml"), advanced=True)
    ] = ""
    flatten: Annotated[bool, setting("Flatten", "A column for each nested field, such as user.name.", when=_TREE)] = (
        False
    )
    has_header: Annotated[bool, setting("First row is headers", when=_GRID)] = True
    layout: Annotated[
        TableLayout,
        setting("Layout", "Where the table lies, by the text of its rows.", editor="layout", when=_GRID, verbatim=True),
    ] = TableLayout()
    bad_rows: Annotated[
        Literal["fail", "reject", "null"],
        setting(
            "A row that does not fit",
            labels={"fail": "Fails the read", "reject": "Goes to the rejects", "null": "Stays, with the bad cell null"},
        ),
    ] = "fail"
    columns: ColumnFormats = {}
    renamed: Annotated[
        dict[str, str], setting("Renamed columns", "From a name in the file to the name in the flow.", editor="mapping")
    ] = {}

    separator: Annotated[
        str | None,
        setting(
            "Separator",
            'One character, "tab", "spaces", "wide spaces" (two or more), "fixed" (aligned columns), or "none".',
            suggestions=(*SEPARATORS, "spaces", "wide spaces", "fixed"),
            when=_CSV,
            advanced=True,
        ),
    ] = None
    encoding: Annotated[
        str | None,
        setting("Encoding", suggestions=(*ENCODINGS, "utf8-or-1252", "utf8-lossy"), when=_TEXT, advanced=True),
    ] = None
    quote: Annotated[str, setting("Quote character", "Empty if nothing is quoted.", when=_CSV, advanced=True)] = '"'
    quoting: Annotated[
        Literal["doubled", "backslash", "rows"] | None,
        setting(
            "Quoting",
            labels={
                "doubled": "A quote within quotes is doubled",
                "backslash": "A quote within quotes has a backslash",
                "rows": "Each row is in quotes as a whole",
            },
            when=_CSV,
            advanced=True,
        ),
    ] = None
    row_end: Annotated[
        str | None,
        setting("Row ending", "One character, if rows do not end with a line break.", when=_CSV, advanced=True),
    ] = None
    uneven_rows: Annotated[
        bool, setting("Cut long rows and fill short ones", "A notice counts them.", when=_CSV, advanced=True)
    ] = False
    table_number: Annotated[
        Annotated[int, Meta(ge=1)] | None,
        setting(
            "Table number",
            "For a sheet with several tables.",
            placeholder="The whole sheet",
            when=_EXCEL,
            advanced=True,
        ),
    ] = None
    fill_merged: Annotated[bool, setting("Repeat the value of merged cells", when=_EXCEL, advanced=True)] = False
    skip_rows: Annotated[Count | None, setting("Rows above the table", when=_GRID, advanced=True)] = None
    skip_footer: Annotated[Count, setting("Rows below the table", when=_GRID, advanced=True)] = 0
    total_row: Annotated[
        Literal["auto", "skip", "keep"],
        setting(
            "A total row",
            "A file that has none keeps all its rows.",
            labels={"auto": "Is left out if it adds up", "skip": "Is left out", "keep": "Is kept"},
            when=_GRID,
            advanced=True,
        ),
    ] = "auto"
    repair: Annotated[
        bool,
        setting("Repair broken JSON", "Guesses what was meant.", when=for_formats("json", "ndjson"), advanced=True),
    ] = False
    null_values: Annotated[list[str], setting("Read as empty", "Such as NA or -.", item="value", advanced=True)] = []
    infer_types: Annotated[bool, setting("Detect types", "When off, text stays text.", advanced=True)] = True
    infer_rows: Annotated[
        Annotated[int, Meta(ge=1)] | None,
        setting("Rows that decide the types", "A later value must then fit them.", placeholder="All", advanced=True),
    ] = None
    path_column: Annotated[
        str,
        setting(
            "File path column", "Names a new column that holds each row's file.", placeholder="None", advanced=True
        ),
    ] = ""
    source_columns: Annotated[list[SourceColumn], setting("Columns about the file", item="column", advanced=True)] = []
