"""Reads the Arrow table of a DataFrame: its types, and its rows as Python values."""

from typing import Any

from arro3.core import Table

from lite.dtypes import Date, Datetime, Schema, Time
from lite.engine.arrow import dtype_of, rows_of
from lite.errors import DataError
from lite.runtime.patches.arro3 import fields_of


def table_schema(table: Table) -> Schema:
    return {field.name: dtype_of(field) for field in fields_of(table.schema)}


def python_rows(table: Table) -> list[tuple[Any, ...]]:
    batches = table.to_batches()
    try:
        rows = rows_of(batches)
    except (ValueError, OverflowError) as error:
        raise DataError(f"Python cannot hold a value of this table: {error}. Cast it to String first.") from None
    # arro3 silently gives None for a date or a time that is out of its range, so compare the numbers of nulls.
    for position, (name, dtype) in enumerate(table_schema(table).items()):
        if dtype in (Date, Time) or isinstance(dtype, Datetime):
            nulls = sum(batch.column(position).null_count for batch in batches)
            if sum(row[position] is None for row in rows) > nulls:
                raise DataError(f'Python cannot hold a value of column "{name}". Cast it to String first.')
    return rows
