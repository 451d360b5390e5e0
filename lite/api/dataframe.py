"""A computed table, held as Arrow."""

from collections.abc import Sequence
from typing import Any

from arro3.core import RecordBatch, Table

from lite.dtypes import Date, Datetime, Schema, Time
from lite.engine.arrow import dtype_of, rows_of
from lite.errors import DataError
from lite.notices import Notice
from lite.runtime.arrays import fields_of


class DataFrame:
    def __init__(self, batches: Sequence[RecordBatch], notices: Sequence[Notice] = ()) -> None:
        self._table = Table.from_batches([batch for batch in batches if batch.num_rows] or batches[:1])
        self.notices = list(notices)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)

    @property
    def columns(self) -> list[str]:
        return self._table.column_names

    @property
    def schema(self) -> Schema:
        return {field.name: dtype_of(field) for field in fields_of(self._table.schema)}

    @property
    def height(self) -> int:
        return self._table.num_rows

    @property
    def shape(self) -> tuple[int, int]:
        return self._table.shape

    def __len__(self) -> int:
        return self.height

    def rows(self) -> list[tuple[Any, ...]]:
        batches = self._table.to_batches()
        try:
            rows = rows_of(batches)
        except (ValueError, OverflowError) as error:
            raise DataError(f"Python cannot hold a value of this table: {error}. Cast it to String first.") from None
        # arro3 gives None for a date or time beyond its own range.
        for position, (name, dtype) in enumerate(self.schema.items()):
            nulls = sum(batch.column(position).null_count for batch in batches)
            if (dtype in (Date, Time) or isinstance(dtype, Datetime)) and sum(
                row[position] is None for row in rows
            ) > nulls:
                raise DataError(f'Python cannot hold a value of column "{name}". Cast it to String first.')
        return rows

    def to_dicts(self) -> list[dict[str, Any]]:
        columns = self.columns
        return [dict(zip(columns, row, strict=True)) for row in self.rows()]

    def __repr__(self) -> str:
        header = [f"{name} ({dtype})" for name, dtype in self.schema.items()]
        first = rows_of(self._table.slice(0, min(10, self.height)).to_batches())
        lines = [header, *(["null" if value is None else str(value) for value in row] for row in first)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join(
            [f"shape: {self.shape}", *("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)]
        )
