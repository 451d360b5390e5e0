"""The methods under `Expr.name`."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from lite.api.expressions.base import Namespace
from lite.plan.expressions import Alias
from lite.plan.selection import matches

if TYPE_CHECKING:
    from lite.api.expressions.expr import Expr


class ExprNameNamespace(Namespace):
    """Methods that rename a result. Unlike `alias`, they also work on an expression that selects several columns."""

    _prefix = "name"

    def map(self, function: Callable[[str], str]) -> Expr:
        """Renames the result with a function of its current name.

        >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
        >>> frame.select(lite.all().name.map(str.title)).columns
        ['Price', 'Units']
        """
        return self._expr._with_tree(Alias(self._expr.tree, function))

    def keep(self) -> Expr:
        """Names the result after its first input column, and ignores any alias.

        >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
        >>> frame.select((100 - lite.col("price")).name.keep()).columns
        ['price']
        """
        return self._expr._with_tree(Alias(self._expr.tree, None))

    def prefix(self, prefix: str) -> Expr:
        """Adds a prefix to the name.

        >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
        >>> frame.select(lite.all().name.prefix("old_")).columns
        ['old_price', 'old_units']
        """
        return self.map(lambda name: prefix + name)

    def suffix(self, suffix: str) -> Expr:
        """Adds a suffix to the name.

        >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
        >>> frame.select(lite.all().max().name.suffix("_max")).columns
        ['price_max', 'units_max']
        """
        return self.map(lambda name: name + suffix)

    def to_lowercase(self) -> Expr:
        """Converts the name to lower case.

        >>> frame = lite.DataFrame({"Price": [2]})
        >>> frame.select(lite.all().name.to_lowercase()).columns
        ['price']
        """
        return self.map(str.lower)

    def to_uppercase(self) -> Expr:
        """Converts the name to upper case.

        >>> frame = lite.DataFrame({"price": [2, 5], "units": [10, 3]})
        >>> frame.select(lite.all().name.to_uppercase()).columns
        ['PRICE', 'UNITS']
        """
        return self.map(str.upper)

    def replace(self, pattern: str, value: str, *, literal: bool = False) -> Expr:
        """Replaces each match of a regular expression in the name. In `value`, `$1` or `${1}` is a capture group.

        >>> lite.DataFrame({"net price": [2]}).select(lite.all().name.replace(" ", "_")).columns
        ['net_price']
        """
        if literal:
            return self.map(lambda name: name.replace(pattern, value))
        matches("", pattern)  # It refuses a pattern that is not valid.
        template = re.sub(r"\$\{(\w+)\}|\$(\w+)", r"\\g<\1\2>", value.replace("\\", "\\\\"))
        return self.map(lambda name: re.sub(pattern, template, name))
