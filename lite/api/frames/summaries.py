"""A frame, described or taken apart by its values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from lite import dtypes
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, len_, lit, named
from lite.api.expressions.operand import to_tree
from lite.api.frames.joins import Joining
from lite.api.frames.reshaping import MOST_PIVOT_COLUMNS
from lite.api.frames.steps import GroupBy
from lite.errors import LimitError
from lite.plan.expressions import Call

_STATISTIC = "statistic"


class Summaries(Joining):
    def describe(
        self, percentiles: Sequence[float] | float | None = (0.25, 0.5, 0.75), *, interpolation: str = "nearest"
    ) -> Self:
        shares = sorted([percentiles] if isinstance(percentiles, float | int) else percentiles or ())
        labels = ["count", "null_count", "mean", "std", "min", *(f"{share * 100:g}%" for share in shares), "max"]

        def figures(name: str, dtype: dtypes.DataType) -> Expr:
            value, none, is_number = named(name), lit(None), dtypes.is_numeric(dtype)
            is_temporal, is_counted = dtypes.is_temporal(dtype), is_number or dtype == dtypes.Boolean

            def percentile(share: float) -> Expr:
                if is_temporal:
                    return value.cast(dtypes.Int64).quantile(share, interpolation).cast(dtypes.Int64).cast(dtype)
                return value.quantile(share, interpolation) if is_number else none

            least, greatest = (none, none) if dtypes.is_nested(dtype) else (value.min(), value.max())
            found = [value.count(), value.null_count(), value.mean() if is_counted or is_temporal else none]
            found += [value.std() if is_number else none, least, *map(percentile, shares), greatest]
            shown = dtypes.Float64 if is_counted or dtypes.is_nested(dtype) else dtypes.String
            return Expr(Call("concat_list", tuple(each.cast(shown).tree for each in found))).alias(name)

        columns = [figures(name, dtype) for name, dtype in self.schema.items()]
        return self.select(lit(labels).alias(_STATISTIC), *columns).explode(col("*"))

    def n_unique(self, subset: Any = None) -> int:
        return int(self.unique(subset).select(len_())._rows()[0][0])

    def partition_by(self, *by: Any, maintain_order: bool = True, as_dict: bool = False) -> Any:
        groups = dict(iter(self.group_by(map(named, self._chosen(*by)), maintain_order=True)))
        return groups if as_dict else list(groups.values())

    def to_dummies(self, columns: Any = None, *, separator: str = "_") -> Self:
        wanted, source = self._chosen(col("*") if columns is None else columns), self.cache()

        def dummies(name: str) -> list[Expr]:
            text = named(name).cast(dtypes.String)
            found = (
                source.select(text).unique().sort(named(name).fill_null("null")).head(MOST_PIVOT_COLUMNS + 1)._rows()
            )
            if len(found) > MOST_PIVOT_COLUMNS:
                raise LimitError(f'"{name}" would give more than {MOST_PIVOT_COLUMNS:,} columns, which is the limit.')
            return [
                text.eq_missing(value)
                .cast(dtypes.UInt8)
                .alias(f"{name}{separator}{'null' if value is None else value}")
                for (value,) in found
            ]

        return source.select(*(dummies(name) if name in wanted else named(name) for name in self.columns))

    def group_by_dynamic(self, index_column: Any, *, every: Any, group_by: Any = None) -> GroupBy[Self]:
        """Periods that neither overlap nor leave gaps, each under its start. The frame need not be sorted."""
        keys = list(map(named, self._chosen(group_by)))
        moment = Expr(to_tree(index_column))
        return self.sort(*keys, moment, nulls_last=True).group_by(*keys, moment.dt.truncate(every), maintain_order=True)
