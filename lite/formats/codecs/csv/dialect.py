"""How a text file separates and quotes its fields, and where its table starts."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from lite.errors import SettingsError
from lite.formats.cells import SAMPLE_ROWS
from lite.formats.inference.header import find_header, non_empty_cells
from lite.formats.options import ReadOptions

MAX_LINE_BYTES = 16 << 20
# A table of one column still needs a separator to be parsed with; ordinary text does not contain this one.
NO_SEPARATOR = "\x1f"
_NAMED_SEPARATORS = {"tab": "\t", "\\t": "\t", "none": NO_SEPARATOR}
_CANDIDATES = "\t;|,"

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))


def separator_from(setting: str) -> str:
    separator = _NAMED_SEPARATORS.get(setting, setting)
    if len(separator) != 1 or separator in '"\r\n':
        raise SettingsError(f'The separator must be one character, or "tab"; not "{setting}".')
    return separator


def separator_label(separator: str) -> str:
    return next((label for label, character in _NAMED_SEPARATORS.items() if character == separator), separator)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str
    spaced: bool = False

    def reader(self, lines: Iterable[str], strict: bool = False) -> Any:
        quoting: Any = {"quotechar": self.quote} if self.quote else {"quoting": csv.QUOTE_NONE}
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self.spaced, strict=strict, **quoting)


@dataclass(frozen=True)
class Layout:
    """The first rows of a file. `rows[start]` is the header, or the first row of a table that has none."""

    dialect: Dialect
    rows: list[list[str]]
    lines_before: list[int]
    start: int

    @property
    def body(self) -> list[list[str]]:
        return [row for row in self.rows[self.start + 1 :] if non_empty_cells(row)]

    @property
    def fitness(self) -> tuple[float, int]:
        width = len(self.rows[self.start]) if self.start < len(self.rows) else 0
        if width < 2:
            return 0, 0
        fitting = sum(len(row) == width for row in self.body)
        return round((fitting + 1) / (len(self.body) + 1), 1), width


def find_layout(lines: list[str], is_complete: bool, options: ReadOptions) -> Layout:
    if len(options.quote) > 1 or options.quote in ("\r", "\n"):
        raise SettingsError(f'The quote must be one character, or empty; not "{options.quote}".')
    declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*\r?\n?', lines[0], re.IGNORECASE)
    if options.separator:
        candidates = separator_from(options.separator)
    else:
        candidates = (
            declared[1] if declared else "".join(each for each in _CANDIDATES if any(each in x for x in lines[:60]))
        )
    if options.quote and options.quote in candidates:
        raise SettingsError("The separator and the quote must differ.")

    def layout(dialect: Dialect) -> Layout:
        return _parse(lines, int(bool(declared)), is_complete, dialect, options)

    best = max((layout(Dialect(each, options.quote)) for each in candidates), key=lambda x: x.fitness, default=None)
    if best is None or (best.fitness[1] < 2 and not options.separator and not declared):
        return layout(Dialect(NO_SEPARATOR, options.quote))
    return layout(replace(best.dialect, spaced=True)) if best.fitness[1] > 1 and _is_spaced(best, lines) else best


def _is_spaced(layout: Layout, lines: list[str]) -> bool:
    """Whether the first two rows have a space after each separator. Before a quote, a writer may leave it out."""
    quote, separator = layout.dialect.quote, layout.dialect.separator
    first_two = islice(
        (index for index in range(layout.start, len(layout.rows)) if non_empty_cells(layout.rows[index])), 2
    )
    texts = (lines[layout.lines_before[index]].rstrip("\r\n") for index in first_two)
    header, *below = (("".join(text.split(quote)[::2]) if quote else text).split(separator)[1:] for text in texts)
    return any(header) and all(cell[:1] in (" ", "") for row in [header, *below] for cell in row)


def _parse(lines: list[str], first: int, is_complete: bool, dialect: Dialect, options: ReadOptions) -> Layout:
    skipped = first + (options.skip_rows or 0)
    rows: list[list[str]] = []
    lines_before = []
    reader = dialect.reader(lines[skipped:])
    line = skipped
    for row in islice(_until_error(reader), SAMPLE_ROWS + 40):
        rows.append(row)
        lines_before.append(line)
        line = skipped + reader.line_num
    if not is_complete and line == len(lines) and len(rows) > 1:
        rows.pop()  # the sample may have ended inside a quoted field
    if options.skip_rows is None and options.has_header:
        start = find_header(without_footer(rows, options.skip_footer * (is_complete and line == len(lines))))
    else:
        start = next((index for index, row in enumerate(rows) if non_empty_cells(row)), 0)
    return Layout(dialect, rows, lines_before, start)


def without_footer(rows: list[list[str]], count: int) -> list[list[str]]:
    used = [index for index, row in enumerate(rows) if non_empty_cells(row)]
    return rows[: used[-count]] if 0 < count < len(used) else rows


def _until_error(reader: Iterator[list[str]]) -> Iterator[list[str]]:
    try:
        yield from reader
    except csv.Error:
        return


def split_lines(text: str) -> list[str]:
    # str.splitlines would also break at form feeds and Unicode separators.
    return io.StringIO(text, newline="").readlines()
