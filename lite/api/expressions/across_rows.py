"""The methods of an expression that look at other rows: aggregations, windows, and choosing or ordering values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

from lite.api.expressions.operand import Operand, calling, sort_keys, to_tree, to_trees
from lite.dtypes import Int64, UInt32
from lite.errors import SettingsError
from lite.plan.expressions import Call, Kept, Over, Sorted, SortKey

if TYPE_CHECKING:
    from lite.api.expressions.expr import Expr


class _Running(Protocol):
    def __call__(self, *, reverse: bool = False) -> Expr: ...


class _Rolling(Protocol):
    def __call__(self, window_size: int, *, min_samples: int | None = None, center: bool = False) -> Expr: ...


def _running(name: str) -> _Running:
    def method(self: Operand, *, reverse: bool = False) -> Expr:
        return self._call(f"cum_{name}", reverse=reverse)

    return method  # type: ignore[return-value]


def _rolling(name: str) -> _Rolling:
    def method(
        self: Operand,
        window_size: int,
        *,
        min_samples: int | None = None,
        center: bool = False,
        min_periods: int | None = None,
    ) -> Expr:
        # Polars 1 says min_periods.
        least = next(each for each in (min_samples, min_periods, window_size) if each is not None)
        return self._call(f"rolling_{name}", size=window_size, least=least, center=center)

    return method  # type: ignore[return-value]


class AcrossRows(Operand):
    @property
    def _expr(self) -> Expr:
        return self._of(self.tree)

    def sum(self, *, wide: bool = False) -> Expr:
        """With `wide`, which Polars lacks, 32-bit numbers add up in 64 bits."""
        return self._call("sum", wide=wide)

    min, max, mean, median, product = map(calling, ("min", "max", "mean", "median", "product"))
    count, len, n_unique = map(calling, ("count", "len", "n_unique"))
    any, all, implode = map(calling, ("any", "all", "implode"))

    def first(self, *, ignore_nulls: bool = False) -> Expr:
        return (self.drop_nulls() if ignore_nulls else self)._call("first")

    def last(self, *, ignore_nulls: bool = False) -> Expr:
        return (self.drop_nulls() if ignore_nulls else self)._call("last")

    def max_by(self, by: Any) -> Expr:
        key = self._of(to_tree(by))
        return self.filter(key == key.max()).first()

    def min_by(self, by: Any) -> Expr:
        key = self._of(to_tree(by))
        return self.filter(key == key.min()).first()

    def dot(self, other: Any) -> Expr:
        return self._call("mul", to_tree(other)).sum()

    def std(self, ddof: int = 1) -> Expr:
        return self._call("std", ddof=ddof)

    def var(self, ddof: int = 1) -> Expr:
        return self._call("var", ddof=ddof)

    def quantile(self, quantile: float, interpolation: str = "nearest") -> Expr:
        return self._call("quantile", quantile=quantile, interpolation=interpolation)

    def null_count(self) -> Expr:
        return self._expr.is_null().sum()

    def has_nulls(self) -> Expr:
        return self._expr.is_null().any()

    def arg_max(self) -> Expr:
        return self._call("row_index").filter(self == self.max()).first().cast(UInt32)

    def arg_min(self) -> Expr:
        return self._call("row_index").filter(self == self.min()).first().cast(UInt32)

    def get(self, index: int) -> Expr:
        return self.implode().list.get(index)

    def over(
        self,
        *keys: Any,
        partition_by: Any = None,
        order_by: Any = None,
        descending: bool | Sequence[bool] = False,
        nulls_last: bool = False,
    ) -> Expr:
        """Unlike in Polars, each key of `order_by` may have its own direction."""
        order = () if order_by is None else sort_keys([order_by], descending, nulls_last)
        return self._of(Over(self.tree, to_trees(each for each in (*keys, partition_by) if each is not None), order))

    cum_sum, cum_count, cum_min, cum_max, cum_prod = map(_running, ("sum", "count", "min", "max", "product"))
    rolling_sum, rolling_mean, rolling_median = map(_rolling, ("sum", "mean", "median"))
    rolling_min, rolling_max, rolling_std, rolling_var = map(_rolling, ("min", "max", "std", "var"))

    def shift(self, n: int = 1, *, fill_value: Any = None) -> Expr:
        return self._call("shift", fill_value, n=n)

    def diff(self, n: int = 1) -> Expr:
        signed = self._call("signed")
        return signed - signed.shift(n)

    def pct_change(self, n: int = 1) -> Expr:
        return self.diff(n)._call("truediv", self.shift(n), wide=True)  # a decimal would round the share

    def rank(self, method: str = "average", *, descending: bool = False) -> Expr:
        return self._call("rank", method=method, descending=descending)

    def tile(self, groups: int) -> Expr:
        """SQL's NTILE, which Polars lacks: the rows in that many nearly equal parts, numbered from 1."""
        if groups < 1:
            raise SettingsError("Tiles need at least one group.")
        return self._call("tile", groups=groups)

    def interpolate(self) -> Expr:
        value, row = self / 1, self._call("row_index")
        known_row = row._call("nullif_null", self)
        start, end = value.forward_fill(), value.backward_fill()
        share = (row - known_row.forward_fill()) / (known_row.backward_fill() - known_row.forward_fill())
        return value._call("fill_as_is", start + (end - start) * share)

    def rle_id(self) -> Expr:
        return (self.ne_missing(self.shift()) & (self._call("row_index") > 0)).cum_sum()

    is_unique = calling("is_unique")
    is_first_distinct = calling("is_first_distinct", last=False)
    is_last_distinct = calling("is_first_distinct", last=True)

    def is_duplicated(self) -> Expr:
        return ~self.is_unique()

    def filter(self, *predicates: Any) -> Expr:
        return self._of(Kept(self.tree, Call("and", to_trees(predicates or [True]))))

    def drop_nulls(self) -> Expr:
        return self.filter(self._expr.is_not_null())

    def drop_nans(self) -> Expr:
        return self.filter(self._expr.is_not_nan().fill_null(True))

    def unique(self, *, maintain_order: bool = False) -> Expr:
        return self.filter(self.is_first_distinct())

    def mode(self) -> Expr:
        times = self._call("occurrences")
        return self.filter(times == times.max(), self.is_first_distinct())

    def value_counts(self, *, sort: bool = False, name: str = "count") -> Expr:
        times = self._call("occurrences")
        counts = self._call("struct", times.alias(name)).filter(self.is_first_distinct())
        return counts.sort_by(times, descending=True) if sort else counts

    def slice(self, offset: int, length: int | None = None) -> Expr:
        place = self._call("row_index") - (self.len() if offset < 0 else 0)
        return self.filter(place >= offset if length is None else place.is_between(offset, offset + length, "left"))

    def head(self, n: int = 10) -> Expr:
        return self.filter(self._call("row_index") < (n if n >= 0 else self.len().cast(Int64) + n))

    limit = head

    def tail(self, n: int = 10) -> Expr:
        return self.slice(-n) if n else self.head(0)

    def sort(self, *, descending: bool = False, nulls_last: bool = False) -> Expr:
        return self._of(Sorted(self.tree, (SortKey(self.tree, descending, nulls_last),)))

    def sort_by(
        self,
        *keys: Any,
        by: Any = (),
        descending: bool | Sequence[bool] = False,
        nulls_last: bool | Sequence[bool] = False,
        maintain_order: bool = False,
    ) -> Expr:
        return self._of(Sorted(self.tree, sort_keys([*keys, by], descending, nulls_last)))

    def reverse(self) -> Expr:
        return self._of(Sorted(self.tree, ()))

    def top_k(self, k: int = 5) -> Expr:
        return self.sort(descending=True, nulls_last=True).head(k)

    def bottom_k(self, k: int = 5) -> Expr:
        return self.sort(nulls_last=True).head(k)
