"""Prints recipes, which are the recorded public calls, as Python source."""

import datetime
import decimal
import inspect
import json
import keyword
import math
from collections.abc import Iterator, Mapping
from typing import Any

from lite import dtypes
from lite.api.calls.ignored_arguments import is_same
from lite.api.calls.recipes import OPERATORS, PREFIXES, REFLECTED, Recipe, Recorded, Variable
from lite.api.frames.group_by import GroupBy
from lite.api.frames.lazyframe import LazyFrame
from lite.errors import UnsupportedError

_WIDTH = 96
_INDENT = "    "
# Stands for a line break within a string literal, which must not be indented.
LINE_BREAK = "\0"


def indented(text: str, depth: int = 1) -> str:
    return "\n".join(_INDENT * depth + line if line else line for line in text.split("\n"))


def _in_brackets(opening: str, items: list[str], closing: str) -> str:
    flat = f"{opening}{', '.join(items)}{closing}"
    if len(flat) <= _WIDTH - 16 and "\n" not in flat:
        return flat
    return "\n".join([opening, *(indented(f"{item},") for item in items), closing]) if items else flat


def _string_literal(value: str) -> str:
    is_plain = value.replace("\n", "").isprintable() and '"""' not in value and not value.endswith(("\\", '"'))
    if "\n" in value.strip() and is_plain:
        return ("r" if "\\" in value else "") + '"""' + value.replace("\n", LINE_BREAK) + '"""'
    return json.dumps(value, ensure_ascii=False) if value.isprintable() and '"' not in value else repr(value)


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
        self.modules: set[str] = set()
        # The variable of each subflow that is embedded in the script, by the subflow's path.
        self.subflows: dict[str, str] = {}

    def value(self, value: Any) -> str:
        match value:
            case Recorded() if id(value) in self.names:
                return self.names[id(value)]
            case Variable() if value.label:
                return value.label
            case Recorded() if value.recipe:
                return self.recipe(value.recipe)
            case str():
                return _string_literal(value)
            case float() if not math.isfinite(value):
                return f'float("{value}")'
            case None | bool() | int() | float() | bytes():
                return repr(value)
            case decimal.Decimal() | datetime.date() | datetime.time() | datetime.timedelta():
                self.modules.add(module := type(value).__module__)
                return f"{module}.{repr(value).removeprefix(f'{module}.')}"
            case tuple() if len(value) > 1:
                return _in_brackets("(", list(map(self.value, value)), ")")
            case list() | tuple():
                return _in_brackets("[", list(map(self.value, value)), "]")
            case Mapping():
                return _in_brackets("{", [f"{self.value(key)}: {self.value(item)}" for key, item in value.items()], "}")
            case _ if isinstance(value, dtypes.DataType):
                return _string_literal(str(value))
        raise UnsupportedError(f"A {type(value).__name__} of this flow cannot be written as Python.")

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

    def statement(self, recipe: Recipe) -> str:
        """A long chain of steps gets a line for each."""
        flat, calls = self.recipe(recipe), [recipe]
        while (
            isinstance(target := calls[0].target, LazyFrame | GroupBy)
            and id(target) not in self.names
            and target.recipe
        ):
            if target.recipe.target is None:
                break
            calls.insert(0, target.recipe)
        if len(calls) < 2 or (len(flat) < _WIDTH - 30 and "\n" not in flat):
            return flat
        lines = [self.recipe(calls[0]), *map(self._method_call, calls[1:])]
        return "(\n" + indented("\n".join(lines)) + "\n)"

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
        return _in_brackets(f".{name}(", [*map(self.value, args), *items], ")")
