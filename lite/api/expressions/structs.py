"""The methods under `Expr.struct`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from lite.api.expressions.base import Namespace, flatten, to_trees
from lite.plan.expansion import with_fields_of
from lite.plan.expressions import UNNEST
from lite.plan.selection import is_pattern

if TYPE_CHECKING:
    from lite.api.expressions.expr import Expr


class ExprStructNamespace(Namespace):
    """Methods for a column of structs."""

    _prefix = "struct"

    def field(self, name: str | Sequence[str], *more_names: str) -> Expr:
        """Returns a field, under its own name. Several names, `*` or a `^pattern$` give a column for each field.

        >>> frame = lite.DataFrame({"point": [{"x": 1, "y": 2}]})
        >>> frame.select(lite.col("point").struct.field("y")).to_series().to_list()
        [2]
        """
        if isinstance(name, str) and not more_names and name != "*" and not is_pattern(name):
            return self._field(name)
        return self._expr._call(UNNEST, names=flatten([name, *more_names]))

    def _field(self, name: str) -> Expr:
        return self._call("field", name=name).alias(name)

    def __getitem__(self, name: str) -> Expr:
        return self.field(name)

    def rename_fields(self, names: Sequence[str]) -> Expr:
        """Renames the fields, in order.

        >>> frame = lite.DataFrame({"point": [{"x": 1, "y": 2}]})
        >>> frame.select(lite.col("point").struct.rename_fields(["lon", "lat"])).to_series().to_list()
        [{'lon': 1, 'lat': 2}]
        """
        return self._call("rename_fields", names=list(names))

    def unnest(self) -> Expr:
        """Gives each field a column of its own.

        >>> frame = lite.DataFrame({"point": [{"x": 1, "y": 2}]})
        >>> frame.select(lite.col("point").struct.unnest()).to_series().to_list()
        [1]
        """
        return self.field("*")

    def with_fields(self, *exprs: Any, **named: Any) -> Expr:
        """Adds fields, or replaces those of the same names. Refer to a field as `field(name)`.

        >>> frame = lite.DataFrame({"point": [{"x": 1, "y": 2}]})
        >>> frame.select(lite.col("point").struct.with_fields(y=lite.field("y") * 10)).to_series().to_list()
        [{'x': 1, 'y': 20}]
        """
        return self._call("with_fields", *(with_fields_of(each, self._expr.tree) for each in to_trees(exprs, named)))
