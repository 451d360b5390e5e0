"""The result of `frame.group_by`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from lite.api.calls.recipes import Recorded
from lite.api.expressions.base import to_trees
from lite.api.expressions.expr import Expr
from lite.api.expressions.functions import col, len_, named, row_index
from lite.api.frames import exploding, reshaping
from lite.api.frames.base import TEMP_PREFIX
from lite.api.frames.python_values import add_python_columns, needs_python
from lite.errors import SettingsError
from lite.plan import relations as plans
from lite.plan.expansion import expand
from lite.plan.expressions import Alias, Expression, output_name

if TYPE_CHECKING:
    from lite.api.frames.lazyframe import LazyFrame

# The index of a group's first row, which identifies the group and gives its order of appearance.
_FIRST_ROW = f"{TEMP_PREFIX}group"


class GroupBy(Recorded):
    """A frame's rows in groups. Aggregate them, or iterate to get each group's key and rows."""

    def __init__(
        self, frame: LazyFrame, keys: tuple[Expression, ...], maintain_order: bool, hidden: Sequence[str] = ()
    ) -> None:
        """The `hidden` columns are the last of the keys. They tell groups apart, but are in no result."""
        self._frame, self._keys, self._maintain_order, self._hidden = frame, keys, maintain_order, hidden

    def _aggregate(self, trees: Sequence[Expression]) -> LazyFrame:
        frame = self._frame

        def compute(parts: Sequence[Expression]) -> LazyFrame:
            return frame._derive(plans.GroupBy((frame.plan,), self._keys, tuple(parts), self._maintain_order))

        if exploding.explodes(trees) or needs_python(trees):
            keys = set(map(output_name, exploding.expanded(frame, self._keys)))
            trees = expand(trees, {name: dtype for name, dtype in frame.schema.items() if name not in keys})
        if needs_python(trees):
            frame, trees, _ = add_python_columns(frame, trees, self._keys)
        return self._without_hidden(exploding.aggregate(trees, compute))

    def _without_hidden(self, frame: LazyFrame) -> LazyFrame:
        return frame.drop(self._hidden) if self._hidden else frame

    def _rows_in_groups(self) -> LazyFrame:
        return self._frame

    def agg(self, *exprs: Any, **named: Any) -> LazyFrame:
        """Return one row for each group, with its key and these aggregations.

        >>> sales = lite.from_dict({"shop": ["a", "a", "b"], "n": [1, 3, 5]})
        >>> sales.group_by("shop").agg(total=lite.col("n").sum(), best=lite.col("n").max()).rows()
        [('a', 4, 3), ('b', 5, 5)]
        """
        return self._aggregate(to_trees(exprs, named))

    def map_groups(self, function: Callable[[LazyFrame], Any], schema: Any = None) -> LazyFrame:
        """Call a Python function with each group's rows, and stack the frames that it returns. This is slow.

        >>> sales = lite.from_dict({"shop": ["a", "a", "b"], "n": [1, 3, 5]})
        >>> sales.group_by("shop").map_groups(lambda rows: rows.tail(1)).rows()
        [('a', 3), ('b', 5)]
        """
        results = [function(rows) for _, rows in self]
        return reshaping.concat(results or [function(self._without_hidden(self._frame))])

    def len(self, name: str = "len") -> LazyFrame:
        """Count each group's rows.

        >>> lite.from_dict({"shop": ["a", "a", "b"]}).group_by("shop").len().rows()
        [('a', 2), ('b', 1)]
        """
        return self.agg(len_().alias(name))

    def sum(self) -> LazyFrame:
        """Add up each of the other columns in each group.

        >>> lite.from_dict({"shop": ["a", "a", "b"], "n": [1, 3, 5]}).group_by("shop").sum().rows()
        [('a', 4), ('b', 5)]
        """
        return self.agg(col("*").sum())

    def min(self) -> LazyFrame:
        """Find the smallest value of each of the other columns in each group.

        >>> lite.from_dict({"shop": ["a", "a", "b"], "n": [1, 3, 5]}).group_by("shop").min().rows()
        [('a', 1), ('b', 5)]
        """
        return self.agg(col("*").min())

    def max(self) -> LazyFrame:
        """Find the largest value of each of the other columns in each group.

        >>> lite.from_dict({"shop": ["a", "a", "b"], "n": [1, 3, 5]}).group_by("shop").max().rows()
        [('a', 3), ('b', 5)]
        """
        return self.agg(col("*").max())

    def mean(self) -> LazyFrame:
        """Compute the mean of each of the other columns in each group.

        >>> lite.from_dict({"shop": ["a", "a", "b"], "n": [1, 3, 5]}).group_by("shop").mean().rows()
        [('a', 2.0), ('b', 5.0)]
        """
        return self.agg(col("*").mean())

    def median(self) -> LazyFrame:
        """Compute the median of each of the other columns in each group.

        >>> lite.from_dict({"shop": ["a", "a", "b"], "n": [1, 3, 5]}).group_by("shop").median().rows()
        [('a', 2.0), ('b', 5.0)]
        """
        return self.agg(col("*").median())

    def first(self) -> LazyFrame:
        """Keep each group's first row.

        >>> lite.from_dict({"shop": ["a", "a", "b"], "n": [1, 3, 5]}).group_by("shop").first().rows()
        [('a', 1), ('b', 5)]
        """
        return self.agg(col("*").first())

    def last(self) -> LazyFrame:
        """Keep each group's last row.

        >>> lite.from_dict({"shop": ["a", "a", "b"], "n": [1, 3, 5]}).group_by("shop").last().rows()
        [('a', 3), ('b', 5)]
        """
        return self.agg(col("*").last())

    def n_unique(self) -> LazyFrame:
        """Count the distinct values of each of the other columns in each group. Null counts as a value.

        >>> lite.from_dict({"shop": ["a", "a", "b"], "n": [1, 3, 5]}).group_by("shop").n_unique().rows()
        [('a', 2), ('b', 1)]
        """
        return self.agg(col("*").n_unique())

    def all(self) -> LazyFrame:
        """Gather each group's values into a list for each of the other columns.

        >>> lite.from_dict({"shop": ["a", "a", "b"], "n": [1, 3, 5]}).group_by("shop").all().rows()
        [('a', [1, 3]), ('b', [5])]
        """
        return self.agg(col("*").implode())

    def quantile(self, quantile: float, interpolation: str = "nearest") -> LazyFrame:
        """Compute a quantile, from 0 to 1, of each of the other columns in each group.

        >>> lite.from_dict({"shop": ["a", "a"], "n": [0, 8]}).group_by("shop").quantile(0.25, "linear").rows()
        [('a', 2.0)]
        """
        return self.agg(col("*").quantile(quantile, interpolation))

    def head(self, n: int = 5) -> LazyFrame:
        """Keep each group's first `n` rows.

        >>> lite.from_dict({"shop": ["a", "a", "a", "b"], "n": [1, 2, 3, 4]}).group_by("shop").head(2).rows()
        [('a', 1), ('a', 2), ('b', 4)]
        """
        return self._keep_rows(n, row_index())

    def tail(self, n: int = 5) -> LazyFrame:
        """Keep each group's last `n` rows.

        >>> lite.from_dict({"shop": ["a", "a", "a", "b"], "n": [1, 2, 3, 4]}).group_by("shop").tail(2).rows()
        [('a', 2), ('a', 3), ('b', 4)]
        """
        return self._keep_rows(n, len_() - 1 - row_index())

    def _keep_rows(self, n: int, rank: Expr) -> LazyFrame:
        """Keep the rows whose rank within their group is below `n`."""
        if n < 0:
            raise SettingsError("A group cannot give a negative number of rows.")
        keys = list(map(named, self._rows_in_groups().select(self._keys).columns))
        frame = self._frame.with_columns(self._keys).with_row_index(_FIRST_ROW)
        frame = frame.with_columns(col(_FIRST_ROW).min().over(keys))
        frame = frame.filter(rank.over(keys) < n).sort(_FIRST_ROW if self._maintain_order else keys)
        return self._without_hidden(frame.select(keys, col("*").exclude(keys, _FIRST_ROW)))

    def __iter__(self) -> Iterator[tuple[tuple[Any, ...], LazyFrame]]:
        columns = self._without_hidden(self._rows_in_groups()).columns
        keys = [Alias(key, f"{TEMP_PREFIX}{index}") for index, key in enumerate(expand(self._keys, self._frame.schema))]
        frame = self._frame.with_row_index(_FIRST_ROW).with_columns(named(_FIRST_ROW).min().over(keys)).cache()
        groups = frame.group_by(keys, maintain_order=self._maintain_order).agg(named(_FIRST_ROW).first())
        for *key, first_row in groups._fetch_rows():
            yield (
                tuple(key[: len(key) - len(self._hidden)]),
                frame.filter(named(_FIRST_ROW) == first_row).select(map(named, columns)),
            )
