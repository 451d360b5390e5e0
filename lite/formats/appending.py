"""Adds rows to a CSV, NDJSON or text file that exists."""

import codecs
import csv
import io
import shutil
from collections.abc import Callable
from typing import IO

import msgspec

from lite.engine.core import Engine
from lite.errors import FileError, SchemaError
from lite.formats.codecs.csv.dialect import separator_from
from lite.formats.common import File, Written
from lite.formats.files.compression import decompress_file
from lite.formats.files.encoding import check_encoding
from lite.formats.write_options import WriteOptions
from lite.notices import format_names
from lite.plan.expressions import Col
from lite.plan.relations import Plan, Select
from lite.runtime.contracts import read_bytes

APPENDABLE = ("csv", "ndjson", "lines")
Writer = Callable[[Engine, Plan, IO[bytes], WriteOptions], Written]


def append_rows(
    write: Writer, engine: Engine, plan: Plan, file: IO[bytes], options: WriteOptions, old: File
) -> Written:
    """Copy the existing file, and then write the rows after it."""
    old = decompress_file(engine.runtime, old)
    encoding = "utf-8" if options.format == "ndjson" else _without_bom(options.encoding, read_bytes(old.blob, 2))
    try:
        with io.TextIOWrapper(old.blob.open(), encoding, newline="") as text:
            start = last = text.read(1 << 20).removeprefix("\ufeff")
            while piece := text.read(1 << 20):
                last = piece
    except UnicodeError:
        raise FileError(f"{old.name} is not {encoding} text. Choose its encoding, to add to it.") from None
    if options.format == "csv" and start:
        plan = _in_order_of_file(engine, plan, options, old.name, start)
        options = msgspec.structs.replace(options, include_header=False)
    with old.blob.open() as content:
        shutil.copyfileobj(content, file, 1 << 22)
    if last and not last.endswith("\n"):
        file.write("\n".encode(encoding))
    return write(engine, plan, file, msgspec.structs.replace(options, encoding=encoding))


def _without_bom(encoding: str, start: bytes) -> str:
    """A byte order mark belongs only at the start of a file."""
    name = check_encoding(encoding)
    if name in ("utf-16", "utf-32"):
        return f"{name}-le" if start == codecs.BOM_UTF16_LE else f"{name}-be"
    return name.removesuffix("-sig")


def _in_order_of_file(engine: Engine, plan: Plan, options: WriteOptions, name: str, start: str) -> Plan:
    columns = list(engine.schema(plan))
    try:
        first = next(csv.reader(io.StringIO(start, newline=""), delimiter=separator_from(options.separator or ",")))
    except csv.Error as error:
        raise FileError(f"The first row of {name} cannot be read: {error}.") from None
    if not options.include_header:
        if len(first) != len(columns):
            raise SchemaError(f"{name} has {len(first)} columns, and the rows to add have {len(columns)}.")
        return plan
    # The formula guard may have put an apostrophe before a name.
    header = [each if each in columns else each.removeprefix("'") for each in first]
    if sorted(header) != sorted(columns):
        raise SchemaError(
            f"{name} has the columns {format_names(first)}, but the rows to add have {format_names(columns)}."
        )
    return Select((plan,), tuple(map(Col, header)))
