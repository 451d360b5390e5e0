"""A step of a plan once its columns are known: one common table expression."""

from collections.abc import Iterable

from msgspec import Struct

from lite.dtypes import DataType, Schema
from lite.errors import missing_column


class Column(Struct, frozen=True):
    """`sql` is a generated name, since DuckDB ignores case and Polars does not."""

    sql: str
    dtype: DataType


class OrderKey(Struct, frozen=True):
    sql: str
    descending: bool = False
    nulls_last: bool = False

    def __str__(self) -> str:
        return f"{self.sql} {'DESC' if self.descending else 'ASC'} NULLS {'LAST' if self.nulls_last else 'FIRST'}"


class Relation(Struct, frozen=True):
    """The order of rows is carried as keys, and is only sorted by where it shows.

    `in_order` says that DuckDB yields the rows in that order anyway.
    """

    name: str
    body: str
    columns: dict[str, Column]
    order: tuple[OrderKey, ...]
    in_order: bool

    @property
    def schema(self) -> Schema:
        return {name: column.dtype for name, column in self.columns.items()}

    @property
    def order_by(self) -> str:
        return f" ORDER BY {', '.join(map(str, self.order))}" if self.order else ""

    @property
    def ordered(self) -> str:
        """What follows FROM to read the rows in order."""
        return self.name if self.in_order else self.name + self.order_by

    def column(self, name: str) -> Column:
        if name not in self.columns:
            raise missing_column(name, self.columns)
        return self.columns[name]


def select_list(items: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(items))
