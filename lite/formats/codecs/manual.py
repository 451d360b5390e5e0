"""The cells that a user typed into Manual input."""

import re
from collections.abc import Iterable, Sequence

from lite.engine.core import Engine
from lite.engine.scan import Source
from lite.errors import DuplicateColumnError, SettingsError
from lite.formats.codecs.records import cells_of
from lite.formats.column_format import ColumnFormat
from lite.formats.inference.trailing_zeros import equal_pair
from lite.formats.inference.typed_source import TypedSource
from lite.formats.options import ReadOptions
from lite.formats.values import as_text, source_of_columns

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")


def typed_table(
    engine: Engine,
    columns: Sequence[tuple[str, ColumnFormat]],
    rows: Sequence[Sequence[object]],
    lenient: bool = False,
    null_values: Sequence[str] = (),
) -> Source:
    """`columns` holds names and formats; a type of None is detected. An empty cell is null."""
    names = [name for name, _ in columns]
    if not names or not all(names):
        raise SettingsError("Give each column a name." if names else "Add a column.")
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise DuplicateColumnError(f'Two columns are named "{repeated}".')
    if wide := next((number for number, row in enumerate(rows, start=1) if len(row) > len(names)), None):
        raise SettingsError(f"Row {wide} has more cells than there are columns.")

    texts = {name: column_texts(rows, position) for position, name in enumerate(names)}
    cells = cells_of(engine, source_of_columns("Manual input", texts))
    options = ReadOptions(columns=dict(columns), bad_rows="null" if lenient else "fail", null_values=list(null_values))
    return TypedSource(engine, cells, options)


def column_texts(rows: Sequence[Sequence[object]], position: int) -> list[str | None]:
    return [None if position >= len(row) or row[position] in (None, "") else as_text(row[position]) for row in rows]


def equal_numbers(texts: Iterable[str | None], null_values: Sequence[str] = ()) -> tuple[str, str] | None:
    """In a column of numbers, two different texts that are the same number, such as the versions 1.10 and 1.1."""
    distinct = [bare for text in dict.fromkeys(texts) if text and (bare := text.strip()) not in ("", *null_values)]
    if not all(map(_PLAIN_NUMBER.fullmatch, distinct)):
        return None
    return equal_pair(distinct)
