"""Cells that a user typed."""

from collections.abc import Sequence

from lite.engine.core import Engine
from lite.engine.source import Source
from lite.errors import DuplicateColumnError, SettingsError
from lite.formats.options import ColumnFormat, ReadOptions
from lite.formats.records import cells_of
from lite.formats.typed import TypedSource
from lite.formats.values import as_text, source_of_columns


def typed_table(
    engine: Engine, columns: Sequence[tuple[str, str | None]], rows: Sequence[Sequence[object]], lenient: bool = False
) -> Source:
    """`columns` holds names and types; a type of None is detected. An empty cell is null."""
    names = [name for name, _ in columns]
    if not names or not all(names):
        raise SettingsError("Give each column a name." if names else "Add a column.")
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise DuplicateColumnError(f'Two columns are named "{repeated}".')
    if wide := next((number for number, row in enumerate(rows, start=1) if len(row) > len(names)), None):
        raise SettingsError(f"Row {wide} has more cells than there are columns.")

    padded = [[*row, *[None] * (len(names) - len(row))] for row in rows]
    texts = {
        name: [None if row[position] in (None, "") else as_text(row[position]) for row in padded]
        for position, name in enumerate(names)
    }
    cells = cells_of(engine, source_of_columns("Manual input", texts))
    return TypedSource(
        engine,
        cells,
        ReadOptions(
            columns={name: ColumnFormat(type=dtype) for name, dtype in columns}, bad_rows="null" if lenient else "fail"
        ),
    )
