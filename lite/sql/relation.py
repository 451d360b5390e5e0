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

    def reversed(self) -> "OrderKey":
        return OrderKey(self.sql, not self.descending, not self.nulls_last)

    def __str__(self) -> str:
        return f"{self.sql} {'DESC' if self.descending else 'ASC'} NULLS {'LAST' if self.nulls_last else 'FIRST'}"


class Relation(Struct, frozen=True):
    """The order of rows is carried as keys, and is only sorted by where it shows.

    `in_order` says that DuckDB yields the rows in that order anyway, and `is_numbered` that the one key is a number.
    `by_type` says that which columns it has depends on the types of its origins.
    """

    name: str
    body: str
    columns: dict[str, Column]
    order: tuple[OrderKey, ...]
    in_order: bool
    is_numbered: bool = False
    is_stacked: bool = False
    by_type: bool = False

    @property
    def schema(self) -> Schema:
        return {name: column.dtype for name, column in self.columns.items()}

    @property
    def order_by(self) -> str:
        return order_by(self.order)

    @property
    def ordered(self) -> str:
        """What follows FROM to read the rows in order."""
        return self.name if self.in_order else self.name + self.order_by

    @property
    def for_numbering(self) -> str:
        """DuckDB hands over the parts of a stack in order, but may pass them through a window in any."""
        return self.name + self.order_by if self.is_stacked else self.ordered

    def column(self, name: str) -> Column:
        if name not in self.columns:
            raise missing_column(name, self.columns)
        return self.columns[name]


def order_by(keys: Iterable[OrderKey]) -> str:
    listed = ", ".join(map(str, keys))
    return listed and f" ORDER BY {listed}"


def select_list(items: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(items))
