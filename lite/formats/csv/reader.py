"""A text table's cells. DuckDB reads the file in place; a file that it would refuse or misread is tidied first."""

import codecs
import re
from collections.abc import Collection, Sequence
from itertools import islice

from lite import dtypes
from lite.dtypes import DataType
from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.engine.source import bytes_per_value, check_width
from lite.errors import FileError, LimitError
from lite.formats.cells import Place
from lite.formats.common import File, unique_names
from lite.formats.csv.dialect import MAX_LINE_BYTES, NO_SEPARATOR, find_layout, separator_label, split_lines
from lite.formats.csv.records import NOT_UTF8, Record, Table
from lite.formats.encoding import encoding_notice, encoding_of, is_utf8, to_utf8
from lite.formats.guess import looks_typed
from lite.formats.header import filled, headless_notice, title_notice, total_notice
from lite.formats.options import ReadOptions
from lite.notices import Choice, Notice, counted, excerpt
from lite.runtime.contracts import Blob, DatabaseError, read_bytes
from lite.sql.compiler import ORDINAL, held_name
from lite.sql.spellings import trimmed
from lite.sql.text import string

_HEAD_BYTES = 1 << 16
_BLANK_ROW = "lite:blank row"


class CsvCells:
    row_word = "line"

    def __init__(self, engine: Engine, file: File, options: ReadOptions) -> None:
        self.name = file.name
        self._engine = engine
        self._file = file
        self._options = options
        head = read_bytes(file.blob, _HEAD_BYTES)
        self._open(options.encoding or ("utf-8" if is_utf8(head) else encoding_of(file, head)))

    def _open(self, encoding: str) -> None:
        self._encoding = encoding
        text = to_utf8(self._engine.runtime, self._file, encoding).blob
        lines, is_whole = self._first_lines(text)
        layout = find_layout(lines, is_whole, self._options)
        if layout.start >= len(layout.rows) or not filled(layout.rows[layout.start]):
            raise FileError(
                f"{self.name} is empty." if not self._options.skip_rows else f"{self.name} has no rows left."
            )
        first = layout.rows[layout.start]
        check_width(self.name, len(first))
        rows = layout.body if self._options.has_header else [first, *layout.body]
        width = len(first)
        while (
            width > 1 and not any(filled(row[width - 1 : width]) for row in [first, *rows]) and self._options.has_header
        ):
            width -= 1  # a separator at the end of each line is no column

        names, renamed = unique_names(cell.strip() if self._options.has_header else "" for cell in first[:width])
        self.schema: dict[str, DataType] = dict.fromkeys(names, dtypes.String)
        self._held = {name: held_name(position) for position, name in enumerate(names)}
        rows = [row for row in rows[: len(rows) - self._options.skip_footer * is_whole] if len(row) >= width]
        self.samples = {name: [row[position] for row in rows] for position, name in enumerate(names)}
        self.decimal_comma = layout.dialect.separator == ";" or any(
            re.fullmatch("-?[0-9.]+,[0-9]{1,2}", cell) for row in rows[:20] for cell in row
        )

        skipped = layout.lines_before[layout.start]
        start = len("".join(lines[:skipped]).encode(errors="surrogateescape"))
        end, last_line = self._end_of_table(text, start)
        blob = self._part(text, start + 3 * (skipped > 0 and read_bytes(text, 3) == codecs.BOM_UTF8), end)
        self._table = Table(blob, layout.dialect, width, skipped + 1, self._options.has_header)
        self._line_end = re.search("\r\n|\r|\n|$", lines[skipped])[0] or "\n"  # type: ignore[index]
        self._row_count = int(text.size / max(1, sum(map(len, lines))) * len(lines))
        # Where even numbers are quoted, quotes cannot be what marks an empty text.
        quote = layout.dialect.quote
        self._quotes_all = bool(quote) and all(
            line.count(quote) >= 2 * width for line in islice(filter(str.strip, lines[skipped:]), 20)
        )
        self._blank_lines = 0 if width == 1 else _blank_lines_within(layout.rows[layout.start :])
        self._blank_rows: int | None = None if width > 1 else 0
        self._mount(blob, has_header=self._options.has_header)
        self._is_tidy = False

        above = layout.rows[: layout.start]
        self._found = [*title_notice(above), *renamed]
        if encoding != "utf-8" and not self._options.encoding:
            self._found.append(encoding_notice(encoding))
        if self._options.has_header:
            self._found += headless_notice(first)
        if rows:
            self._found += total_notice(next(layout.dialect.reader([last_line]), []), self._options.skip_footer)
        if layout.dialect.separator == NO_SEPARATOR and not self._options.separator:
            self._found += _one_column_notice(lines[skipped + 1 :])
        if layout.dialect.spaced or any("\n" in cell or "\r" in cell for cell in first) or len(first) > width:
            self._tidy()

    def _first_lines(self, text: Blob) -> tuple[list[str], bool]:
        for size in (_HEAD_BYTES, 16 * _HEAD_BYTES, MAX_LINE_BYTES):
            head = read_bytes(text, size)
            lines = split_lines(head.decode("utf-8-sig", "surrogateescape"))
            if len(head) == text.size or len(lines) > 50:
                break
        if not lines:
            raise FileError(f"{self.name} is empty.")
        if len(re.findall(b"[\0-\x08\x0e-\x1a]", head[:4096])) > max(2, len(head[:4096]) / 16):
            raise FileError(f"{self.name} is not a text file, and is in no other format that we read.")
        if len(head) < text.size and not (lines := lines[:-1]):
            raise LimitError(f"{self.name}: line 1 is longer than the limit of {MAX_LINE_BYTES >> 20} MB.")
        if not is_utf8(head) and self._options.encoding:
            raise FileError(f"{self.name} is not {self._encoding} text. Choose its encoding, or let it be found.")
        return lines, len(head) == text.size

    def _end_of_table(self, text: Blob, start: int) -> tuple[int, str]:
        """Where the footer starts, and the last line before it."""
        with text.open() as file:
            end = file.seek(max(start, text.size - _HEAD_BYTES))
            tail = file.read().splitlines(keepends=True)
        ends = [index for index, line in enumerate(tail) if line.strip(b" \t\r\n,;|\x1a")]
        if len(ends) <= self._options.skip_footer:
            if self._options.skip_footer:
                raise FileError(f"{self.name} has too few rows to leave out {self._options.skip_footer} at the end.")
            return text.size, ""
        last = ends[-1 - self._options.skip_footer]
        if self._options.skip_footer or tail[-1] == b"\x1a":
            return end + sum(map(len, tail[: last + 1])), tail[last].decode(errors="replace")
        return text.size, tail[last].decode(errors="replace")

    def _part(self, text: Blob, start: int, end: int) -> Blob:
        if (start, end) == (0, text.size):
            return text
        spool = self._engine.runtime.spool()
        with text.open() as file:
            file.seek(start)
            for position in range(start, end, 1 << 22):
                spool.file.write(file.read(min(1 << 22, end - position)))
        return spool.finish()

    def _mount(self, blob: Blob, has_header: bool) -> None:
        self._mounted = blob
        dialect = self._table.dialect
        columns = ", ".join(f"{held}: 'VARCHAR'" for held in self._held.values())
        line_end = self._line_end.replace("\r", r"\r").replace("\n", r"\n")
        self._scan = (
            f"read_csv({string(self._engine.database.mount(blob))}, auto_detect = false, columns = {{{columns}}},"
            f" header = {has_header}, delim = {string(dialect.separator)}, new_line = '{line_end}',"
            f" quote = {string(dialect.quote)}, escape = {string(dialect.quote)}, compression = 'none',"
            f" allow_quoted_nulls = {self._quotes_all}, hive_partitioning = false,"
            f" max_line_size = {MAX_LINE_BYTES}, buffer_size = {MAX_LINE_BYTES + 1024})"
        )

    @property
    def detected(self) -> dict[str, str]:
        separator = separator_label(self._table.dialect.separator)
        skipped = str(self._table.first_line - 1)
        return {"format": "csv", "separator": separator, "encoding": self._encoding, "skip_rows": skipped}

    @property
    def notices(self) -> list[Notice]:
        notices = list(self._found)
        if blank := self._blank_lines + (self._blank_rows or 0):
            is_exact = self._is_tidy or self._row_count < 200 or not self._blank_lines
            notices.append(Notice(f"Skipped {'' if is_exact else 'at least '}{counted(blank, 'empty row')}."))
        if self._options.skip_footer:
            notices.append(Notice(f"Skipped {counted(self._options.skip_footer, 'row')} below the table."))
        return notices

    def bytes_of(self, columns: Sequence[str]) -> int:
        def value_bytes(sample: list[str]) -> int:
            dtype = dtypes.Int64 if sample and looks_typed(sample[0]) else dtypes.String
            return bytes_per_value(dtype, sum(map(len, sample)) / max(1, len(sample)))

        return self._row_count * sum(value_bytes(self.samples[name]) for name in columns)

    def query(self, columns: Sequence[str], numbered: bool) -> str:
        read_bytes(self._file.blob, 1)  # fails clearly if the file has changed since
        rows = f"(SELECT *, row_number() OVER () - 1 AS {ORDINAL} FROM {self._scan})" if numbered else self._scan
        if self._blank_rows is None:
            # Looking at every column would cost a narrow flow dearly, so one that is never empty stands watch.
            full = (name for name in [*columns, *self.schema] if all(cell[:1] > " " for cell in self.samples[name]))
            watch = self._held[next(full, columns[0])]
            rows += f" WHERE CASE WHEN {watch} >= '!' THEN TRUE ELSE error('{_BLANK_ROW}') END"
        elif self._blank_rows:
            rows += f" WHERE NOT ({self._is_blank})"
        return f"SELECT {', '.join([self._held[name] for name in columns] + [ORDINAL] * numbered)} FROM {rows}"

    @property
    def _is_blank(self) -> str:
        return " AND ".join(f"{trimmed(held)} IS NULL" for held in self._held.values())

    def recover(self, error: DatabaseError) -> bool:
        message = str(error)
        if _BLANK_ROW in message:
            try:
                counting = f"SELECT count(*) FROM {self._scan} WHERE {self._is_blank}"
                self._blank_rows = rows_of(self._engine.database.batches(counting))[0][0]
            except DatabaseError as next_error:
                return self.recover(next_error)
        elif not re.match(r"[\w ]+ Error: (CSV Error|The CSV Parser|Error when sniffing)", message):
            return False
        elif self._is_tidy:
            raise FileError(f"{self.name} cannot be read as a table: {' '.join(message.split())[:200]}")
        else:
            self._tidy()
        return True

    def _tidy(self) -> None:
        self._engine.runtime.progress(f"Checking the rows of {self.name}")
        spool = self._engine.runtime.spool()
        seen_unicode, blank_lines, next_line = False, 0, None
        for record in self._table.records():
            if record.fault == NOT_UTF8 and not seen_unicode and not self._options.encoding:
                return self._reopen_as_legacy(record)
            if record.fault:
                raise self._malformed(record)
            seen_unicode = seen_unicode or not record.text.isascii()
            blank_lines += record.line - (next_line or record.line)
            next_line = record.line + 1 + max(record.text.count("\n"), record.text.count("\r"))
            spool.file.write(f"{self._table.line_of(record)}\n".encode())
        self._line_end, self._is_tidy, self._blank_lines = "\n", True, max(blank_lines, self._blank_lines)
        self._mount(spool.finish(), has_header=False)

    def _reopen_as_legacy(self, record: Record) -> None:
        """The first rows were plain ASCII, which hid the encoding."""
        if not "".join(self.schema).isascii():
            raise self._malformed(record)
        with self._file.blob.open() as file:
            sample = b"".join(islice((line for line in file if not line.isascii()), 200))
        self._open(encoding_of(self._file, sample))

    def _malformed(self, record: Record) -> FileError:
        choices = [] if record.fields else [Choice("Read quotes as plain text", ("quote",), "")]
        return FileError(
            f"{self.name}, line {record.line}: {record.fault}. It reads {excerpt(record.text)}.", choices=choices
        )

    def locate(self, ordinals: Collection[int]) -> dict[int, Place]:
        wanted = set(ordinals)
        rows = islice(enumerate(record for record in self._table.records() if not record.fault), max(wanted) + 1)
        return {ordinal: Place(record.line, record.text) for ordinal, record in rows if ordinal in wanted}


def _blank_lines_within(rows: list[list[str]]) -> int:
    last = max(index for index, row in enumerate(rows) if filled(row))
    return sum(not row for row in rows[:last])


def _one_column_notice(lines: list[str]) -> list[Notice]:
    for separator in ";,\t|":
        counts = {line.count(separator) for line in lines if line.strip()}
        if (
            len(lines) > 1
            and len(counts) == 1
            and counts != {0}
            and '"' not in lines[0]
            and not looks_typed(lines[0].strip())
        ):
            text = f'The first row has no "{separator_label(separator)}" but all others do, so they were read as one column.'
            return [Notice(text, "warning", (Choice("The first row is a title", ("skip_rows",), 1),))]
    return []
