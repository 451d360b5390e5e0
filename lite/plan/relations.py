"""The relational plan: what to compute for a table. Plans compare by identity, so a shared one is compiled once."""

from collections.abc import Callable, Container, Iterator
from typing import Literal, Protocol, TypeAlias

from msgspec import Struct

from lite.dtypes import Schema
from lite.plan.expressions import Expression, SortKey

JoinKind: TypeAlias = Literal["inner", "left", "right", "full", "semi", "anti", "cross"]


class Origin(Protocol):
    """A source of rows. Its column names are fixed, but an inferred type may widen until all values are checked."""

    @property
    def schema(self) -> Schema: ...


class Plan(Struct, frozen=True, eq=False, weakref=True):
    inputs: tuple["Plan", ...]


class Scan(Plan, frozen=True):
    """Reads a source. If its rows are the stored result of another plan, `computed_from` is that plan."""

    origin: Origin
    computed_from: Plan | None = None


class Select(Plan, frozen=True):
    columns: tuple[Expression, ...]


class WithColumns(Plan, frozen=True):
    columns: tuple[Expression, ...]


class Filter(Plan, frozen=True):
    predicate: Expression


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
    """Joins two inputs. With `as_of`, the last pair of keys matches the nearest row that passes that comparison."""

    how: JoinKind
    on: tuple[tuple[str, str], ...]
    suffix: str = "_right"
    coalesce: bool | None = None
    nulls_equal: bool = False
    as_of: Literal[">=", ">", "<=", "<"] | None = None
    # The side whose row order the result keeps.
    leading: Literal["left", "right"] | None = None


class Concat(Plan, frozen=True):
    """Stacks the inputs by column name. `diagonal` allows missing columns, and `relaxed` allows differing types."""

    diagonal: bool
    relaxed: bool


class Distinct(Plan, frozen=True):
    """Keeps the first row for each key, or the last."""

    keys: tuple[Expression, ...]
    last: bool


class RowIndex(Plan, frozen=True):
    name: str
    offset: int


class Explode(Plan, frozen=True):
    """Makes a row for each item of lists. With `by_position`, all the first items come first, then the second ones."""

    columns: tuple[Expression, ...]
    empty_as_null: bool
    keep_nulls: bool
    by_position: bool = False


class Guarded(Plan, frozen=True):
    """Passes its input through, after `guard` has run without raising an error.

    The guard fails unless `condition` is true in every row. An export states that, with `rule` as its message.
    """

    guard: Callable[[], None]
    condition: Expression
    rule: str


class Query(Plan, frozen=True):
    """A user's SELECT statement, which refers to the inputs by `names`."""

    text: str
    names: tuple[str, ...]


def walk(root: Plan, done: Container[Plan] = (), deep: bool = False) -> Iterator[Plan]:
    """Yields each plan once, inputs first, and skips those in `done`.

    With `deep`, it also visits the plans that produced the rows of a scan. It uses a stack instead of recursion,
    because a chain of plans can be long.
    """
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
            if deep and isinstance(plan, Scan) and plan.computed_from:
                stack.append((plan.computed_from, False))


def origins(root: Plan) -> list[Origin]:
    return list(dict.fromkeys(plan.origin for plan in walk(root) if isinstance(plan, Scan)))


def first_origins(root: Plan, done: Container[Plan] = ()) -> list[Origin]:
    """Returns the original sources, which are those that were not computed from another plan."""
    scans = (plan for plan in walk(root, done, deep=True) if isinstance(plan, Scan) and not plan.computed_from)
    return list(dict.fromkeys(scan.origin for scan in scans))
