"""The errors of `lite.errors` under the names that `polars.exceptions` has for them."""

from lite.errors import (
    ColumnNotFoundError,
    DataError as ComputeError,
    DuplicateColumnError as DuplicateError,
    InvalidOperationError,
    LiteError as PolarsError,
    LiteWarning as PolarsWarning,
    NoDataError,
    SchemaError,
    ShapeError,
    SqlError,
)

SchemaFieldNotFoundError = StructFieldNotFoundError = ColumnNotFoundError
SQLInterfaceError = SQLSyntaxError = SqlError

__all__ = [
    "ColumnNotFoundError",
    "ComputeError",
    "DuplicateError",
    "InvalidOperationError",
    "NoDataError",
    "PolarsError",
    "PolarsWarning",
    "SQLInterfaceError",
    "SQLSyntaxError",
    "SchemaError",
    "SchemaFieldNotFoundError",
    "ShapeError",
    "StructFieldNotFoundError",
]
