"""What Expr and its namespaces share: their base classes, and the conversion of arguments to expression trees."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from lite.api.calls.recipes import Recorded
from lite.errors import SettingsError
from lite.plan.expressions import FROM_PYTHON, Alias, Call, Col, Columns, Expression, Lit, SortKey
from lite.plan.selection import by_names, is_pattern

if TYPE_CHECKING:
    from lite.api.expressions.expr import Expr


class ExprLike(Recorded):
    """The base of Expr. It has no methods: it only lets this module recognise an Expr without importing it."""

    tree: Expression


class Namespace(Recorded):
    """The base of `Expr.str`, `Expr.dt` and the like. `_prefix` starts the names of its functions in `lite.sql`."""

    _prefix: str

    def __init__(self, expr: Expr) -> None:
        self._expr = expr

    def _call(self, function: str, *others: Any, **options: Any) -> Expr:
        return self._expr._call(f"{self._prefix}.{function}", *others, **options)


class SeriesLike:
    """The base of Series. It lets an expression take a Series without importing the frames."""

    name: str

    def to_list(self) -> list[Any]:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Any]:
        return iter(self.to_list())


def python_value(given: Any) -> Any:
    """Converts a number or an array of NumPy to Python's own types."""
    if type(given).__module__ != "numpy" or not hasattr(given, "tolist"):
        return given
    # NumPy would give a time in nanoseconds as a number.
    return (given.astype(str(given.dtype).replace("[ns]", "[us]")) if given.dtype.kind in "mM" else given).tolist()


def literal_tree(given: Any) -> Expression:
    """Converts an argument in which a string is a literal value."""
    if isinstance(given, SeriesLike):
        # The values come from the Series. The operand only names the result and makes it count as one value per row.
        return Call(FROM_PYTHON, (Alias(Call("row_index"), given.name or "literal"),), {"series": given})
    return (
        given.tree
        if isinstance(given, ExprLike)
        else given
        if isinstance(given, Expression)
        else Lit(python_value(given))
    )


def to_tree(given: Any) -> Expression:
    """Converts an argument in which a string is a column name, `*` or a `^pattern$`, as in Polars."""
    if not isinstance(given, str):
        return literal_tree(given)
    if given == "*":  # It means all columns, even if one of them is named "*".
        return Columns(list)
    return Columns(by_names([given])) if is_pattern(given) else Col(given)


def flatten(given: Iterable[Any]) -> list[Any]:
    """Flattens one level, so that a call takes both `f("a", "b")` and `f(["a", "b"])`."""

    def is_collection(each: Any) -> bool:
        return isinstance(each, Iterable) and not isinstance(each, str | bytes | SeriesLike)

    return [item for each in given for item in (each if is_collection(each) else [each])]


def to_trees(given: Iterable[Any], named: Mapping[str, Any] | None = None) -> tuple[Expression, ...]:
    return (*map(to_tree, flatten(given)), *(Alias(to_tree(value), name) for name, value in (named or {}).items()))


def sort_keys(
    by: Iterable[Any], descending: bool | Sequence[bool], nulls_last: bool | Sequence[bool]
) -> tuple[SortKey, ...]:
    keys = to_trees(by)
    flags = [[flag] * len(keys) if isinstance(flag, bool) else flag for flag in (descending, nulls_last)]
    if any(len(each) != len(keys) for each in flags):
        raise SettingsError("`descending` and `nulls_last` need one value for each sort key.")
    return tuple(map(SortKey, keys, *flags))
