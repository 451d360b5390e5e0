"""Opens a small CSV file without searching for its dialect and layout, where the search could find only one thing.

That is so if an earlier file with the same first line was a plain table, and no row of this one could be taken for a
title, a note or a total. Any other file is opened as usual. Rows are judged by their shape, which has a 5 for each
digit, so that one verdict serves many of them.
"""

import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import IO, NamedTuple

from lite.engine.core import Engine
from lite.formats.cells import Cells, Place, RegularRows, RowSyntax
from lite.formats.codecs.csv.dialect import Dialect
from lite.formats.codecs.csv.regular import JoinedCells, quotes_all, regular_rows, split_header
from lite.formats.codecs.csv.sniffing import LIKELY_SEPARATORS
from lite.formats.codecs.csv.text import HEAD_BYTES
from lite.formats.common import File
from lite.formats.files.compression import SUFFIXES
from lite.formats.files.detect import named_format
from lite.formats.inference.candidates import format_hints_of
from lite.formats.inference.footer import has_total_label
from lite.formats.layout.rows import EMPTY, FIRST_ROWS, MISSING, TEXT, Profile, Row, is_rule
from lite.formats.options import ReadOptions
from lite.formats.reading.single_file import open_cells
from lite.runtime.contracts import read_bytes

# Zeros would not do, since 0000-00-00 stands for a missing date.
_FIVES = bytes.maketrans(b"0123456789", b"5" * 10)
_NO_COLUMNS = Profile([])
_LAYOUT_SETTINGS = (
    "layout",
    "has_header",
    "skip_rows",
    "skip_footer",
    "table_number",
    "row_end",
    "quoting",
    "encoding",
)


class _Model(NamedTuple):
    """What the first file with some header has shown. `value_bytes` has each column's estimate for one row."""

    cells: Cells
    syntax: RowSyntax
    value_bytes: dict[str, int]


@dataclass(frozen=True)
class _Content:
    data: bytes
    identity: str

    @property
    def size(self) -> int:
        return len(self.data)

    def open(self) -> IO[bytes]:
        return io.BytesIO(self.data)


class LookalikeCells(Cells):
    def __init__(self, engine: Engine, name: str, model: _Model, rows: RegularRows) -> None:
        super().__init__(name, dict(model.cells.schema), row_word="line", detected=dict(model.cells.detected))
        self._engine, self._rows, self._value_bytes = engine, rows, model.value_bytes
        records = Dialect(rows.syntax.separator, rows.syntax.quote).reader(rows.text[:-1].split("\n"))
        self.samples = dict(zip(self.schema, map(list, zip(*records, strict=True)), strict=True))

    @property
    def regular_rows(self) -> RegularRows:
        return self._rows

    def estimate_bytes(self, columns: Sequence[str]) -> int:
        return self._rows.height * sum(map(self._value_bytes.__getitem__, columns))

    @cached_property
    def _alone(self) -> Cells:
        return JoinedCells(self._engine, self.schema, [self._rows])

    def query(self, columns: Sequence[str], numbered: bool) -> str:
        return self._alone.query(columns, numbered)

    def locate(self, ordinals: Collection[int]) -> dict[int, Place]:
        lines = self._rows.text.split("\n")
        return {ordinal: Place(ordinal + 2, lines[ordinal]) for ordinal in sorted(ordinals)}


class Lookalikes:
    """Opens the files of one stack."""

    def __init__(self, engine: Engine, options: ReadOptions) -> None:
        self._engine, self._options = engine, options
        self._models: dict[str, _Model] = {}
        defaults = ReadOptions()
        self._is_usable = options.format in (None, "csv") and all(
            getattr(options, name) == getattr(defaults, name) for name in _LAYOUT_SETTINGS
        )

    def open(self, file: File) -> Cells | None:
        """None if the file is not a small table of text."""
        is_named_csv = named_format(file.name) == "csv" and not file.name.lower().endswith(tuple(SUFFIXES))
        if not (self._is_usable and is_named_csv and file.blob.size < HEAD_BYTES):
            return None
        content = read_bytes(file.blob)
        if (parts := split_header(content)) is None:
            return None
        header, body = parts
        if (model := self._models.get(header)) and (cells := self._like(model, file.name, header, body)):
            cells.unpacked = _Content(content, file.blob.identity)
            return cells
        cells = open_cells(self._engine, file, self._options)
        rows = None if model or cells.found else cells.regular_rows
        if rows and rows.text == body and _is_plain_header(header, list(cells.schema), rows.syntax):
            value_bytes = {name: cells.estimate_bytes([name]) // rows.height for name in cells.schema}
            self._models[header] = _Model(cells, rows.syntax, value_bytes)
        return cells

    def _like(self, model: _Model, name: str, header: str, body: str) -> Cells | None:
        separator, quote, width, _ = model.syntax
        syntax = RowSyntax(separator, quote, width, quotes_all([header, *body.split("\n")], quote, width))
        rows = regular_rows(header, body, syntax)
        if rows is None or rows.height >= FIRST_ROWS or (quote and "\\" + quote in header + body):
            return None
        shapes = [_shape(line, separator, quote) for line in body.encode().translate(_FIVES).split(b"\n")[:-1]]
        if None in shapes or not _is_plain_table(frozenset(shape.kinds for shape in shapes if shape)):
            return None
        cells = LookalikeCells(self._engine, name, model, rows)
        # Only its real digits show that a first row counts the columns.
        if _NO_COLUMNS.numbers_columns(Row(0, [sample[0] for sample in cells.samples.values()])):
            return None
        first_cells = {cell for shape in shapes[:30] if shape for cell in shape.cells}
        cells.format_hints = format_hints_of(first_cells, has_ambiguous_points=separator == ";")
        return cells


def _is_plain_header(line: str, names: list[str], syntax: RowSyntax) -> bool:
    """Whether the line has these names, and is the header in this dialect whatever rows of data follow."""
    row = Row(0, next(Dialect(syntax.separator, syntax.quote).reader([line])))
    has_rival = (
        any(each in line for each in LIKELY_SEPARATORS if each != syntax.separator) or f"{syntax.separator} " in line
    )
    return row.cells == names and set(row.kinds) == {TEXT} and not (has_rival or row.is_labelled or "<" in line)


@lru_cache(4096)
def _shape(line: bytes, separator: str, quote: str) -> Row | None:
    """None for a row that might be a note or a total."""
    row = Row(0, next(Dialect(separator, quote).reader([line.decode()])))
    may_be_note = EMPTY in row.kinds and (row.is_labelled or row.has_note_word or has_total_label([row.label]))
    return None if may_be_note or has_total_label(row.cells) or any(map(is_rule, row.filled)) else row


@lru_cache(256)
def _is_plain_table(rows: frozenset[str]) -> bool:
    """Whether each column has one kind of value, and no row has many gaps. A row is the kinds of its cells."""
    columns = [set(kinds) for kinds in zip(*rows, strict=True)]
    full = sum(EMPTY not in kinds for kinds in columns)
    has_few_gaps = full > 1 and EMPTY not in columns[0] and all(3 * row.count(EMPTY) <= full for row in rows)
    return has_few_gaps and all(len(kinds - {EMPTY, MISSING}) < 2 for kinds in columns)
