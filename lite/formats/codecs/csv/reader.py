"""A text table's cells. DuckDB reads the file in place; a file that it would refuse or misread is rewritten by Python first."""

import re
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import islice, pairwise

from lite import dtypes
from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.engine.scan import bytes_per_value
from lite.errors import FileError
from lite.formats.cells import Cells, EdgeRows, Place, Reject
from lite.formats.codecs.csv.dialect import MAX_LINE_BYTES, separator_label
from lite.formats.codecs.csv.parts import cuts, row_start
from lite.formats.codecs.csv.records import NOT_UTF8, Record
from lite.formats.codecs.csv.survey import HEAD_BYTES, survey
from lite.formats.common import File
from lite.formats.files.encoding import MIXED, Encoding, encoding_of, to_utf8
from lite.formats.inference.candidates import format_hints_of, looks_typed
from lite.formats.options import ReadOptions
from lite.formats.rejects import reject_rows
from lite.notices import Choice, Notice, format_count
from lite.runtime.contracts import Blob, DatabaseError, read_bytes
from lite.sql.compiler import ORDINAL, sql_name
from lite.sql.text import string
from lite.sql.value_formats import trim_to_null

_BLANK_ROW = "lite:blank row"
_MAX_SAMPLE_BYTES = 2 << 20


class CsvCells(Cells):
    def __init__(self, engine: Engine, file: File, options: ReadOptions) -> None:
        super().__init__(file.name, {}, row_word="line", unpacked=file.blob)
        self._engine = engine
        self._file = file
        self._options = options
        self._left_out: Collection[int] = ()
        head = read_bytes(file.blob, HEAD_BYTES)
        self._open(encoding_of(file, head, options.encoding))

    def _open(self, encoding: Encoding) -> None:
        runtime = self._engine.runtime
        found = self._survey = survey(runtime, to_utf8(runtime, self._file, encoding.name), self._options)
        table = self._table = found.table
        self.schema, self.samples = dict.fromkeys(found.samples, dtypes.String), found.samples
        self.total = found.total
        self.edges = EdgeRows(list(zip(*found.samples.values(), strict=True)), found.last_rows, self._without)
        first_cells = (cell for sample in found.samples.values() for cell in sample[:30])
        self.format_hints = format_hints_of(first_cells, has_ambiguous_points=table.dialect.separator == ";")
        self.found = [*found.notices, *encoding.notices]
        separator = separator_label(table.dialect.separator)
        self.detected |= {"separator": separator, "encoding": encoding.name, "skip_rows": str(table.first_line - 1)}

        self._sql_names = {name: sql_name(position) for position, name in enumerate(self.schema)}
        self._blank_lines, self._uneven_rows = found.blank_lines, 0
        # Rows of bare separators are counted only once one has been met.
        self._blank_rows: int | None = None if table.width > 1 else 0
        self._is_rewritten = False
        self._mount(table.blob, found.line_end, table.has_header)
        if found.needs_rewriting:
            self._rewrite()

    def _without(self, rows: Mapping[int, Sequence[str]]) -> Cells:
        self._left_out, unwanted = list(rows), set(map(tuple, rows.values()))
        kept = [row for row in zip(*self.samples.values(), strict=True) if row not in unwanted]
        self.samples = {name: [row[position] for row in kept] for position, name in enumerate(self.schema)}
        return self

    def _mount(self, blob: Blob, line_end: str, has_header: bool) -> None:
        self._mounted, self._line_end, self._has_header = blob, line_end, has_header
        dialect = self._table.dialect
        columns = ", ".join(f"{column}: 'VARCHAR'" for column in self._sql_names.values())
        escaped_end = line_end.replace("\r", r"\r").replace("\n", r"\n")
        self._read_csv = (
            f"read_csv({string(self._engine.database.mount(blob))}, auto_detect = false, columns = {{{columns}}},"
            f" header = {has_header}, delim = {string(dialect.separator)}, new_line = '{escaped_end}',"
            f" quote = {string(dialect.quote)}, escape = {string(dialect.quote)}, compression = 'none',"
            f" allow_quoted_nulls = {self._survey.quotes_all}, hive_partitioning = false,"
            f" max_line_size = {MAX_LINE_BYTES}, buffer_size = {MAX_LINE_BYTES + 1024})"
        )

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
        if self._blank_rows is None:
            # Testing every column would slow a narrow flow, so blank rows are detected by one that is never empty.
            full = (name for name in [*columns, *self.schema] if all(cell[:1] > " " for cell in self.samples[name]))
            sentinel = self._sql_names[next(full, columns[0])]
            rows += f" WHERE CASE WHEN {sentinel} >= '!' THEN TRUE ELSE error('{_BLANK_ROW}') END"
        elif self._blank_rows:
            rows += f" WHERE NOT ({self._is_blank})"
        return f"SELECT {', '.join([self._sql_names[name] for name in columns] + [ORDINAL] * numbered)} FROM {rows}"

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
        if _BLANK_ROW in message:
            try:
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

    def _rewrite(self) -> None:
        self._engine.runtime.progress(f"Checking the rows of {self.name}")
        spool, rejects = self._engine.runtime.spool(), list[Reject]()
        seen_unicode, blank_lines, uneven_rows, next_line = not "".join(self.schema).isascii(), 0, 0, None
        for record in self._table.records():
            if record.error == NOT_UTF8 and not seen_unicode and not self._options.encoding:
                return self._reopen_as_legacy()
            seen_unicode = seen_unicode or not record.text.isascii()
            blank_lines += record.line - (next_line or record.line)
            next_line = record.line + 1 + max(record.text.count("\n"), record.text.count("\r"))
            if record.error:
                reject_rows(
                    rejects,
                    Reject(self.name, record.line, record.error, record.text),
                    self._options,
                    self._choices_for(record),
                )
            else:
                uneven_rows += self._table.is_uneven(record.fields)
                spool.file.write(f"{self._table.line_of(record)}\n".encode())
        self.rejects, self._uneven_rows, self._is_rewritten = rejects, uneven_rows, True
        self._blank_lines = max(blank_lines, self._blank_lines)
        self._blank_rows = None if self._table.width > 1 else 0
        self._mount(spool.finish(), "\n", has_header=False)

    def _choices_for(self, record: Record) -> list[Choice]:
        if record.error == NOT_UTF8:
            return [Choice("Read such bytes as windows-1252", ("encoding",), MIXED)]
        if not record.fields:
            return [Choice("Read quotes as plain text", ("quote",), "")]
        footer = Choice("Leave out the last row", ("skip_footer",), self._options.skip_footer + 1)
        return [footer] if len(record.fields) == 1 else []

    def _reopen_as_legacy(self) -> None:
        """The first rows were plain ASCII, which hid the encoding."""
        with self._file.blob.open() as file:
            sample = b"".join(islice((line for line in file if not line.isascii()), 200))
        self._open(encoding_of(self._file, sample))

    def locate(self, ordinals: Collection[int]) -> dict[int, Place]:
        wanted = set(ordinals)
        rows = islice(enumerate(record for record in self._table.records() if not record.error), max(wanted) + 1)
        return {ordinal: Place(record.line, record.text) for ordinal, record in rows if ordinal in wanted}
