"""The methods under `Expr.list` and `Expr.arr`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from lite.api.expressions.base import Namespace, to_tree, to_trees
from lite.plan.expressions import ELEMENT, Call, Col, Filtered, ListEval

if TYPE_CHECKING:
    from lite.api.expressions.expr import Expr


class ExprListNamespace(Namespace):
    """Methods that work on the list in each row."""

    _prefix = "list"

    @property
    def _element(self) -> Expr:
        return self._expr._with_tree(Col(ELEMENT))

    def len(self) -> Expr:
        """Counts the items of each list, including nulls.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.len()).to_series().to_list()
        [3, 1]
        """
        return self._call("len")

    def reverse(self) -> Expr:
        """Reverses each list.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.reverse()).to_series().to_list()
        [[2, 1, 3], [5]]
        """
        return self._call("reverse")

    def drop_nulls(self) -> Expr:
        """Removes the nulls from each list.

        >>> frame = lite.DataFrame({"items": [[1, None, 1], [2]]})
        >>> frame.select(lite.col("items").list.drop_nulls()).to_series().to_list()
        [[1, 1], [2]]
        """
        return self._call("drop_nulls")

    def sum(self) -> Expr:
        """Adds up the items of each list.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.sum()).to_series().to_list()
        [6, 5]
        """
        return self._call("sum")

    def min(self) -> Expr:
        """Returns the smallest item of each list.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.min()).to_series().to_list()
        [1, 5]
        """
        return self._call("min")

    def max(self) -> Expr:
        """Returns the largest item of each list.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.max()).to_series().to_list()
        [3, 5]
        """
        return self._call("max")

    def mean(self) -> Expr:
        """Returns the average of each list.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.mean()).to_series().to_list()
        [2.0, 5.0]
        """
        return self._call("mean")

    def median(self) -> Expr:
        """Returns the median of each list.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.median()).to_series().to_list()
        [2.0, 5.0]
        """
        return self._call("median")

    def std(self) -> Expr:
        """Returns the sample standard deviation of each list.

        >>> frame = lite.DataFrame({"items": [[2, 4, 6]]})
        >>> frame.select(lite.col("items").list.std()).to_series().to_list()
        [2.0]
        """
        return self._call("std")

    def var(self) -> Expr:
        """Returns the sample variance of each list.

        >>> frame = lite.DataFrame({"items": [[2, 4, 6]]})
        >>> frame.select(lite.col("items").list.var()).to_series().to_list()
        [4.0]
        """
        return self._call("var")

    def any(self) -> Expr:
        """Tests whether at least one item of each list is true.

        >>> frame = lite.DataFrame({"flags": [[True, False], [False]]})
        >>> frame.select(lite.col("flags").list.any()).to_series().to_list()
        [True, False]
        """
        return self._call("any")

    def all(self) -> Expr:
        """Tests whether every item of each list is true.

        >>> frame = lite.DataFrame({"flags": [[True, False], [True]]})
        >>> frame.select(lite.col("flags").list.all()).to_series().to_list()
        [False, True]
        """
        return self._call("all")

    def get(self, index: Any, *, null_on_oob: bool = False) -> Expr:
        """Returns the item at an index. A negative index counts from the end.

        An index that is out of bounds is an error, or gives null with `null_on_oob=True`.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.get(1, null_on_oob=True)).to_series().to_list()
        [1, None]
        """
        return self._call("get", to_tree(index), null_on_oob=null_on_oob)

    def __getitem__(self, index: int) -> Expr:
        return self.get(index)

    def first(self) -> Expr:
        """Returns the first item of each list, or null if it is empty.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.first()).to_series().to_list()
        [3, 5]
        """
        return self.get(0, null_on_oob=True)

    def last(self) -> Expr:
        """Returns the last item of each list, or null if it is empty.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.last()).to_series().to_list()
        [2, 5]
        """
        return self.get(-1, null_on_oob=True)

    def slice(self, offset: Any, length: Any = None) -> Expr:
        """Keeps `length` items of each list, starting at `offset`.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.slice(1, 2)).to_series().to_list()
        [[1, 2], []]
        """
        return self._call("slice", to_tree(offset), to_tree(length))

    def head(self, n: Any = 5) -> Expr:
        """Keeps the first `n` items of each list.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.head(2)).to_series().to_list()
        [[3, 1], [5]]
        """
        return self.slice(0, n)

    def tail(self, n: Any = 5) -> Expr:
        """Keeps the last `n` items of each list.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.tail(2)).to_series().to_list()
        [[1, 2], [5]]
        """
        return self.reverse().list.head(n).list.reverse()

    def contains(self, item: Any) -> Expr:
        """Tests whether each list has an item.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.contains(5)).to_series().to_list()
        [False, True]
        """
        return self._call("contains", item)

    def count_matches(self, element: Any) -> Expr:
        """Counts how often an item occurs in each list.

        >>> frame = lite.DataFrame({"items": [[1, None, 1], [2]]})
        >>> frame.select(lite.col("items").list.count_matches(1)).to_series().to_list()
        [2, 0]
        """
        return self.filter(self._element.eq_missing(element)).list.len()

    def sort(self, *, descending: bool = False, nulls_last: bool = False) -> Expr:
        """Sorts each list.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.sort()).to_series().to_list()
        [[1, 2, 3], [5]]
        """
        return self._call("sort", descending=descending, nulls_last=nulls_last)

    def unique(self, *, maintain_order: bool = False) -> Expr:
        """Removes repeated items from each list. The first of each is kept, in its original order.

        >>> frame = lite.DataFrame({"items": [[1, None, 1], [2]]})
        >>> frame.select(lite.col("items").list.unique(maintain_order=True)).to_series().to_list()
        [[1, None], [2]]
        """
        return self._call("unique")

    def n_unique(self) -> Expr:
        """Counts the distinct items of each list. Null counts as one of them.

        >>> frame = lite.DataFrame({"items": [[1, None, 1], [2]]})
        >>> frame.select(lite.col("items").list.n_unique()).to_series().to_list()
        [2, 1]
        """
        return self.unique().list.len()

    def join(self, separator: str, *, ignore_nulls: bool = True) -> Expr:
        """Joins each list of strings into one text.

        >>> frame = lite.DataFrame({"words": [["a", "b"], []]})
        >>> frame.select(lite.col("words").list.join("-")).to_series().to_list()
        ['a-b', '']
        """
        return self._call("join", separator=separator, ignore_nulls=ignore_nulls)

    def concat(self, other: Any) -> Expr:
        """Appends other lists or values to each list.

        >>> frame = lite.DataFrame({"a": [[1, 2]], "b": [[3]]})
        >>> frame.select(lite.col("a").list.concat("b")).to_series().to_list()
        [[1, 2, 3]]
        """
        return self._expr._call("concat_list", *to_trees([other]))

    def eval(self, expr: Expr) -> Expr:
        """Computes an expression over the items of each list, which it refers to as `element()`. The result is a list.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.eval(lite.element() * 10)).to_series().to_list()
        [[30, 10, 20], [50]]
        """
        return self._expr._with_tree(ListEval(self._expr.tree, expr.tree))

    def agg(self, expr: Expr) -> Expr:
        """Like `eval`, but an aggregate gives its one value, and not a list.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.agg(lite.element().max() - lite.element().min())).to_series().to_list()
        [2, 0]
        """
        return self._expr._with_tree(ListEval(self._expr.tree, expr.tree, unwraps=True))

    def arg_max(self) -> Expr:
        """Returns the index of the largest item of each list.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.arg_max()).to_series().to_list()
        [0, 0]
        """
        return self.agg(self._element.arg_max())

    def arg_min(self) -> Expr:
        """Returns the index of the smallest item of each list.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.arg_min()).to_series().to_list()
        [1, 0]
        """
        return self.agg(self._element.arg_min())

    def diff(self, n: int = 1) -> Expr:
        """Subtracts from each item the one `n` places before it.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.diff()).to_series().to_list()
        [[None, -2, 1], [None]]
        """
        return self.eval(self._element.diff(n))

    def shift(self, n: int = 1) -> Expr:
        """Moves the items of each list by `n` places. The vacated places are null.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.shift()).to_series().to_list()
        [[None, 3, 1], [None]]
        """
        return self.eval(self._element.shift(n))

    def gather(self, indices: Any, *, null_on_oob: bool = False) -> Expr:
        """Returns the items at these indices, which are a list or a column of lists. See `get`.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.gather([-1, 0])).to_series().to_list()
        [[2, 3], [5, 5]]
        """
        return self._call("gather", to_tree(indices), null_on_oob=null_on_oob)

    def explode(self, *, empty_as_null: bool = False, keep_nulls: bool = True) -> Expr:
        """Gives each item a row of its own, as `Expr.explode` does.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.explode()).to_series().to_list()
        [3, 1, 2, 5]
        """
        return self._expr.explode(empty_as_null=empty_as_null, keep_nulls=keep_nulls)

    def set_union(self, other: Any) -> Expr:
        """Returns the distinct items that are in either list.

        >>> frame = lite.DataFrame({"a": [[1, 2]], "b": [[2, 3]]})
        >>> frame.select(lite.col("a").list.set_union("b")).to_series().to_list()
        [[1, 2, 3]]
        """
        return self._call("set_operation", to_tree(other), keep="TRUE")

    def set_intersection(self, other: Any) -> Expr:
        """Returns the distinct items that are in both lists.

        >>> frame = lite.DataFrame({"a": [[1, 2]], "b": [[2, 3]]})
        >>> frame.select(lite.col("a").list.set_intersection("b")).to_series().to_list()
        [[2]]
        """
        return self._call("set_operation", to_tree(other), keep="{0} AND {1}")

    def set_difference(self, other: Any) -> Expr:
        """Returns the distinct items that are in this list and not in the other.

        >>> frame = lite.DataFrame({"a": [[1, 2]], "b": [[2, 3]]})
        >>> frame.select(lite.col("a").list.set_difference("b")).to_series().to_list()
        [[1]]
        """
        return self._call("set_operation", to_tree(other), keep="NOT {1}")

    def set_symmetric_difference(self, other: Any) -> Expr:
        """Returns the distinct items that are in only one of the lists.

        >>> frame = lite.DataFrame({"a": [[1, 2]], "b": [[2, 3]]})
        >>> frame.select(lite.col("a").list.set_symmetric_difference("b")).to_series().to_list()
        [[1, 3]]
        """
        return self._call("set_operation", to_tree(other), keep="{0} <> {1}")

    def to_array(self, width: int) -> Expr:
        """Converts lists that all have `width` items to arrays.

        >>> frame = lite.DataFrame({"a": [[1, 2]], "b": [[2, 3]]})
        >>> frame.select(lite.col("a").list.to_array(2)).to_series().to_list()
        [[1, 2]]
        """
        return self._call("to_array", width=width)

    def filter(self, predicate: Expr) -> Expr:
        """Keeps the items for which a predicate is true. Refer to the item as `element()`.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.filter(lite.element() > 1)).to_series().to_list()
        [[3, 2], [5]]
        """
        return self._expr._with_tree(ListEval(self._expr.tree, Filtered(Col(ELEMENT), predicate.tree)))

    def to_struct(self, fields: Sequence[str], *, keep_null: bool = True) -> Expr:
        """Converts each list to a struct with the given field names. Missing items are null.

        A null list gives a null struct. With `keep_null=False`, which Polars does not have, it gives a struct of nulls.

        >>> frame = lite.DataFrame({"items": [[3, 1, 2], [5]]})
        >>> frame.select(lite.col("items").list.to_struct(fields=["a", "b"])).to_series().to_list()
        [{'a': 3, 'b': 1}, {'a': 5, 'b': None}]
        """
        items = (self.get(index, null_on_oob=True).alias(name).tree for index, name in enumerate(fields))
        struct = self._expr._call("named_after_first", Call("struct", tuple(items)))
        return struct._call("nullif_null", self._expr) if keep_null else struct


class ExprArrayNamespace(ExprListNamespace):
    """The methods for lists, where those that keep the number of items give an array again."""

    def _as_array(self, lists: Expr) -> Expr:
        return lists._call("list.as_array", self._expr)

    def sort(self, *, descending: bool = False, nulls_last: bool = False) -> Expr:
        """Sorts each array.

        >>> frame = lite.DataFrame({"point": [[2, 1]]}, schema={"point": lite.Array(lite.Int64, 2)})
        >>> frame.select(lite.col("point").arr.sort()).to_series().to_list()
        [[1, 2]]
        """
        return self._as_array(super().sort(descending=descending, nulls_last=nulls_last))

    def reverse(self) -> Expr:
        """Reverses each array.

        >>> frame = lite.DataFrame({"point": [[2, 1]]}, schema={"point": lite.Array(lite.Int64, 2)})
        >>> frame.select(lite.col("point").arr.reverse()).to_series().to_list()
        [[1, 2]]
        """
        return self._as_array(super().reverse())

    def eval(self, expr: Expr, *, as_list: bool = False) -> Expr:
        """Computes an expression over the items of each array. Unless `as_list`, it must keep their number.

        >>> frame = lite.DataFrame({"point": [[2, 1]]}, schema={"point": lite.Array(lite.Int64, 2)})
        >>> frame.select(lite.col("point").arr.eval(lite.element() * 10)).to_series().to_list()
        [[20, 10]]
        """
        return super().eval(expr) if as_list else self._as_array(super().eval(expr))

    def to_list(self) -> Expr:
        """Converts each array to a list.

        >>> frame = lite.DataFrame({"point": [[2, 1]]}, schema={"point": lite.Array(lite.Int64, 2)})
        >>> frame.select(lite.col("point").arr.to_list()).to_series().to_list()
        [[2, 1]]
        """
        return self.slice(0)
