"""Picks the text format for a type that the user chose."""

from lite import dtypes
from lite.dtypes import DataType
from lite.sql.date_formats import SERIAL, Calendar, Iso, Serial
from lite.sql.value_formats import BooleanFormat, Number, NumberFormat, ValueFormat


def chosen_format(
    dtype: DataType, number: NumberFormat | None = None, date: str | None = None, accounting: bool = False
) -> ValueFormat | None:
    """Returns the format that parses text as a type that the user chose, or None if there is none."""
    if dtypes.is_numeric(dtype):
        return Number(dtype, number or "1234.5", chosen=True, accounting=accounting)
    if dtype == dtypes.Boolean:
        return BooleanFormat(chosen=True)
    if date == SERIAL and dtypes.is_date_or_datetime(dtype):
        return Serial(dtype)
    if dtype == dtypes.Time or dtypes.is_date_or_datetime(dtype):
        return Calendar(dtype, date, chosen=True) if date else Iso(dtype, chosen=True)
    return None
