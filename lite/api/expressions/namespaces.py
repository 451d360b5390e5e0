"""Expr.list, Expr.struct and Expr.name"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from lite.api.expressions.operand import Namespace, calling, to_tree, to_trees
from lite.plan.expressions import ELEMENT, Alias, Call, Col, EachItem, Kept

if TYPE_CHECKING:
    from lite.api.expressions.expr import Expr


class Lists(Namespace):
    _prefix = "list"

    len, reverse, drop_nulls = map(calling, ("len", "reverse", "drop_nulls"))
    sum, min, max, mean, median = map(calling, ("sum", "min", "max", "mean", "median"))
    std, var, any, all = map(calling, ("std", "var", "any", "all"))

    def get(self, index: Any, *, null_on_oob: bool = False) -> Expr:
        return self._call("get", to_tree(index), null_on_oob=null_on_oob)

    def __getitem__(self, index: int) -> Expr:
        return self.get(index)

    def first(self) -> Expr:
        return self.get(0, null_on_oob=True)

    def last(self) -> Expr:
        return self.get(-1, null_on_oob=True)

    def slice(self, offset: Any, length: Any = None) -> Expr:
        return self._call("slice", to_tree(offset), to_tree(length))

    def head(self, n: Any = 5) -> Expr:
        return self.slice(0, n)

    def tail(self, n: Any = 5) -> Expr:
        return self.reverse().list.head(n).list.reverse()

    def contains(self, item: Any) -> Expr:
        return self._call("contains", item)

    def count_matches(self, element: Any) -> Expr:
        return self.filter(self._expr._of(Col(ELEMENT)).eq_missing(element)).list.len()

    def sort(self, *, descending: bool = False, nulls_last: bool = False) -> Expr:
        return self._call("sort", descending=descending, nulls_last=nulls_last)

    def unique(self, *, maintain_order: bool = False) -> Expr:
        return self._call("unique")

    def n_unique(self) -> Expr:
        return self.unique().list.len()

    def join(self, separator: str, *, ignore_nulls: bool = True) -> Expr:
        return self._call("join", separator=separator, ignore_nulls=ignore_nulls)

    def concat(self, other: Any) -> Expr:
        return self._expr._call("concat_list", *to_trees([other]))

    def eval(self, expr: Expr) -> Expr:
        return self._expr._of(EachItem(self._expr.tree, expr.tree))

    def filter(self, predicate: Expr) -> Expr:
        return self._expr._of(EachItem(self._expr.tree, Kept(Col(ELEMENT), predicate.tree)))

    def to_struct(self, fields: Sequence[str], *, keep_null: bool = True) -> Expr:
        items = (self.get(at, null_on_oob=True).alias(name).tree for at, name in enumerate(fields))
        struct = self._expr._call("second", Call("struct", tuple(items)))
        return struct._call("nullif_null", self._expr) if keep_null else struct


class Structs(Namespace):
    _prefix = "struct"

    def field(self, name: str) -> Expr:
        return self._call("field", name=name).alias(name)

    def __getitem__(self, name: str) -> Expr:
        return self.field(name)

    def rename_fields(self, names: Sequence[str]) -> Expr:
        return self._call("rename_fields", names=list(names))


class Names(Namespace):
    _prefix = "name"

    def map(self, function: Callable[[str], str]) -> Expr:
        return self._expr._of(Alias(self._expr.tree, function))

    def keep(self) -> Expr:
        return self._expr._of(Alias(self._expr.tree, None))

    def prefix(self, prefix: str) -> Expr:
        return self.map(lambda name: prefix + name)

    def suffix(self, suffix: str) -> Expr:
        return self.map(lambda name: name + suffix)

    def to_lowercase(self) -> Expr:
        return self.map(str.lower)

    def to_uppercase(self) -> Expr:
        return self.map(str.upper)
