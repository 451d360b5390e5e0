"""Expressions, as Polars writes them."""

from __future__ import annotations

import builtins
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

from lite import dtypes
from lite.api.expressions.across_rows import AcrossRows
from lite.api.expressions.namespaces import Lists, Names, Structs
from lite.api.expressions.operand import Operand, OwnValues, calling, flattened, literal_tree, to_tree
from lite.api.expressions.strings import Strings
from lite.api.expressions.temporal import Temporal
from lite.dtypes import TypeLike, as_dtype
from lite.errors import SettingsError, UnsupportedError
from lite.plan import selection
from lite.plan.expressions import FROM_PYTHON, Alias, Call, Cast, Col, Columns, Expression, Lit

FillStrategy: TypeAlias = Literal["forward", "backward", "min", "max", "mean", "zero", "one"]

_UNSET: Any = object()


class Expr(AcrossRows):
    _prefix = "Expr"

    def __init__(self, tree: Expression) -> None:
        self.tree = tree

    def _of(self, tree: Expression) -> Expr:
        return Expr(tree)

    def alias(self, name: builtins.str) -> Expr:
        return Expr(Alias(self.tree, name))

    def cast(self, dtype: TypeLike, *, strict: bool = True, exact: bool = False) -> Expr:
        """With `exact`, which Polars lacks, a value that the cast would change is an error too."""
        return Expr(Cast(self.tree, as_dtype(dtype), "exact" if exact else "strict" if strict else "lenient"))

    def pipe(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        return function(self, *args, **kwargs)

    def map_elements(
        self, function: Callable[[Any], Any], return_dtype: TypeLike | None = None, *, skip_nulls: bool = True
    ) -> Expr:
        """It computes the frame at once and calls Python for each row, which is slow."""

        def mapped(value: Any) -> Any:
            return None if value is None and skip_nulls else function(value)

        return Expr(Call(FROM_PYTHON, (self.tree,), {"function": mapped, "dtype": return_dtype}))

    def exclude(self, *columns: Any) -> Expr:
        kept, dropped = columns_of([self]), columns_of(columns, strict=False)
        pick = selection.combined(kept.pick, dropped.pick, lambda first, second: first and not second)
        return Expr(Columns(pick, kept.by_type or dropped.by_type))

    is_null, is_nan = calling("is_null"), calling("is_nan")
    is_finite, is_infinite = calling("is_finite"), calling("is_infinite")

    def is_not_null(self) -> Expr:
        return ~self.is_null()

    def is_not_nan(self) -> Expr:
        return ~self.is_nan()

    def fill_null(self, value: Any = None, strategy: FillStrategy | None = None, limit: int | None = None) -> Expr:
        if (value is None) == (strategy is None):
            raise SettingsError("fill_null needs a value or a strategy.")
        if strategy in ("forward", "backward"):
            return self._call("fill", forward=strategy == "forward", limit=limit)
        fills = {None: value, "zero": 0, "one": 1, "min": self.min(), "max": self.max(), "mean": self.mean()}
        return self._call("fill_as_is" if strategy == "mean" else "coalesce", fills[strategy])

    def forward_fill(self, limit: int | None = None) -> Expr:
        return self.fill_null(strategy="forward", limit=limit)

    def backward_fill(self, limit: int | None = None) -> Expr:
        return self.fill_null(strategy="backward", limit=limit)

    def fill_nan(self, value: Any) -> Expr:
        return self._call("fill_nan", value)

    def is_in(self, other: Iterable[Any] | builtins.str | Expr, *, nulls_equal: bool = False) -> Expr:
        """`other` is values, or a column of lists."""
        if isinstance(other, Operand | builtins.str):
            found = self._call("second", Call("list.contains", (to_tree(other), self.tree)))
            return found if nulls_equal else found._call("nullif_null", self)
        values = builtins.list(other)
        listed = self._call("is_in", *values)
        return listed.fill_null(builtins.any(value is None for value in values)) if nulls_equal else listed

    def is_between(
        self, lower_bound: Any, upper_bound: Any, closed: Literal["both", "left", "right", "none"] = "both"
    ) -> Expr:
        above = self._call("ge" if closed in ("both", "left") else "gt", to_tree(lower_bound))
        return above & self._call("le" if closed in ("both", "right") else "lt", to_tree(upper_bound))

    def replace(self, old: Any, new: Any = _UNSET, *, default: Any = _UNSET) -> Expr:
        if default is not _UNSET:  # as Polars 1 allows
            return self.replace_strict(old, new, default=default)
        return self._call("replace", *_pairs(old, new), strict=False)

    def replace_strict(
        self, old: Any, new: Any = _UNSET, *, default: Any = _UNSET, return_dtype: TypeLike | None = None
    ) -> Expr:
        replaced = self._call("replace", *_pairs(old, new), *([] if default is _UNSET else [default]), strict=True)
        return replaced if return_dtype is None else replaced.cast(return_dtype)

    def clip(self, lower_bound: Any = None, upper_bound: Any = None) -> Expr:
        return self._call("clip", to_tree(lower_bound), to_tree(upper_bound))

    def cut(
        self, breaks: Sequence[float], *, labels: Sequence[builtins.str] | None = None, left_closed: bool = False
    ) -> Expr:
        """Gives text, where Polars gives categories."""
        ends = ["-inf", *(f"{float(edge)}".removesuffix(".0") for edge in sorted(breaks)), "inf"]
        shape = "[{}, {})" if left_closed else "({}, {}]"
        names = labels or builtins.list(map(shape.format, ends, ends[1:]))
        if builtins.len(names) != builtins.len(breaks) + 1:
            raise SettingsError("cut needs one more label than it has breaks.")
        tests = [*(self < edge if left_closed else self <= edge for edge in sorted(breaks)), self.is_not_nan()]
        branches = [literal_tree(each) for pair in zip(names, tests, strict=True) for each in pair]
        return self._call("second", Call("when", (*branches, Lit(None))))

    def round(self, decimals: int = 0, mode: Literal["half_to_even", "half_away_from_zero"] = "half_to_even") -> Expr:
        return self._call("round", decimals=int(decimals), to_even=mode == "half_to_even")

    floor, ceil, sign, sqrt, cbrt = map(calling, ("floor", "ceil", "sign", "sqrt", "cbrt"))
    exp, log10, log1p, degrees, radians = map(calling, ("exp", "log10", "log1p", "degrees", "radians"))
    sin, cos, tan, sinh, cosh, tanh = map(calling, ("sin", "cos", "tan", "sinh", "cosh", "tanh"))
    arcsin, arccos, arctan = map(calling, ("asin", "acos", "atan"))

    def log(self, base: float = math.e) -> Expr:
        return self._call("log", base=base)

    def entries(self) -> Expr:
        """Polars lacks it: a map as a list of structs with a key and a value."""
        return self._call("entries")

    def hash(self, seed: int = 0) -> Expr:
        """The same in both runtimes, but not the same as Polars'."""
        return self._call("hash", seed=seed)

    @property
    def str(self) -> Strings:
        return Strings(self)

    @property
    def dt(self) -> Temporal:
        return Temporal(self)

    @property
    def list(self) -> Lists:
        return Lists(self)

    @property
    def struct(self) -> Structs:
        return Structs(self)

    @property
    def name(self) -> Names:
        return Names(self)


def _pairs(old: Any, new: Any) -> list[Any]:
    """The old values, and then the new ones."""
    if isinstance(old, Mapping):
        return [*old, *old.values()]
    if new is _UNSET:
        raise SettingsError("replace needs the new values too, or a mapping.")
    olds, news = (flattened(each if isinstance(each, OwnValues) else [each]) for each in (old, new))
    if len(news) not in (1, len(olds)):
        raise SettingsError("replace needs one new value, or one for each old one.")
    return olds + (news * len(olds) if len(news) == 1 else news)


def columns_of(given: Iterable[Any], strict: bool = True) -> Columns:
    """Names, types and selectors as one selector, in the order given."""

    def one(item: Any) -> Columns:
        tree = item.tree if isinstance(item, Operand) else Col(item) if isinstance(item, str) else None
        if isinstance(tree, Col):
            return Columns(selection.by_names([tree.name], strict))
        if isinstance(tree, Columns):
            return tree
        raise UnsupportedError("Only names, types and selectors can choose columns here.")

    items = flattened(given)
    if items and all(isinstance(item, type | dtypes.DataType) for item in items):
        return Columns(selection.by_types(items), by_type=True)
    parts = list(map(one, items))
    return Columns(
        lambda schema: list(dict.fromkeys(name for part in parts for name in part.pick(schema))),
        any(part.by_type for part in parts),
    )
