"""Turns the values of parameters in a step's code into the arguments of a script.

A node sees only the values. So its code is printed again with other values, and the literals that follow a parameter
are replaced by its name. If anything else differs, the code holds for one value only, and the script refuses any other.
"""

import ast
import datetime
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from lite.api.frames.lazyframe import LazyFrame
from lite.api.session import Run
from lite.errors import LiteError
from lite.flow.document import FlowNode
from lite.flow.parameters import parameter_names
from lite.flow.settings import build_node
from lite.flow.source_code import Names, is_identifier, lay_out, literal
from lite.nodes.base import MAIN, Node
from lite.nodes.list_files import ListFiles
from lite.nodes.read import Read
from lite.sql.user_query import REFERENCE, fill_text, parameter_text

Statements = list[ast.stmt]
# Prints the step with these values. It also returns whatever else must not change, such as the step's columns.
PrintStep = Callable[[Mapping[str, Any]], tuple[Statements, object]]

_CONSTRUCTORS: dict[str, Callable[..., Any]] = {
    "date": datetime.date,
    "datetime": datetime.datetime,
    "time": datetime.time,
    "Decimal": Decimal,
}
# How a step may read a parameter's text, by the type of the literal that it makes of it.
_FROM_TEXT: dict[type, tuple[str, Callable[[str], Any]]] = {
    int: ("int", int),
    float: ("float", float),
    Decimal: ("Decimal", Decimal),
    datetime.date: ("date.fromisoformat", datetime.date.fromisoformat),
    datetime.datetime: ("datetime.fromisoformat", datetime.datetime.fromisoformat),
    datetime.time: ("time.fromisoformat", datetime.time.fromisoformat),
}
_NO_VALUE = object()
_TYPE_NAMES: dict[type, str] = {str: "str", int: "int", float: "float", bool: "bool", datetime.date: "date"}


class Limit(NamedTuple):
    """The code does not hold if the parameter compares in this way with the value."""

    parameter: str
    symbol: Literal["!=", "==", "<"]
    value: Any

    def excludes(self, value: Any) -> bool:
        return bool(value < self.value if self.symbol == "<" else (value == self.value) == (self.symbol == "=="))


def argument_names(parameters: Mapping[str, Any], names: Names) -> dict[str, str]:
    """A parameter keeps its name, unless the script needs that for something else."""
    return {name: names.claim(name) if is_identifier(name) else names.new(f"{name}_value") for name in parameters}


def _probes(value: Any) -> list[Any]:
    """Other values, of which the first that the step accepts is used. Each has what a step might treat specially."""
    match value:
        case bool():
            return [not value]
        case int():
            return [each + (each == value) for each in (7919, 83, 7)]
        case float():
            return [each + (each == value) for each in (7919.25, 83.25, 0.4375, 7919.0, 7.0)]
        case datetime.date():
            return [datetime.date(1987, 6, 5 + (value.day == 5))]
    texts = [" Zq, é.x+ $y{} ", "7919.25", "7919", "83", "7", "1987-06-05", "1987-06-05 04:03:02", "04:03:02"]
    is_whole = re.fullmatch(r"-?\d+", value)
    return [each for each in texts if each != value and not (is_whole and each == "7919.25")]


def _edges(value: Any) -> list[Any]:
    """Values for which a step may take another course, or that it may refuse."""
    edges: dict[type, list[Any]] = {int: [0, 1, -1], float: [0.0, -1.0], str: [""]}
    return [each for each in edges.get(type(value), []) if each != value]


def _value_of(node: ast.AST) -> Any:
    with suppress(ValueError, TypeError, ArithmeticError):
        match node:
            case ast.Constant() | ast.UnaryOp(ast.USub(), ast.Constant()):
                return ast.literal_eval(node)
            case ast.Call(ast.Name(name), args, []) if name in _CONSTRUCTORS:
                return _CONSTRUCTORS[name](*map(ast.literal_eval, args))
    return _NO_VALUE


def _text_of(name: str, value: Any) -> str:
    return name if isinstance(value, str) else f"str({name})" + ".lower()" * isinstance(value, bool)


def formatted(pieces: list[str], values: list[tuple[str, Any]]) -> ast.expr:
    """The text of these pieces, with an argument between each two. Each value is an argument's name and its default."""
    if pieces == ["", ""]:
        return ast.parse(_text_of(*values[0]), mode="eval").body
    fields = [f"{{{_text_of(name, value) if isinstance(value, bool) else name}}}" for name, value in values]
    escaped = [piece.replace("{", "{{").replace("}", "}}") for piece in pieces]
    written = repr("".join(piece + field for piece, field in zip(escaped, [*fields, ""], strict=True)))
    return ast.Name(f"f{written}" if '"' in written else f'f"{written[1:-1]}"')


def _readings(name: str, probe: Any, seen: Any) -> Iterator[tuple[str, Callable[[Any], Any]]]:
    """The ways in which `seen` could come from the parameter: each as code, and as a function of its value."""
    if type(seen) is type(probe) or (type(probe), type(seen)) == (int, float):
        yield name if type(seen) is type(probe) else f"float({name})", lambda value: value
    if isinstance(probe, bool):
        yield f"not {name}", lambda value: not value
    elif type(probe) is int and type(seen) is int:
        yield f"-{name}", lambda value: -value
        yield from ((f"{name} {'+-'[step < 0]} 1", step.__add__) for step in (1, -1))
    if type(seen) in _FROM_TEXT and not isinstance(probe, bool):
        code, read = _FROM_TEXT[type(seen)]
        yield f"{code}({_text_of(name, probe)})", lambda value: read(parameter_text(value))


class _Template:
    """The code for a probe, in which the literals that differ from those of the real value stand for the parameter."""

    def __init__(self, name: str, probe: Any, code: Statements) -> None:
        self._name, self._probe, self._code = name, probe, code

    def changes_from(self, value: Any, code: Statements) -> dict[int, ast.expr | tuple[str, ...]] | None:
        """By the `id()` of each literal in `code` that follows the parameter: its code, or the texts around it."""
        changes: dict[int, ast.expr | tuple[str, ...]] = {}
        pending: list[tuple[Any, Any]] = [(code, self._code)]
        while pending:
            own, probed = pending.pop()
            if isinstance(own, ast.expr) and _NO_VALUE not in (pair := (_value_of(own), _value_of(probed))):
                if repr(pair[0]) != repr(pair[1]):
                    if (change := self._explain(value, *pair)) is None:
                        return None
                    changes[id(own)] = change
            elif type(own) is not type(probed) or (isinstance(own, list) and len(own) != len(probed)):
                return None
            elif isinstance(own, list):
                pending += zip(own, probed, strict=True)
            elif isinstance(own, ast.AST):
                pending += ((getattr(own, field, None), getattr(probed, field, None)) for field in own._fields)
            elif own != probed:
                return None
        return changes

    def _explain(self, value: Any, own: Any, probed: Any) -> ast.expr | tuple[str, ...] | None:
        if isinstance(probed, str):
            pieces = probed.split(parameter_text(self._probe))
            return tuple(pieces) if parameter_text(value).join(pieces) == own else None
        for code, read in _readings(self._name, self._probe, probed):
            with suppress(ValueError, ArithmeticError):
                if read(self._probe) == probed and read(value) == own:
                    return ast.parse(code, mode="eval").body
        return None


class _Replacing(ast.NodeTransformer):
    def __init__(self, changes: Mapping[int, ast.expr]) -> None:
        self._changes = changes

    def visit(self, node: ast.AST) -> Any:
        return self._changes.get(id(node)) or self.generic_visit(node)


def _with_arguments(
    code: Statements, shape: object, print_step: PrintStep, values: Mapping[str, Any], arguments: Mapping[str, str]
) -> tuple[Statements, list[Limit]]:
    """`code` and `shape` are what `print_step` gives for `values`. `arguments` has the parameters that the step names.

    Returns the code with their arguments, and the conditions under which that code does not do what the step does.
    """
    changes: dict[int, ast.expr] = {}
    # For each text, where the parameters stand in it.
    places: dict[int, dict[int, str]] = {}
    limits = []

    def printed(name: str, value: Any) -> Statements | None:
        with suppress(LiteError):
            other, other_shape = print_step({**values, name: value})
            return other if other_shape == shape else []
        return None

    for name, argument in arguments.items():
        value = values[name]
        templates = (
            _Template(argument, probe, other) for probe in _probes(value) if (other := printed(name, probe)) is not None
        )
        template = next(templates, None)
        found = template.changes_from(value, code) if template else None
        if template is None or found is None or any(key in changes for key in found):
            limits.append(Limit(name, "!=", value))
            continue
        for key, change in found.items():
            if isinstance(change, tuple):
                size = len(parameter_text(value))
                starts = (len("".join(change[:count])) + size * (count - 1) for count in range(1, len(change)))
                places.setdefault(key, {}).update(dict.fromkeys(starts, name))
            else:
                changes[key] = change
        for edge in _edges(value):
            other = printed(name, edge)
            if (other is None and edge != "") or (other is not None and template.changes_from(edge, other) is None):
                limits.append(Limit(name, "<", 0) if edge == -1 else Limit(name, "==", edge))
    for node in (node for statement in code for node in ast.walk(statement) if id(node) in places):
        changes[id(node)] = _with_fields(_value_of(node), places[id(node)], values, arguments)
    return [_Replacing(changes).visit(statement) for statement in code], limits


def _with_fields(text: str, places: Mapping[int, str], values: Mapping[str, Any], names: Mapping[str, str]) -> ast.expr:
    pieces, end = [], 0
    for start, name in sorted(places.items()):
        pieces.append(text[end:start])
        end = start + len(parameter_text(values[name]))
    return formatted([*pieces, text[end:]], [(names[name], values[name]) for _, name in sorted(places.items())])


def _with_path(
    code: Statements, written: str, values: Mapping[str, Any], arguments: Mapping[str, str]
) -> tuple[Statements, bool]:
    """Puts the arguments into a path that the flow has `written` with parameters, and says whether the code has it.

    A path cannot be probed, since no other file exists.
    """
    path, places = fill_text(written, values), dict[int, str]()
    for found in REFERENCE.finditer(written):
        places |= {} if found[1] else {len(fill_text(written[: found.start()], values)): found[2]}
    nodes = (node for statement in code for node in ast.walk(statement) if _value_of(node) == path)
    changes = {id(node): _with_fields(path, places, values, arguments) for node in nodes}
    return [_Replacing(changes).visit(statement) for statement in code], bool(changes)


class StepArguments:
    """Puts a script's arguments into the code of one step. `arguments` has the argument of each parameter."""

    def __init__(self, run: Run, flow_node: FlowNode, node: Node, arguments: Mapping[str, str]) -> None:
        self._run, self._arguments, self._values = run, arguments, dict(run.parameters)
        self._path = str(flow_node.settings.get("path", "")) if isinstance(node, Read | ListFiles) else ""
        # A path keeps its value while the other settings are probed.
        self.flow_node = deepcopy(flow_node)
        if self._path:
            self.flow_node.settings["path"] = fill_text(self._path, self._values).replace("${", "$${")

    def applied(self, inputs: Sequence[Any], values: Mapping[str, Any]) -> tuple[Node, dict[str, LazyFrame]]:
        """The step with these values. If it has code, that has been trusted already, perhaps with more print() in it."""
        own_code, run = self.flow_node.settings.get("code"), self._run
        with run.nested(parameters=values, trusts=lambda code: code == own_code or run.trusts(code), own_notices=True):
            node = build_node(self.flow_node, values)
            result = node.apply(*inputs)
        return node, result if isinstance(result, dict) else {MAIN: result}

    def put_into(self, code: Statements, shape: object, print_step: PrintStep) -> tuple[Statements, list[Limit]]:
        """`code` and `shape` are what `print_step` gives for the run's values. The limits say when the result is wrong."""
        values, arguments = self._values, self._arguments
        named = {name: arguments[name] for name in sorted(parameter_names(self.flow_node.settings)) if name in values}
        code, limits = _with_arguments(code, shape, print_step, values, named)
        if in_path := sorted(parameter_names(self._path) & values.keys()):
            code, is_found = _with_path(code, self._path, values, arguments)
            limits += [] if is_found else [Limit(name, "!=", values[name]) for name in in_path]
        return code, limits


def declared(parameters: Mapping[str, Any], arguments: Mapping[str, str], with_defaults: bool = True) -> list[str]:
    """The arguments as they stand in the signature of a function."""
    return [
        f"{argument}: {_TYPE_NAMES[type(parameters[name])]}"
        + f" = {lay_out(ast.parse(literal(parameters[name])).body[0])}" * with_defaults
        for name, argument in arguments.items()
    ]


def refusal(limits: list[Limit], arguments: Mapping[str, str], step: str) -> Statements:
    """The statement that stops a script whose arguments meet one of the limits."""
    tests = " or ".join(f"{arguments[each.parameter]} {each.symbol} {literal(each.value)}" for each in limits)
    names = " or ".join(dict.fromkeys(each.parameter for each in limits))
    message = f"For this value of {names}, {step} needs other code. Export the flow with it."
    return ast.parse(f"if {tests}: raise ValueError({message!r})").body if limits else []
