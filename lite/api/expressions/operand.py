"""What every expression has: a tree, the operators, and the way from Python's values to trees."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from lite.api.calls.recipes import Recorded
from lite.errors import SettingsError
from lite.plan.expressions import FROM_PYTHON, Alias, Call, Col, Columns, Expression, Lit, SortKey
from lite.plan.selection import by_names, is_pattern

if TYPE_CHECKING:
    from lite.api.expressions.expr import Expr


def calling(function: str, **options: Any) -> Callable[[Any], Expr]:
    """A method with no arguments."""

    def method(self: Operand) -> Expr:
        return self._call(function, **options)

    return method


def _operator(function: str, reflected: bool = False) -> Callable[[Any, Any], Expr]:
    def method(self: Operand, other: Any) -> Expr:
        trees = (self.tree, literal_tree(other))
        return self._of(Call(function, trees[::-1] if reflected else trees))

    return method


class Operand(Recorded):
    tree: Expression

    def _of(self, tree: Expression) -> Expr:
        raise NotImplementedError

    def _call(self, function: str, *others: Any, **options: Any) -> Expr:
        return self._of(Call(function, (self.tree, *map(literal_tree, others)), options))

    def __bool__(self) -> NoReturn:
        raise SettingsError("An expression is neither true nor false. Use & and | in place of `and` and `or`.")

    __eq__ = eq = _operator("eq")  # type: ignore[assignment]
    __ne__ = ne = _operator("ne")  # type: ignore[assignment]
    __lt__ = lt = _operator("lt")
    __le__ = le = _operator("le")
    __gt__ = gt = _operator("gt")
    __ge__ = ge = _operator("ge")
    eq_missing, ne_missing = _operator("eq_missing"), _operator("ne_missing")
    __and__, __or__ = _operator("and"), _operator("or")
    __xor__ = xor = _operator("xor")
    __invert__ = not_ = calling("not")
    __neg__ = neg = calling("neg")
    __abs__ = abs = calling("abs")
    __add__ = add = _operator("add")
    __sub__ = sub = _operator("sub")
    __mul__ = mul = _operator("mul")
    __truediv__ = truediv = _operator("truediv")
    __floordiv__ = floordiv = _operator("floordiv")
    __mod__ = mod = _operator("mod")
    __pow__ = pow = _operator("pow")
    __rand__, __ror__, __radd__ = _operator("and", True), _operator("or", True), _operator("add", True)
    __rsub__, __rmul__, __rtruediv__ = _operator("sub", True), _operator("mul", True), _operator("truediv", True)
    __rfloordiv__, __rmod__, __rpow__ = _operator("floordiv", True), _operator("mod", True), _operator("pow", True)
    __rxor__ = _operator("xor", True)

    def and_(self, *others: Any) -> Expr:
        return self._call("and", *others)

    def or_(self, *others: Any) -> Expr:
        return self._call("or", *others)


class Namespace(Recorded):
    _prefix: str

    def __init__(self, expr: Expr) -> None:
        self._expr = expr

    def _call(self, function: str, *others: Any, **options: Any) -> Expr:
        return self._expr._call(f"{self._prefix}.{function}", *others, **options)


class OwnValues:
    """A Series, as the expressions know it."""

    name: str

    def to_list(self) -> list[Any]:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Any]:
        return iter(self.to_list())


def literal_tree(given: Any) -> Expression:
    if isinstance(given, OwnValues):
        # The operand only gives it a name, and a value in each row.
        return Call(FROM_PYTHON, (Alias(Call("row_index"), given.name or "literal"),), {"series": given})
    return given.tree if isinstance(given, Operand) else given if isinstance(given, Expression) else Lit(given)


def to_tree(given: Any) -> Expression:
    """Where Polars expects a column, text is a column's name, * or a ^pattern$."""
    if not isinstance(given, str):
        return literal_tree(given)
    if given == "*":  # even if a column has that name
        return Columns(list)
    return Columns(by_names([given])) if is_pattern(given) else Col(given)


def flattened(given: Iterable[Any]) -> list[Any]:
    def is_many(each: Any) -> bool:
        return isinstance(each, Iterable) and not isinstance(each, str | bytes | OwnValues)

    return [item for each in given for item in (each if is_many(each) else [each])]


def to_trees(given: Iterable[Any], named: Mapping[str, Any] | None = None) -> tuple[Expression, ...]:
    return (*map(to_tree, flattened(given)), *(Alias(to_tree(value), name) for name, value in (named or {}).items()))


def sort_keys(
    by: Iterable[Any], descending: bool | Sequence[bool], nulls_last: bool | Sequence[bool]
) -> tuple[SortKey, ...]:
    keys = to_trees(by)
    flags = [[flag] * len(keys) if isinstance(flag, bool) else flag for flag in (descending, nulls_last)]
    if any(len(each) != len(keys) for each in flags):
        raise SettingsError("`descending` and `nulls_last` need one value for each sort key.")
    return tuple(map(SortKey, keys, *flags))
