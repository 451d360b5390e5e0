"""The code that writes a file. It adds a function to the script's `files`, which are all written at the end."""

import codecs
from posixpath import normpath
from typing import Any

from lite import dtypes
from lite.dtypes import Schema
from lite.flow.polars.code import NotInPolarsError, arguments, literal
from lite.formats.codecs.csv.dialect import separator_from
from lite.formats.group_names import PLACEHOLDER, file_pattern
from lite.formats.options import FORMAT_LABELS
from lite.formats.write_options import WriteOptions
from lite.formats.writing import resolve_write_options

_SINKS = {"csv": "sink_csv", "parquet": "sink_parquet", "ipc": "sink_ipc", "ndjson": "sink_ndjson"}
_EAGER = {"ipc_stream": "write_ipc_stream", "json": "write_json", "avro": "write_avro"}


def _csv_options(options: WriteOptions) -> dict[str, Any]:
    separator, encoding = separator_from(options.separator or ","), codecs.lookup(options.encoding).name
    if not separator.isascii():
        raise NotInPolarsError("Polars takes only an ASCII character as the separator.")
    return {
        "separator": None if separator == "," else separator,
        "include_header": None if options.include_header else False,
        "include_bom": encoding == "utf-8-sig" or None,
        "decimal_comma": options.decimal_comma or None,
        "date_format": options.date_format or None,
        "datetime_format": options.datetime_format or None,
    }


def _add_sheet(path: str, frame: str, options: WriteOptions, schema: Schema) -> str:
    if options.write_mode != "overwrite" or options.cell:
        raise NotInPolarsError("It changes a workbook that exists, and Polars can only write a new one.")
    if options.date_format or options.datetime_format:
        raise NotInPolarsError("It gives the dates of a sheet a format. Give that under Number formats instead.")
    if zoned := [
        name for name, dtype in schema.items() if getattr(dtype, "time_zone", None) or dtypes.is_nested(dtype)
    ]:
        raise NotInPolarsError(f'Polars cannot write "{zoned[0]}", which is {schema[zoned[0]]}, to a sheet.')
    given = arguments(
        column_formats={each.column: each.code for each in options.number_formats if each.column and each.code} or None,
        include_header=None if options.include_header else False,
        autofilter=None if options.filters else False,
    )
    return f"add_sheet(files, {path}, {'name' if options.each_group == 'sheet' and options.group_by else literal(options.sheet)}, {frame}, {given})"


def write_file(path: str, frame: str, given: WriteOptions, schema: Schema) -> str:
    """`frame` is the code of the rows."""
    options = resolve_write_options(path, given)
    file_format, rows = str(options.format), "rows" if options.group_by else frame
    by_sheet = options.group_by and options.each_group == "sheet"
    target = "name" if options.group_by and not by_sheet else literal(normpath(path))
    if file_format == "excel":
        statement = _add_sheet(target, rows, options, schema)
    elif file_format in _SINKS or file_format in _EAGER:
        statement = f"add_file(files, {target}, {_writer(rows, target, options, schema)})"
    else:
        raise NotInPolarsError(f"Polars has no writer for {FORMAT_LABELS[file_format]}. Write Parquet or CSV.")
    if not options.group_by:
        return statement
    pattern = (options.sheet if PLACEHOLDER in options.sheet else PLACEHOLDER) if by_sheet else file_pattern(path)
    if any(
        not (dtypes.is_numeric(schema[key]) or schema[key] in (dtypes.String, dtypes.Date, dtypes.Boolean))
        for key in options.group_by
    ):
        raise NotInPolarsError("It names files after times or lists. Make those columns text first.")
    groups = arguments(
        frame,
        literal(list(dict.fromkeys(options.group_by))),
        literal(pattern),
        f"lambda name, rows: {statement}",
        keep=None if options.include_groups else False,
        sheets=by_sheet or None,
    )
    return f"for_each_group({groups})"


def _writer(frame: str, target: str, options: WriteOptions, schema: Schema) -> str:
    """The code of a function that takes the path to write to."""
    file_format = str(options.format)
    settings = _csv_options(options) if file_format == "csv" else {}
    if options.compression and file_format == "json":
        raise NotInPolarsError("Polars does not compress a JSON file.")
    settings["compression"] = options.compression
    if file_format in ("csv", "ndjson") and options.compression:
        settings["check_extension"] = False
    if file_format == "csv" and options.guard_formulas:
        frame += ".pipe(guard_formulas)"
    given = arguments(**settings)
    if file_format in _EAGER:
        return f"lambda path: {frame}.collect().{_EAGER[file_format]}(path, {given})"
    encoding = codecs.lookup(options.encoding).name if file_format == "csv" else "utf-8"
    is_plain = encoding in ("utf-8", "utf-8-sig")
    if (options.append or not is_plain) and (options.compression or (options.append and encoding != "utf-8")):
        raise NotInPolarsError("It combines appending, compression and an encoding, of which a script does one.")
    writer = f"partial({frame}.{_SINKS[file_format]}, {given})" if given else f"{frame}.{_SINKS[file_format]}"
    if options.append:
        return f"appended({arguments(target, writer, has_header=(file_format == 'csv' and options.include_header) or None)})"
    return writer if is_plain else f"encoded({writer}, {literal(options.encoding)})"
