"""The rows of small text tables that have one well-formed row on each line. Many of those can be read as one file."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice

from lite import dtypes
from lite.engine.core import Engine
from lite.formats.cells import Cells, RegularRows, RowSyntax
from lite.formats.codecs.csv.dialect import MAX_LINE_BYTES
from lite.sql.compiler import ORDINAL, sql_name
from lite.sql.text import string

# From this size on, checking a file's lines takes longer than a few statements of its own.
MAX_BYTES = 128 << 10
# A row's number in `JoinedCells` is its file's number, shifted by this many bits, plus its position.
FILE_SHIFT = 32
_SPECIAL = re.compile("[\0-\x08\x0b-\x1f\ufeff]")


def read_csv(
    path: str, syntax: RowSyntax, line_end: str, has_header: bool, max_line_bytes: int = MAX_LINE_BYTES
) -> str:
    """The table function that reads a mounted file as text."""
    columns = ", ".join(f"{sql_name(position)}: 'VARCHAR'" for position in range(syntax.width))
    escaped_end = line_end.replace("\r", r"\r").replace("\n", r"\n")
    return (
        f"read_csv({string(path)}, auto_detect = false, columns = {{{columns}}},"
        f" header = {has_header}, delim = {string(syntax.separator)}, new_line = '{escaped_end}',"
        f" quote = {string(syntax.quote)}, escape = {string(syntax.quote)}, compression = 'none',"
        f" allow_quoted_nulls = {syntax.quotes_all}, hive_partitioning = false,"
        f" max_line_size = {max_line_bytes}, buffer_size = {max_line_bytes + 1024})"
    )


def quotes_all(lines: Iterable[str], quote: str, width: int) -> bool:
    """Judged by a table's first lines."""
    return bool(quote) and all(line.count(quote) >= 2 * width for line in islice(filter(str.strip, lines), 20))


@lru_cache(64)
def _lines_pattern(syntax: RowSyntax) -> re.Pattern[str]:
    separator, quote = re.escape(syntax.separator), re.escape(syntax.quote)
    field = f"[^{separator}{quote}\n]*+"
    field = f"(?:{quote}(?:[^{quote}\n]++|{quote}{quote})*+{quote}|{field})" if quote else field
    is_filled = rf"(?=[^\n]*?[^\s{separator}{quote}])"
    return re.compile(f"(?:{is_filled}{field}(?:{separator}{field}){{{syntax.width - 1}}}\n)++")


def split_header(content: bytes, has_header: bool = True) -> tuple[str, str] | None:
    """The first line and the others, each ended by a line feed. None unless it is UTF-8 with one kind of line end."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return None
    if text.count("\r\n") == text.count("\n"):
        text = text.replace("\r\n", "\n")
    header, _, body = text.partition("\n") if has_header else ("", "", text)
    return None if _SPECIAL.search(text) else (header, body.removesuffix("\n") + "\n")


def regular_rows(header: str, body: str, syntax: RowSyntax) -> RegularRows | None:
    """None if a line is empty, is malformed or repeats the header, or if a row spans lines."""
    separator, quote, width, _ = syntax
    # Beside tabs, a quote may be plain text.
    if width < 2 or separator.isdigit() or (separator == "\t" and quote and quote in body):
        return None
    if header and f"\n{header}\n".replace(quote, "") in f"\n{body}".replace(quote, ""):
        return None
    return RegularRows(body, syntax, body.count("\n")) if _lines_pattern(syntax).fullmatch(body) else None


class JoinedCells(Cells):
    """The rows of files that have the same columns and syntax, one file after another."""

    def __init__(self, engine: Engine, names: Iterable[str], files: Sequence[RegularRows]) -> None:
        super().__init__("The files", dict.fromkeys(names, dtypes.String))
        syntax = files[0].syntax
        numbered = (rows.text.replace("\n", f"{syntax.separator}{number}\n") for number, rows in enumerate(files))
        self._blob = engine.runtime.blob_of("".join(numbered).encode())
        path = engine.database.mount(self._blob)
        self._read_csv = read_csv(path, syntax._replace(width=syntax.width + 1), "\n", False, 8 * MAX_BYTES)
        self._sql_names = {name: sql_name(position) for position, name in enumerate(self.schema)}

    def query(self, columns: Sequence[str], numbered: bool) -> str:
        number = f"(CAST({sql_name(len(self.schema))} AS BIGINT) << {FILE_SHIFT}) + row_number() OVER () - 1"
        items = [self._sql_names[name] for name in columns] + [f"{number} AS {ORDINAL}"] * numbered
        return f"SELECT {', '.join(items)} FROM {self._read_csv}"
