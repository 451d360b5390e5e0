"""A bound step of a plan: one common table expression, with its columns, their lineage and the order of its rows."""

from collections.abc import Callable, Container, Iterable
from typing import TypeAlias

from msgspec import Struct

from lite.dtypes import DataType, Schema
from lite.errors import missing_column
from lite.plan.relations import Plan, Scan

Lineage: TypeAlias = tuple[tuple[int, str], ...]


class Column(Struct, frozen=True):
    """A bound column. `sql` is a generated name, since DuckDB ignores case and Polars does not.

    `copied_from` is its lineage: the input columns whose values it has, perhaps renamed or cast, each as the position
    of the input and the name there. It is empty for a column that the step read or computed. A step that leaves a
    column untouched passes the same object on.
    """

    sql: str
    dtype: DataType
    copied_from: Lineage = ()


class OrderKey(Struct, frozen=True):
    sql: str
    descending: bool = False
    nulls_last: bool = False

    def reversed(self) -> "OrderKey":
        return OrderKey(self.sql, not self.descending, not self.nulls_last)

    def __str__(self) -> str:
        return f"{self.sql} {'DESC' if self.descending else 'ASC'} NULLS {'LAST' if self.nulls_last else 'FIRST'}"


class Relation(Struct, frozen=True):
    """A bound step. Its row order is carried as sort keys, and an ORDER BY is added only where the order matters.

    `in_order` says that DuckDB yields the rows in that order anyway, and `is_numbered` that the one key is a number.
    `is_stacked` says that its rows come from a UNION ALL, and `by_type` that a selector chose its columns by their
    types, so that the set of columns can change when type inference widens a source's type.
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
        """The FROM clause that reads the rows in order."""
        return self.name if self.in_order else self.name + self.order_by

    @property
    def for_numbering(self) -> str:
        """The FROM clause for numbering rows. DuckDB returns a UNION ALL in order, but a window may reorder it."""
        return self.name + self.order_by if self.is_stacked else self.ordered

    def column(self, name: str) -> Column:
        if name not in self.columns:
            raise missing_column(name, self.columns)
        return self.columns[name]


def trace_column(
    bind: Callable[[Plan], Relation], plan: Plan, name: str, stop_at: Container[Plan] = ()
) -> list[tuple[Plan, str]]:
    """Follow a column back to its origins: the steps that read or computed it, each with its name there.

    The search goes no further back than a plan in `stop_at`.
    """
    pending, seen, origins = [(plan, name)], set(), []
    while pending:
        if (current := pending.pop()) not in seen:
            seen.add(current)
            earlier = [] if current[0] in stop_at else _input_columns(bind, *current)
            pending += reversed(earlier)
            if not earlier:
                origins.append(current)
    return origins


def _input_columns(bind: Callable[[Plan], Relation], plan: Plan, name: str) -> list[tuple[Plan, str]]:
    if isinstance(plan, Scan):
        return [(plan.computed_from, name)] if plan.computed_from else []
    column = bind(plan).column(name)
    if plan.inputs and bind(plan.inputs[0]).columns.get(name) is column:
        return [(plan.inputs[0], name)]
    return [(plan.inputs[position], earlier) for position, earlier in column.copied_from]


def order_by(keys: Iterable[OrderKey]) -> str:
    listed = ", ".join(map(str, keys))
    return listed and f" ORDER BY {listed}"


def select_list(items: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(items))
