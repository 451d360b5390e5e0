"""Prints recipes, which are the recorded public calls, as Python source."""

import inspect
import keyword
from collections.abc import Iterator
from typing import Any

from lite import dtypes
from lite.api.calls.ignored_arguments import is_same
from lite.api.calls.recipes import OPERATORS, PREFIXES, REFLECTED, Recipe, Recorded, Variable
from lite.flow.source_code import literal


def parts_of(value: Any) -> Iterator[Recorded]:
    """The frames and expressions directly within a value or a recipe."""
    if isinstance(value, Recorded):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from parts_of(item)


class Printer:
    """`names` maps the `id()` of each value that the script has assigned to a variable to that variable's name."""

    def __init__(self) -> None:
        self.names: dict[int, str] = {}
        # The variable of each subflow that is embedded in the script, by the subflow's path.
        self.subflows: dict[str, str] = {}

    def value(self, value: Any) -> str:
        return literal(value, self._own_value)

    def _own_value(self, value: Any) -> str | None:
        match value:
            case Recorded() if id(value) in self.names:
                return self.names[id(value)]
            case Variable() if value.label:
                return value.label
            case Recorded() if value.recipe:
                return self.recipe(value.recipe)
            case _ if isinstance(value, dtypes.DataType):
                return repr(str(value))
        return None

    def recipe(self, recipe: Recipe) -> str:
        target, name, args, _ = recipe
        if name == "run_flow" and args and args[0] in self.subflows:
            recipe = recipe._replace(args=(Variable(label=self.subflows[args[0]]), *args[1:]))
        if name in PREFIXES:
            return PREFIXES[name] + self._operand(target)
        if args and (name in OPERATORS or name in REFLECTED):
            sides = [self._operand(target), self._operand(args[0])]
            return f" {OPERATORS[name]} ".join(sides) if name in OPERATORS else f" {REFLECTED[name]} ".join(sides[::-1])
        return ("lite" if target is None else self._operand(target)) + self._method_call(recipe)

    def _operand(self, value: Any) -> str:
        name = getattr(getattr(value, "recipe", None), "name", "") if isinstance(value, Recorded) else ""
        return f"({self.value(value)})" if name in (*OPERATORS, *REFLECTED, *PREFIXES) else self.value(value)

    def _method_call(self, recipe: Recipe) -> str:
        target, name, args, kwargs = recipe
        if args is None:
            return f".{name}"
        if name == "__getitem__":
            return f"[{self.value(args[0])}]"
        method = getattr(type(target), name, None)
        parameters = dict(inspect.signature(method).parameters) if method else {}
        defaults = {key: each.default for key, each in parameters.items()}
        given = {
            key: value for key, value in kwargs.items() if key not in defaults or not is_same(value, defaults[key])
        }
        positional_defaults = [each.default for each in parameters.values() if each.kind == each.POSITIONAL_OR_KEYWORD][
            1:
        ]
        # Only a trailing None is dropped. Other defaults stay, since head(5) is clearer than head().
        while (
            0 < len(args) <= len(positional_defaults)
            and args[-1] is None
            and positional_defaults[len(args) - 1] is None
        ):
            args = args[:-1]
        items = [f"{key}={self.value(value)}" for key, value in given.items() if not keyword.iskeyword(key)]
        if reserved := {key: value for key, value in given.items() if keyword.iskeyword(key)}:
            items.append(f"**{self.value(reserved)}")
        return f".{name}({', '.join([*map(self.value, args), *items])})"
