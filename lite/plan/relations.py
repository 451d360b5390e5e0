"""What to compute for a table. Plans compare by identity, so a shared step is compiled once."""

from collections.abc import Callable, Container, Iterator
from typing import Literal, Protocol, TypeAlias

from msgspec import Struct

from lite.dtypes import Schema
from lite.plan.expressions import Expression, SortKey

JoinKind: TypeAlias = Literal["inner", "left", "right", "full", "semi", "anti", "cross"]


class Origin(Protocol):
    """Where rows come from. Its column names are fixed; its types may widen until they are proven."""

    @property
    def schema(self) -> Schema: ...


class Plan(Struct, frozen=True, eq=False, weakref=True):
    inputs: tuple["Plan", ...]


class Scan(Plan, frozen=True):
    """`behind` is the plan that the origin's rows were computed from, if they were."""

    origin: Origin
    behind: Plan | None = None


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
    """With `as_of`, a comparison, the last keys match by the nearest that meets it."""

    how: JoinKind
    on: tuple[tuple[str, str], ...]
    suffix: str = "_right"
    coalesce: bool | None = None
    nulls_equal: bool = False
    as_of: Literal[">=", ">", "<=", "<"] | None = None
    # The side whose order the rows take.
    leading: Literal["left", "right"] | None = None


class Concat(Plan, frozen=True):
    """Columns are matched by name. If `diagonal`, one may be missing; if `relaxed`, its types may differ."""

    diagonal: bool
    relaxed: bool


class Distinct(Plan, frozen=True):
    """The first row of each key, or the last."""

    keys: tuple[Expression, ...]
    last: bool


class RowIndex(Plan, frozen=True):
    name: str
    offset: int


class Explode(Plan, frozen=True):
    columns: tuple[Expression, ...]
    empty_as_null: bool
    keep_nulls: bool


class Guarded(Plan, frozen=True):
    """The same rows, once `guard` has returned without raising."""

    guard: Callable[[], None]


class Query(Plan, frozen=True):
    """A user's SELECT, which knows the inputs by `names`."""

    text: str
    names: tuple[str, ...]


def walk(root: Plan, done: Container[Plan] = (), deep: bool = False) -> Iterator[Plan]:
    """Each step once, inputs first. It does not recurse, since a chain may be long. A `deep` walk goes behind scans."""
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
            if deep and isinstance(plan, Scan) and plan.behind:
                stack.append((plan.behind, False))


def origins(root: Plan) -> list[Origin]:
    return list(dict.fromkeys(plan.origin for plan in walk(root) if isinstance(plan, Scan)))


def first_origins(root: Plan, done: Container[Plan] = ()) -> list[Origin]:
    """Those that were not computed from others."""
    scans = (plan for plan in walk(root, done, deep=True) if isinstance(plan, Scan) and not plan.behind)
    return list(dict.fromkeys(scan.origin for scan in scans))
