"""A text table's cells. DuckDB reads the file in place; a file that it would refuse or misread is rewritten by Python first."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from lite import dtypes
from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.engine.scan import bytes_per_value
from lite.errors import FileError
from lite.formats.cells import Cells, EdgeRows, Place, RegularRows, Reject, RowSyntax
from lite.formats.codecs.csv.dialect import Dialect, separator_label, split_lines
from lite.formats.codecs.csv.parts import cuts, row_start
from lite.formats.codecs.csv.records import NOT_UTF8, Record, readable
from lite.formats.codecs.csv.regular import MAX_BYTES, read_csv, regular_rows, split_header
from lite.formats.codecs.csv.remedies import remedies
from lite.formats.codecs.csv.sniffing import UNQUOTED_SEPARATORS, has_line_break
from lite.formats.codecs.csv.survey import Survey, survey
from lite.formats.codecs.csv.text import HEAD_BYTES, Text, has_words_after_empty_line
from lite.formats.common import File
from lite.formats.files.encoding import Encoding, encoding_of, to_utf8
from lite.formats.inference.candidates import format_hints_of, looks_typed
from lite.formats.options import ReadOptions
from lite.formats.rejects import malformed_row_error
from lite.notices import Notice, format_count
from lite.runtime.contracts import Blob, DatabaseError, read_bytes
from lite.sql.compiler import ORDINAL, sql_name
from lite.sql.text import string
from lite.sql.value_formats import trim_to_null

_BLANK_ROW = "lite:blank row"
_IRREGULAR = "lite:irregular row"
_WORD = "lite:word among values"
_MAX_CHECKED_COLUMNS = 50
_MAX_SAMPLE_BYTES = 2 << 20
_SEARCH_BYTES = 4 << 20


class TextLayout(NamedTuple):
    """Where the table lies in its file. `totals` are the numbers, among its rows, of those that were left out."""

    encoding: str
    text: Text
    survey: Survey
    totals: Collection[int]
    is_rewritten: bool


class CsvCells(Cells):
    def __init__(self, engine: Engine, file: File, options: ReadOptions) -> None:
        super().__init__(file.name, {}, row_word="line", unpacked=file.blob)
        self._engine = engine
        self._file = file
        self._options = options
        self._left_out: Collection[int] = ()
        self._own_notices = 0
        head = read_bytes(file.blob, HEAD_BYTES)
        self._open(encoding_of(file, head, options.encoding))

    def _open(self, encoding: Encoding) -> None:
        runtime = self._engine.runtime
        self._encoding, self._text = encoding, Text(runtime, to_utf8(runtime, self._file, encoding.name), self._options)
        self._lay_out()

    def _lay_out(self, is_thorough: bool = False) -> None:
        encoding = self._encoding
        found = survey(self._engine.runtime, self._text, self._options, is_thorough)
        if is_thorough and list(found.samples) != list(self.schema):
            raise FileError(f"The later rows of {self.name} do not fit the columns of its first rows.")
        self._survey = found
        table = self._table = found.table
        self.schema, self.samples = dict.fromkeys(found.samples, dtypes.String), found.samples
        self.total = found.total
        self.edges = EdgeRows(list(zip(*found.samples.values(), strict=True)), found.last_rows, self._without)
        first_cells = (cell for sample in found.samples.values() for cell in sample[:30])
        self.format_hints = format_hints_of(first_cells, has_ambiguous_points=table.dialect.separator == ";")
        self.found[:] = [*found.notices, *encoding.notices, *self.found[self._own_notices :]]
        self._own_notices = len(found.notices) + len(encoding.notices)
        first = found.first_part.table
        top = first.rows[first.head.top].index
        separator = separator_label(table.dialect.separator)
        self.detected |= {"separator": separator, "encoding": encoding.name, "skip_rows": str(top)}

        self._sql_names = {name: sql_name(position) for position, name in enumerate(self.schema)}
        self._blank_lines, self._uneven_rows = found.blank_lines, 0
        # Rows of bare separators are counted only once one has been met.
        self._blank_rows: int | None = None if table.width > 1 else 0
        self._is_rewritten = False
        # The columns in which a word may be the header of another table, until the file has been searched for one.
        typed = [name for name, at in found.first_part.columns.items() if at in first.profile.types]
        typed = [] if found.is_thorough or table.width < 2 else typed
        self._wordless = [name for name in typed if max(self.samples[name], default="") < "A"]
        if found.needs_rewriting:
            self._rewrite()
        else:
            self._mount(table.blob, found.line_end, table.has_header)

    def _without(self, rows: Mapping[int, Sequence[str]]) -> Cells:
        self._left_out, unwanted = list(rows), set(map(tuple, rows.values()))
        kept = [row for row in zip(*self.samples.values(), strict=True) if row not in unwanted]
        self.samples = {name: [row[position] for row in kept] for position, name in enumerate(self.schema)}
        return self

    def _mount(self, blob: Blob, line_end: str, has_header: bool) -> None:
        self._mounted, self._line_end, self._has_header = blob, line_end, has_header
        dialect = self._table.rewritten_dialect
        self._syntax = RowSyntax(dialect.separator, dialect.quote, len(self.schema), self._survey.quotes_all)
        self._read_csv = read_csv(self._engine.database.mount(blob), self._syntax, line_end, has_header)
        vars(self).pop("_regular_rows", None)

    @cached_property
    def _regular_rows(self) -> RegularRows | None:
        parts = split_header(read_bytes(self._mounted), self._has_header) if self._mounted.size <= MAX_BYTES else None
        return regular_rows(*parts, self._syntax) if parts else None

    @property
    def regular_rows(self) -> RegularRows | None:
        return None if self._is_rewritten or self._left_out else self._regular_rows

    @property
    def notices(self) -> list[Notice]:
        notices = list(self.found)
        if blank := self._blank_lines + (self._blank_rows or 0):
            is_exact = self._is_rewritten or self._survey.is_complete or not self._blank_lines
            notices.append(Notice(f"Skipped {'' if is_exact else 'at least '}{format_count(blank, 'empty row')}."))
        if self._uneven_rows:
            notices.append(
                Notice(f"Truncated or padded {format_count(self._uneven_rows, 'row')} to fit the table.", "warning")
            )
        return notices

    @property
    def layout(self) -> TextLayout:
        return TextLayout(self._encoding.name, self._text, self._survey, self._left_out, self._is_rewritten)

    @property
    def is_empty(self) -> bool:
        return self._survey.is_empty

    def estimate_bytes(self, columns: Sequence[str]) -> int:
        def value_bytes(sample: list[str]) -> int:
            dtype = dtypes.Int64 if sample and looks_typed(sample[0]) else dtypes.String
            return bytes_per_value(dtype, sum(map(len, sample)) / max(1, len(sample)))

        return self._survey.estimated_rows * sum(value_bytes(self.samples[name]) for name in columns)

    def query(self, columns: Sequence[str], numbered: bool) -> str:
        read_bytes(self._file.blob, 1)  # fails clearly if the file has changed since
        rows = self._read_csv
        if numbered or self._left_out:
            rows = f"(SELECT *, row_number() OVER () - 1 AS {ORDINAL} FROM {rows})"
        if self._left_out:
            rows = f"(FROM {rows} WHERE NOT list_contains({list(self._left_out)}, {ORDINAL}))"
        regular, error = list(self._tests_of_a_regular_row(columns)), f"'{_IRREGULAR}'"
        if self._blank_rows is None:
            # Testing every column would slow a narrow flow, so blank rows are detected by one that is never empty.
            full = (name for name in [*columns, *self.schema] if all(cell[:1] > " " for cell in self.samples[name]))
            is_filled = f"{self._sql_names[next(full, columns[0])]} >= '!'"
            regular, error = [is_filled, *regular], f"CASE WHEN {is_filled} THEN {error} ELSE '{_BLANK_ROW}' END"
        tests = [f"CASE WHEN {' AND '.join(regular)} THEN TRUE ELSE error({error}) END"] if regular else []
        if self._wordless and not self._is_rewritten:
            cell = self._sql_names[next((name for name in self._wordless if name in columns), self._wordless[0])]
            tests.append(f"CASE WHEN {cell} >= 'A' THEN error('{_WORD}') ELSE TRUE END")
        tests += [f"NOT ({self._is_blank})"] if self._blank_rows else []
        rows += f" WHERE {' AND '.join(tests)}" if tests else ""
        return f"SELECT {', '.join([self._sql_names[name] for name in columns] + [ORDINAL] * numbered)} FROM {rows}"

    def _tests_of_a_regular_row(self, columns: Sequence[str]) -> Iterator[str]:
        """They fail for what the first and last rows cannot rule out: a repeat of the header, or rows within quotes."""
        if self._survey.is_thorough or self._is_rewritten or len(self.schema) < 2:
            return
        for header in self._survey.first_part.table.header[:1]:
            named = dict(zip(self.schema, header.cells, strict=False))
            # The first name may come with a byte order mark, so it tells the least.
            ordered = sorted([*columns, *named], key=next(iter(self.schema)).__eq__)
            telling = (name for name in ordered if named.get(name) and named[name] not in self.samples[name])
            for name in islice(telling, 1):
                yield f"{self._sql_names[name]} IS DISTINCT FROM {string(readable(named[name]))}"
        separator = self._table.dialect.separator
        is_open = self._table.dialect == Dialect(separator, '"') and not self._options.quoting
        if is_open and separator in UNQUOTED_SEPARATORS:
            texts = [name for name, sample in self.samples.items() if not any(map(looks_typed, sample[:3]))]
            has_separators = any(separator in cell for name in texts for cell in self.samples[name])
            # Searching the file for a quote costs far less than parsing columns that the query does not need.
            if not has_separators and (set(texts) <= set(columns) or self._has_quote()):
                for name in texts[:_MAX_CHECKED_COLUMNS]:
                    yield f"contains({self._sql_names[name]}, chr({ord(separator)})) IS NOT TRUE"

    def _has_quote(self) -> bool:
        def search() -> bool:
            with self._table.blob.open() as file:
                return any(b'"' in piece for piece in iter(lambda: file.read(_SEARCH_BYTES), b""))

        return self._engine.remember(("has quote", self._table.blob.identity), search)

    def parts(self, max_parts: int) -> Sequence[Cells]:
        max_parts = 1 if self._left_out else max_parts  # Those rows are identified by their number in the whole file.
        starts = [0, *cuts(self._table, self._mounted, self._line_end, max_parts), self._mounted.size]
        return [self._part(start, end) for start, end in pairwise(starts)] if len(starts) > 2 else [self]

    def _part(self, start: int, end: int) -> "CsvCells":
        part = copy(self)
        part._mount(
            self._engine.runtime.part_of(self._mounted, start, end), self._line_end, self._has_header and not start
        )
        return part

    def first_rows(self, count: int) -> Cells | None:
        size = min(self._mounted.size * count // max(self._survey.estimated_rows, count), _MAX_SAMPLE_BYTES)
        if (end := row_start(self._table, self._mounted, self._line_end, size)) is None:
            return None
        first = self._part(0, end)
        first._survey, first._is_rewritten = (
            replace(self._survey, estimated_rows=count),
            True,
        )  # A rewrite would read it all.
        return first

    @property
    def _is_blank(self) -> str:
        """The columns are joined, since a test for each of thousands would fill the memory.

        The first column is tested on its own, so that most rows need no joining.
        """
        columns = list(self._sql_names.values())
        joined = f"concat({', '.join(columns)})"
        return f"{trim_to_null(columns[0])} IS NULL AND {trim_to_null(joined)} IS NULL"

    def recover(self, error: DatabaseError) -> bool:
        message = str(error)
        if _IRREGULAR in message:
            self._rewrite()
        elif _WORD in message:
            if has_words_after_empty_line(self._mounted, self._table.dialect):
                self._lay_out(is_thorough=True)
            self._wordless = []
        elif _BLANK_ROW in message:
            try:
                if not self._survey.is_thorough and self._has_text_after_gap():
                    self._lay_out(is_thorough=True)
                    return True
                counting = f"SELECT count(*) FROM {self._read_csv} WHERE {self._is_blank}"
                self._blank_rows = rows_of(self._engine.database.batches(counting))[0][0]
            except DatabaseError as next_error:
                return self.recover(next_error)
        elif not re.match(r"[\w ]+ Error: (CSV Error|The CSV Parser|Error when sniffing|The Parallel CSV)", message):
            return False
        elif self._is_rewritten:
            raise FileError(f"{self.name} cannot be read as a table: {' '.join(message.split())[:200]}")
        else:
            self._rewrite()
        return True

    def _has_text_after_gap(self) -> bool:
        """Whether an empty row is followed by text in a column of numbers or dates, as where another table starts."""
        part = self._survey.first_part
        typed = [self._sql_names[name] for name, column in part.columns.items() if column in part.table.profile.types]
        if not typed:
            return False
        rows = f"SELECT {typed[0]} AS cell, lag({self._is_blank}) OVER () AS is_after_gap FROM {self._read_csv}"
        found = f"SELECT 1 FROM ({rows}) WHERE is_after_gap AND regexp_matches(cell, '^[^0-9]{{3}}') LIMIT 1"
        return bool(rows_of(self._engine.database.batches(found)))

    def _rewrite(self) -> None:
        self._engine.runtime.progress(f"Checking the rows of {self.name}")
        spool, rejects = self._engine.runtime.spool(), list[Reject]()
        seen_unicode, blank_lines, uneven_rows, next_line = not "".join(self.schema).isascii(), 0, 0, None
        table, part, last_stretch = self._table, self._survey.first_part, None
        header = part.table.header[0].cells if part.table.header and table.width > 1 else None
        may_change_quoting = not self._text.is_complete or not self._survey.is_thorough
        may_be_unquoted = table.dialect.separator in UNQUOTED_SEPARATORS
        for record, stretch in table.records():
            if record.error == NOT_UTF8 and not seen_unicode and not self._options.encoding:
                return self._reopen_as_legacy()
            if may_change_quoting and (record.error or (may_be_unquoted and has_line_break(record))):
                may_change_quoting = False
                if self._change_quoting(record):
                    return self._lay_out(is_thorough=True)
            gap = record.line - next_line if next_line and stretch is last_stretch and not table.left_out else 0
            could_start_table = record.fields == header or (record.error and (gap or len(record.fields) == 1))
            could_start_table = could_start_table or (gap and self._has_word_for_value(record))
            if could_start_table and not self._survey.is_thorough:
                return self._lay_out(is_thorough=True)
            seen_unicode = seen_unicode or not record.text.isascii()
            blank_lines, last_stretch = blank_lines + gap, stretch
            next_line = record.line + 1 + max(record.text.count("\n"), record.text.count("\r"))
            if record.error:
                reject = Reject(self.name, record.line, record.error, record.text)
                if self._options.bad_rows == "fail":
                    raise malformed_row_error(reject, remedies(record, part, table, self._options))
                rejects.append(reject)
            else:
                uneven_rows += self._options.uneven_rows and stretch.is_uneven(record.fields)
                spool.file.write(f"{table.line_of(record, stretch)}\n".encode())
        self.rejects, self._uneven_rows, self._is_rewritten = rejects, uneven_rows, True
        self._blank_lines = max(blank_lines, self._blank_lines)
        self._blank_rows = None if self._table.width > 1 else 0
        self._mount(spool.finish(), "\n", has_header=False)

    def _has_word_for_value(self, record: Record) -> bool:
        columns = self._survey.first_part.columns
        return any("".join(record.fields[columns[name] :][:1]) >= "A" for name in self._wordless[:1])

    def _change_quoting(self, record: Record) -> bool:
        """The first rows may have had no quote that shows how the file uses them."""
        dialect, notices = self._text.dialect_with(split_lines(record.text + "\n")[:100])
        current = self._text.dialect
        if current != replace(dialect, quote=self._options.quote, quoting="doubled") or dialect == current:
            return False
        self._text.dialect, self._text.notices = dialect, notices
        return True

    def _reopen_as_legacy(self) -> None:
        """The first rows were plain ASCII, which hid the encoding."""
        with self._file.blob.open() as file:
            sample = b"".join(islice((line for line in file if not line.isascii()), 200))
        self._open(encoding_of(self._file, sample))

    def locate(self, ordinals: Collection[int]) -> dict[int, Place]:
        wanted = set(ordinals)
        rows = islice(enumerate(record for record, _ in self._table.records() if not record.error), max(wanted) + 1)
        return {ordinal: Place(record.line, record.text) for ordinal, record in rows if ordinal in wanted}
