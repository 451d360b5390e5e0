"""The code of one step while it is being printed."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from lite import dtypes
from lite.api.frames.base import TEMP_PREFIX
from lite.errors import UnsupportedError
from lite.flow.source_code import Names, literal as plain_literal
from lite.plan.selection import is_pattern

_PART = re.compile(r"_part(\d+)")
# A part that is used twice is written out twice if it is this short. One that is used once is, unless it is very long.
_SHORT, _LONG_ARGUMENT, _VERY_LONG = 45, 70, 900


class NotInPolarsError(UnsupportedError):
    """Says why Polars cannot do something as a flow does."""


def dtype_code(dtype: dtypes.DataType) -> str:
    match dtypes.map_leaves(dtype, lambda leaf: leaf):
        case dtypes.Simple(name):
            return f"pl.{name}"
        case dtypes.Decimal(precision, scale):
            return f"pl.Decimal({precision}, {scale})"
        case dtypes.Datetime(unit, zone):
            return f"pl.Datetime({unit!r}{f', {zone!r}' if zone else ''})"
        case dtypes.Duration(unit):
            return f"pl.Duration({unit!r})"
        case dtypes.List(inner):
            return f"pl.List({dtype_code(inner)})"
        case dtypes.Struct(fields):
            return f"pl.Struct({literal(dict(fields))})"
    raise NotInPolarsError(f"It has a column of the type {dtype}.")


def literal(value: Any) -> str:
    """A temporary column's name starts with a control character, for which the script has two underscores."""

    def own(each: Any) -> str | None:
        if type(each) is str and len(each) > 1 and each.startswith(TEMP_PREFIX):
            return repr(f"__{each[1:]}")
        return dtype_code(each) if isinstance(each, dtypes.DataType) else None

    return plain_literal(value, own)


def arguments(*positional: str, **named: Any) -> str:
    """The inside of a call. The positional arguments are code. The named ones are values, and None is left out."""
    return ", ".join([*positional, *(f"{key}={literal(value)}" for key, value in named.items() if value is not None)])


def is_plain_name(name: str) -> bool:
    return name != "*" and not is_pattern(name)


def column_name(name: str) -> str:
    """For a place where Polars takes a name. It would take some names for patterns, so those become one."""
    escaped = re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", name)
    return literal(name if is_plain_name(name) else f"^{escaped}$")


class _Part(NamedTuple):
    source: str
    hint: str
    is_frame: bool


class Code:
    """The printers refer to each expression and frame by a placeholder, so that one which is used often is written once.

    `constants` has the names of the script's regular expressions and other constants, by their code.
    """

    def __init__(self, constants: dict[str, str]) -> None:
        self._constants = constants
        self._parts: list[_Part] = []
        self._placeholders: dict[str, str] = {}
        self._statements: list[str] = []

    def part(self, source: str, hint: str = "value", is_frame: bool = False) -> str:
        """A placeholder for this code. If it gets a variable, that is named after `hint`."""
        if source.isidentifier():
            return source
        if source not in self._placeholders:
            self._placeholders[source] = f"_part{len(self._parts)}"
            self._parts.append(_Part(source, hint, is_frame))
        return self._placeholders[source]

    def constant(self, value: Any, name: str) -> str:
        taken = Names(self._constants.values())
        return self._constants.setdefault(literal(value), taken.claim(name))

    def add(self, statement: str) -> None:
        self._statements += [statement] * (statement not in self._statements)

    def name_of(self, source: str) -> str | None:
        """The name that Polars is sure to give an expression: that of the column which it starts with."""
        if found := re.match(r"(?:parse_\w+\(|[(~-])*_part(\d+)", source):
            is_renamed = ".alias(" in source or ".struct." in source
            return None if is_renamed else self.name_of(self._parts[int(found[1])].source)
        match ast.parse(source, mode="eval").body:
            case ast.Call(ast.Attribute(ast.Name("pl"), "col"), [ast.Constant(str(name))]) if is_plain_name(name):
                return name.replace("__", TEMP_PREFIX, 1) if name.startswith("__") else name
        return None

    def statements(self, names: Names) -> list[ast.stmt]:
        """The finished statements, with a variable for each part that needs one."""
        own = [ast.parse(each).body[0] for each in self._statements]
        trees: dict[str, ast.expr] = {}
        uses, passed = Counter[str](), set[str]()
        pending: list[ast.AST] = list(own)
        while pending:
            for name, is_argument in _placeholders_in(pending.pop()):
                uses[name] += 1
                passed |= {name} if is_argument else set()
                if name not in trees:
                    trees[name] = ast.parse(self._parts[int(name[5:])].source, mode="eval").body
                    pending.append(trees[name])
        # A part that is assigned anyway needs no second variable.
        assigned = {
            each.value.id: each
            for each in reversed(own)
            if isinstance(each, ast.Assign)
            and isinstance(each.value, ast.Name)
            and isinstance(each.targets[0], ast.Name)
        }
        finished: list[ast.stmt] = []
        resolved: dict[str, ast.expr] = {}

        class Resolving(ast.NodeTransformer):
            def visit_Name(self, node: ast.Name) -> ast.expr:
                return deepcopy(resolved.get(node.id, node))

        def resolve(name: str) -> None:
            part, tree = self._parts[int(name[5:])], Resolving().visit(trees[name])
            size = len(ast.unparse(tree))
            is_shared = uses[name] > 1 and (part.is_frame or size > _SHORT)
            is_long = size > (_LONG_ARGUMENT if part.is_frame and name in passed else _VERY_LONG)
            if name in assigned or is_shared or is_long:
                target = assigned[name].targets[0] if name in assigned else ast.Name(names.new(part.hint, "value"))
                finished.append(ast.Assign([target], tree, lineno=0))
                tree = ast.Name(ast.unparse(target))
            resolved[name] = tree

        for statement in own:
            needed: set[str] = set()
            pending = [statement]
            while pending:
                new = {name for name, _ in _placeholders_in(pending.pop())} - needed - resolved.keys()
                needed, pending = needed | new, pending + [trees[name] for name in new]
            # A part is always made after the parts within it.
            for name in sorted(needed, key=lambda each: int(each[5:])):
                resolve(name)
            if not any(statement is each for name, each in assigned.items() if name in trees):
                finished.append(Resolving().visit(statement))
        return finished


def _placeholders_in(tree: ast.AST) -> Iterator[tuple[str, bool]]:
    """Each placeholder, and whether it is passed to a call rather than called on."""
    called_on = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and _PART.fullmatch(node.id):
            yield node.id, id(node) not in called_on
