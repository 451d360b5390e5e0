"""The methods under `Expr.struct`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lite.api.expressions.base import Namespace

if TYPE_CHECKING:
    from lite.api.expressions.expr import Expr


class ExprStructNamespace(Namespace):
    """Methods for a column of structs."""

    _prefix = "struct"

    def field(self, name: str) -> Expr:
        """Returns one field. The result has the field's name.

        >>> frame = lite.DataFrame({"point": [{"x": 1, "y": 2}]})
        >>> frame.select(lite.col("point").struct.field("y")).to_series().to_list()
        [2]
        """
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
