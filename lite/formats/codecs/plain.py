"""Files with no structure: lines of text, or bytes."""

import io
from typing import IO

from arro3.core import Array, DataType, RecordBatch

from lite import dtypes
from lite.engine.core import Engine
from lite.engine.scan import MemorySource
from lite.errors import SchemaError, SettingsError
from lite.formats.cells import Cells, SourceCells
from lite.formats.codecs.records import check_document_size
from lite.formats.common import File, Written, decoding
from lite.formats.files.encoding import as_utf8, text_writer
from lite.formats.options import ReadOptions
from lite.formats.values import source_of_columns
from lite.formats.write_options import WriteOptions
from lite.notices import Notice, format_count
from lite.plan.relations import Plan
from lite.runtime.contracts import read_bytes
from lite.sql.printing import polars_text
from lite.sql.relation import Relation


def read_lines(engine: Engine, file: File, options: ReadOptions) -> Cells:
    file, encoding, notices = as_utf8(engine.runtime, file, options.encoding)
    batches = []
    with decoding(file.name, "UTF-8 text"), io.TextIOWrapper(file.blob.open(), "utf-8-sig") as text:
        while piece := text.read(1 << 22) + text.readline():
            lines = piece.removesuffix("\n").split("\n")
            columns = {"fileName": [file.name] * len(lines), "value": lines}
            batches.append(
                RecordBatch.from_pydict({name: Array(values, DataType.string()) for name, values in columns.items()})
            )
    cells = SourceCells(
        engine, MemorySource(file.name, dict.fromkeys(["fileName", "value"], dtypes.String), batches, notices)
    )
    cells.detected, cells.row_word = {"encoding": encoding}, "line"
    return cells


def read_as_bytes(engine: Engine, file: File, options: ReadOptions) -> Cells:
    check_document_size(file.name, file.blob.size)
    return SourceCells(
        engine, source_of_columns(file.name, {"fileName": [file.name], "value": [read_bytes(file.blob)]})
    )


def write_column(engine: Engine, plan: Plan, file: IO[bytes], options: WriteOptions) -> Written:
    """Write one column as lines of text, or as concatenated bytes."""

    def values(relation: Relation) -> str:
        if not options.column and len(relation.columns) > 1:
            raise SettingsError("Choose the column to write.")
        column = relation.column(options.column or next(iter(relation.columns)))
        if column.dtype == dtypes.Binary and options.format == "lines":
            raise SchemaError("The column holds bytes, not text. Choose the format Bytes.")
        text = polars_text(column.sql, column.dtype)
        value = (
            column.sql if column.dtype == dtypes.Binary else text if options.format == "lines" else f"encode({text})"
        )
        return f"SELECT {value} FROM {relation.ordered}"

    written, nulls = Written(), 0
    write_text = text_writer(file, options.encoding)
    for batch in written.counting(engine.read(plan, values)):
        cells = batch.column(0).to_pylist()
        nulls += batch.column(0).null_count
        if options.format == "lines":
            write_text("".join(f"{cell or ''}\n" for cell in cells))
        else:
            file.write(b"".join(filter(None, cells)))
    if nulls:
        written.notices.append(Notice(f"Wrote {format_count(nulls, 'null')} as empty."))
    return written
