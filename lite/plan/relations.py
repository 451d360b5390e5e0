"""What to compute for a table. Plans compare by identity, so a shared step is compiled once."""

from collections.abc import Container, Iterator
from typing import Literal, Protocol, TypeAlias

from msgspec import Struct

from lite.dtypes import Schema
from lite.plan.expressions import Expression

JoinKind: TypeAlias = Literal["inner", "left", "right", "full", "semi", "anti", "cross"]


class Origin(Protocol):
    """Where rows come from. Its column names are fixed; its types may widen until they are proven."""

    @property
    def schema(self) -> Schema: ...


class Plan(Struct, frozen=True, eq=False, weakref=True):
    inputs: tuple["Plan", ...]


class Scan(Plan, frozen=True):
    origin: Origin


class Select(Plan, frozen=True):
    columns: tuple[Expression, ...]


class WithColumns(Plan, frozen=True):
    columns: tuple[Expression, ...]


class Filter(Plan, frozen=True):
    predicate: Expression


class SortKey(Struct, frozen=True):
    by: Expression
    descending: bool = False
    nulls_last: bool = False


class Sort(Plan, frozen=True):
    keys: tuple[SortKey, ...]


class Slice(Plan, frozen=True):
    offset: int
    length: int | None


class GroupBy(Plan, frozen=True):
    keys: tuple[Expression, ...]
    aggregations: tuple[Expression, ...]
    maintain_order: bool = False


class Join(Plan, frozen=True):
    how: JoinKind
    on: tuple[tuple[str, str], ...]
    suffix: str = "_right"


class Query(Plan, frozen=True):
    """A user's SELECT, which knows the inputs by `names`."""

    text: str
    names: tuple[str, ...]


def walk(root: Plan, done: Container[Plan] = ()) -> Iterator[Plan]:
    """Each step once, inputs first. It does not recurse, since a chain may be long."""
    seen: set[Plan] = set()
    stack = [(root, False)]
    while stack:
        plan, expanded = stack.pop()
        if expanded:
            yield plan
        elif plan not in seen and plan not in done:
            seen.add(plan)
            stack.append((plan, True))
            stack.extend((source, False) for source in reversed(plan.inputs))


def origins(root: Plan) -> list[Origin]:
    return list(dict.fromkeys(plan.origin for plan in walk(root) if isinstance(plan, Scan)))
