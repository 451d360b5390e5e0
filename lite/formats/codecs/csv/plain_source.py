"""A CSV file as Polars' `read_csv` reads it. `reader.py` is our own reader, which detects the layout and the formats."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lite import dtypes
from lite.dtypes import DataType
from lite.engine.arrow import rows_of
from lite.engine.core import Engine
from lite.engine.scan import Parts, Source, SqlScan, check_width
from lite.formats.cells import RowSyntax
from lite.formats.codecs.csv.plain_rows import PlainRows
from lite.formats.codecs.csv.plain_values import Kind, Values
from lite.formats.codecs.csv.regular import read_csv
from lite.notices import Notice
from lite.runtime.contracts import DatabaseError
from lite.sql.compiler import ORDINAL, sql_name
from lite.sql.text import failure, strings
from lite.sql.types import null_of


class PlainCells:
    """The file's fields as text, in columns that are named by position."""

    def __init__(self, engine: Engine, rows: PlainRows) -> None:
        check_width(rows.file.name, rows.width)
        self.rows, self._engine = rows, engine
        if not self._mount_in_place():
            self._blob = rows.rewritten(engine.runtime)
            self.table = read_csv(
                engine.database.mount(self._blob), RowSyntax(",", '"', rows.width + 1, False), "\n", False
            )

    def _mount_in_place(self) -> bool:
        if not self.rows.width or not (found := self.rows.in_place(self._engine.runtime)):
            return False
        (self._blob, line_end), syntax = found, self.rows.syntax
        fields = RowSyntax(syntax.separator.decode(), syntax.quote.decode(), self.rows.width, False)
        self.table = read_csv(self._engine.database.mount(self._blob), fields, line_end, False)
        try:
            rows_of(self._engine.database.batches(f"SELECT count(*) FROM {self.table}"))
        except DatabaseError:  # Python fills a short row, and says what is wrong with any other.
            return False
        return True

    def kinds(self, values: Values, null_values: Mapping[int, Sequence[str]], max_rows: int | None) -> dict[int, Kind]:
        """What the first rows look like, in the columns at these positions."""
        found = ", ".join(f"bit_or({values.kind(_text(position, nulls))})" for position, nulls in null_values.items())
        first_rows = f"(FROM {self.table}{'' if max_rows is None else f' LIMIT {max_rows}'})"
        with self._engine.working():
            (row,) = rows_of(self._engine.database.batches(f"SELECT {found} FROM {first_rows}"))
        return {position: Kind(kinds or 0) for position, kinds in zip(null_values, row, strict=True)}


def _text(position: int, null_values: Sequence[str]) -> str:
    """An empty field is null already, unless it has quotes."""
    cell = sql_name(position)
    return f"CASE WHEN NOT list_contains({strings(null_values)}, {cell}) THEN {cell} END" if null_values else cell


class PlainColumn(NamedTuple):
    """`position` is that of its field, or None if the file lacks the column."""

    position: int | None
    dtype: DataType
    null_values: tuple[str, ...]


class PlainCsv(Source):
    def __init__(
        self,
        engine: Engine,
        cells: PlainCells,
        columns: Mapping[str, PlainColumn],
        values: Values,
        notices: Sequence[Notice],
    ) -> None:
        super().__init__(cells.rows.file.name, {name: column.dtype for name, column in columns.items()})
        self._engine, self._cells, self._notices = engine, cells, list(notices)
        self._values = {name: self._value(name, column, values) for name, column in columns.items()}

    def _value(self, name: str, column: PlainColumn, values: Values) -> str:
        position, dtype, null_values = column
        if position is None:
            return null_of(dtype)
        text = _text(position, null_values)
        if dtype == dtypes.String:
            keeps_empty = not values.empty_string_is_null and "" not in null_values
            return f"CASE WHEN {sql_name(position)} IS NULL THEN '' ELSE {text} END" if keeps_empty else text
        value = values.parse(text, dtype)
        if values.ignore_errors:
            return value
        advice = f", which does not fit {dtype}. Give its type in `schema_overrides`, or pass infer_schema_length=None."
        error = failure(f'{self.name}: column "{name}" holds ', text, advice)
        return f"coalesce({value}, CASE WHEN trim({text}) <> '' THEN {error} END)"

    @property
    def notices(self) -> list[Notice]:
        return self._notices

    def estimate_bytes(self, columns: Sequence[str], parts: Parts = None) -> int:
        return 2 * self._cells.rows.file.blob.size * len(columns) // len(self.schema)

    def scan(self, columns: Sequence[str], parts: Parts = None) -> SqlScan:
        items = ", ".join(f"{self._values[name]} AS {self.sql_names[name]}" for name in columns)
        table = self._cells.table
        return SqlScan(
            lambda name: self._engine.database.execute(f"CREATE TABLE {name} AS SELECT {items} FROM {table}"),
            lambda: f"SELECT {items}, row_number() OVER () - 1 AS {ORDINAL} FROM {table}",
        )
